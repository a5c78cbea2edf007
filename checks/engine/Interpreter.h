// Runs a kernel on abstract values, for all threads at once.
#ifndef WARPLINT_ENGINE_INTERPRETER_H
#define WARPLINT_ENGINE_INTERPRETER_H

#include "domain/Arithmetic.h"
#include "domain/Conditions.h"
#include "domain/Join.h"
#include "engine/Observer.h"
#include "model/DeviceCode.h"
#include "model/Jumps.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <deque>
#include <variant>

namespace warplint {

/// One run from one root. Each group of methods is defined in the file named.
class Interpreter : State {
public:
  /// Explanations and loop nests outlive the run, in \p Kept.
  Interpreter(const DeviceCode &Code, const BlockShape &Shape,
              llvm::ArrayRef<Observer *> Observers,
              llvm::BumpPtrAllocator &Kept);

  /// Runs \p From, with unknown arguments.
  void run(const clang::FunctionDecl *From);
  void run(const clang::FunctionDecl *Kernel, LaunchValues Given);
  /// Whether to enter a callee, with so many calls on the stack.
  using CallFilter = std::function<bool(const clang::FunctionDecl *, size_t)>;
  /// Runs host code for its launches. It takes a function that is not entered
  /// to keep no pointer that it is given. \p Given has what a reference refers
  /// to.
  void runHost(const clang::FunctionDecl *From, LaunchValues Given,
               CallFilter Filter);

  /// Runs \p Body, an operator() of \p Functor, as its launcher would.
  void run(const clang::FunctionDecl *Body, const LaunchedFunctor &Functor);

  /// A statement of the root's body, with which the run ends.
  const clang::Stmt *PausesAfter = nullptr;
  /// The functions that could not be followed to their end, and why.
  llvm::MapVector<const clang::FunctionDecl *, llvm::StringRef> GivenUp;

private:
  using Arguments = llvm::SmallVector<Value, 4>;

  /// What an expression yields: a value, or the address of one.
  struct Operand {
    Value V;
    bool IsAddress = false;
  };

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    /// Stands for the chain of calls, and for the rounds that were unrolled.
    uint64_t Context = 0;
    llvm::SmallDenseMap<const clang::Decl *, unsigned, 16> Variables;
    std::optional<Value> This;
    unsigned ResultCell = 0, ReturnTarget = 0;
    /// Null if its jumps are structured.
    const UnstructuredJumps *Jumps = nullptr;
    bool JumpsVary = false;
  };

  /// A place that jumps lead to. Targets nest, and close from the inside out.
  struct JumpTarget {
    JumpKind Kind;
    const clang::Stmt *Owner;
    const Guard *Guards;
    Path Entry, Arrived;
    Store FirstArrival;
    Variance Gate;
    const Guard *Cause = nullptr;
    /// How many destructors were due when it was opened.
    size_t Destructions = 0;
  };

  /// What recursive calls of a running function pass, and are told it returns.
  struct Recursion {
    Arguments Passed;
    Value Result;
    bool Seen = false, Grew = false;
  };

  /// An event inside a summarised call, with the calls that lead to it.
  struct RecordedEvent {
    std::variant<AccessEvent, CollectiveEvent> Event;
    std::vector<CallFrame> Calls;
  };
  struct Summary {
    Arguments Passed;
    bool SingleLane, WrittenBefore;
    /// The height of the stack at the call, and the phases around it.
    size_t Depth;
    Phase Before, After;
    bool WrittenAfter = false;
    Value Result;
    /// One for each statement, and each kind of access.
    llvm::MapVector<std::pair<const clang::Stmt *, unsigned>, RecordedEvent>
        Events;
  };
  struct History {
    int64_t Work = 0;
    unsigned Runs = 0;
    bool Synchronizes = false;
    std::unique_ptr<UnstructuredJumps> Jumps;
    std::deque<Summary> Summaries;
  };

  /// What a run does not believe in, after one that no thread came out of.
  enum Distrust : uint8_t { Nothing, DeadEnds, DeadEndsAndTraps };

  // Interpreter.cpp
  template <typename Method, typename... Parts>
  void announce(Method Event, const Parts &...Details) {
    for (Observer *One : Observers)
      (One->*Event)(*this, Details...);
  }
  void begin(const clang::FunctionDecl *From);
  Arguments unknownArguments();
  void finish(Arguments Passed);
  Frame &frame() { return Frames.back(); }
  bool spend();
  uint64_t site(const void *Node) { return numberOf(Node, frame().Context); }
  const Step *step(Step::Kind What, clang::SourceLocation Loc,
                   const clang::NamedDecl *Subject, const Step *Cause,
                   llvm::StringRef Text = {});
  Value traced(Value V, Step::Kind What, clang::SourceLocation Loc,
               const clang::NamedDecl *Subject);
  Value unknown(const clang::Stmt *At, llvm::StringRef What,
                const clang::NamedDecl *Subject = nullptr, Scope From = Warp);
  Value varying(const clang::Stmt *At, Scope From, llvm::StringRef What,
                const clang::NamedDecl *Subject = nullptr);
  IntType intType(clang::QualType Type) const;
  uint64_t sizeOf(clang::QualType Type) const { return bytesOf(Type, *Ctx); }

  // Functors.cpp
  Value launchItem(const LaunchItem &Item, const clang::ParmVarDecl *Parameter,
                   uint64_t Number);

  // Control.cpp
  void enterArm(const clang::Stmt *Construct, const clang::Expr *Condition,
                const Value &Holds, bool Negated = false);
  void assume(const Value &Holds);
  void branch(const clang::Stmt *Construct, const clang::Expr *Condition,
              const Value &Truth, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void mergeInto(Path &Into, const Path &From, uint64_t Site,
                 const Choice &By = {});
  void reconverge(const Path &Entry);
  const Step *chosenBy(const clang::Expr *Condition, const Variance &Gate);
  std::pair<Variance, const Guard *> gateSince(unsigned Index) const;
  unsigned open(JumpKind Kind, const clang::Stmt *Owner);
  void jump(unsigned Index, const clang::Stmt *Jump);
  void close();
  void taintCarried(unsigned Index);

  // Iteration.cpp
  void iterate(const clang::Stmt *Loop,
               llvm::function_ref<void(unsigned)> Round);
  bool widenHead(Path &Head, unsigned Cells, uint64_t Site);
  std::vector<Induction> inductionsOf(const Store &Start, const Store &Head,
                                      const Store &End, unsigned Cells,
                                      uint64_t Site);

  // Unrolling.cpp
  void noteUnrollLimit(const clang::AttributedStmt *Loop);
  bool isUnrolled(const clang::Stmt *Loop, llvm::ArrayRef<Induction> Inductions,
                  std::optional<double> TripCount) const;

  // Statements.cpp
  void execute(const clang::Stmt *S);
  void executeScoped(const clang::Stmt *S);
  void executeSequence(llvm::ArrayRef<clang::Stmt *> Statements);
  void executeLabelled(const clang::Stmt *S, Path &LastLive);
  Value testOf(const clang::Stmt *Construct, bool LeavesLoop);
  void executeIf(const clang::IfStmt *If);
  void executeLoop(const clang::Stmt *Loop, const clang::Stmt *Variable,
                   const clang::Stmt *Element, const clang::Stmt *Body,
                   const clang::Expr *Increment);
  void executeSwitch(const clang::SwitchStmt *Switch);
  void executeTry(const clang::CXXTryStmt *Try);
  void executeJump(const clang::Stmt *Jump);
  void executeGoto(const clang::Stmt *Jump);
  void declare(const clang::VarDecl *Variable);
  void destroyFrom(size_t First);

  // Expressions.cpp
  std::optional<unsigned> plainCell(const clang::Expr *E);
  Value rvalue(const clang::Expr *E);
  Value lvalue(const clang::Expr *E);
  /// The address if \p To is a reference, and else the value.
  Value bind(const clang::Expr *E, clang::QualType To);
  Operand evaluate(const clang::Expr *E);
  Operand evaluateRare(const clang::Expr *E);
  Operand evaluateName(const clang::DeclRefExpr *Name);
  Operand evaluateMember(const clang::MemberExpr *Member);
  Value evaluateSubscript(const clang::ArraySubscriptExpr *Subscript);
  Operand evaluateCast(const clang::CastExpr *Cast);
  Value convertNumber(const Value &V, clang::QualType From,
                      clang::QualType To) const;
  std::optional<Operand> captured(const clang::ValueDecl *Variable,
                                  const clang::Expr *At);

  // Operators.cpp
  Operand evaluateUnary(const clang::UnaryOperator *Op);
  Operand evaluateBinary(const clang::BinaryOperator *Op);
  Value evaluateLogical(const clang::BinaryOperator *Op);
  Value evaluateChoice(const clang::AbstractConditionalOperator *Op,
                       bool AsAddress);
  Value arithmetic(clang::BinaryOperatorKind Op, const Value &A,
                   clang::QualType TypeA, const Value &B,
                   clang::QualType TypeB);

  // Objects.cpp
  Value evaluateList(const clang::Expr *List,
                     llvm::ArrayRef<clang::Expr *> Items);
  Value evaluateLambda(const clang::LambdaExpr *Lambda);
  Value evaluateArrayCopy(const clang::ArrayInitLoopExpr *Copy);
  void construct(const clang::CXXConstructExpr *Construct, const Value &This);
  void initializeMembers(const clang::CXXConstructorDecl *Constructor);
  Value takeTemporary(unsigned Cell, const clang::Expr *At);
  Value fitToField(const Value &V, const clang::FieldDecl *Field,
                   const clang::Expr *At);

  // Pointers.cpp
  static Value addressOf(unsigned Cell, const clang::Decl *Variable = nullptr);
  Value fieldAddress(const Value &Object, const clang::FieldDecl *Field) const;
  /// \p Size is that of an element; zero if it is not known.
  static Value elementAddress(const Value &Pointer, const Value &Index,
                              uint64_t Size);
  static Value decay(const Value &Array);
  static Value blur(const Value &Pointer);
  Value reinterpret(const Value &Pointer, uint64_t Bytes) const;
  static Value acrossRows(const Value &Pointer);

  // Memory.cpp
  unsigned allocate(Value V);
  /// A type bounds what was not tracked.
  Value withinType(Value V, clang::QualType Type) const;
  /// What load() gives, but this announces nothing.
  Value peek(const Value &Address, const clang::Expr *At);
  Value load(const Value &Address, const clang::Expr *At);
  Value loadFrom(const Place &P, const Value &Address, const clang::Expr *At);
  /// What store() does, but this announces nothing.
  void poke(const Value &Address, const Value &V, const clang::Expr *At);
  void store(const Value &Address, const Value &V, const clang::Expr *At);
  void storeFields(const Value &Address, const Value &V,
                   const clang::CXXRecordDecl *Class, const clang::Expr *At);
  void access(AccessEvent::Kind What, const Value &Address, const Value &Data,
              const clang::Expr *At, uint64_t Bytes);
  void access(const AccessEvent &Event);
  void escape(const Value &V);
  std::optional<Value> launchVariable(const clang::NamedDecl *Variable,
                                      llvm::StringRef Member,
                                      const clang::Expr *At);
  Value threadIndex(unsigned Dimension);

  // Calls.cpp
  Operand evaluateCall(const clang::CallExpr *Call);
  Value callThrough(const clang::CallExpr *Call, const Value &Target,
                    const Arguments &Passed);
  Value virtualTarget(const clang::CallExpr *Call,
                      const clang::CXXMethodDecl *Method,
                      const clang::Expr *Object, const Value &This);

  // Host.cpp
  bool isHost() const { return bool(Enters); }
  std::optional<Operand> callRuntime(const clang::CallExpr *Call);
  std::optional<Value> roundedQuotient(const clang::CastExpr *Cast);
  Value getterResult(const clang::Expr *Call, const clang::FunctionDecl *Getter,
                     const Arguments &Passed);
  Arguments sizesOf(llvm::ArrayRef<const clang::Expr *> Written);
  Arguments sizesIn(const Value &Configuration, const clang::Expr *At);
  Arguments packedArguments(const Value &Kernel, const clang::Expr *List);
  Arguments referents(const clang::FunctionDecl *F,
                      llvm::ArrayRef<Value> Passed, const clang::Expr *At);

  // Containers.cpp
  Value countOf(const Value &Container);
  std::optional<Value>
  constructContainer(const clang::CXXConstructExpr *Construct,
                     llvm::ArrayRef<Value> Passed);
  std::optional<Operand> callContainer(const clang::CallExpr *Call);

  // Summaries.cpp
  Value call(const clang::FunctionDecl *F, const clang::Expr *Call,
             Arguments Passed);
  Value replay(const Summary &Known, const clang::Expr *Call);
  void record(const clang::Stmt *At, unsigned Kind,
              const std::variant<AccessEvent, CollectiveEvent> &Event);
  Value detach(const Value &V, const clang::Expr *Call);
  Value runToEnd(const clang::FunctionDecl *F, const clang::Expr *Call,
                 const Arguments &Passed);
  Value callRecursively(Recursion &Running, const clang::Expr *Call,
                        const Arguments &Passed);
  Value runUntilStable(const clang::FunctionDecl *F, const clang::Expr *Call,
                       const Arguments &Passed);
  Value runBody(const clang::FunctionDecl *F, const clang::Expr *Call,
                const Arguments &Passed);

  // Library.cpp
  Operand callLibrary(const clang::CallExpr *Call, const Arguments &Passed);
  Operand callPure(const clang::CallExpr *Call, const Arguments &Passed,
                   Value Result, bool IsAccessor = false);
  Value callOpaque(const clang::Expr *Call, const clang::NamedDecl *Callee,
                   const Arguments &Passed);
  Value constructLibrary(const clang::CXXConstructExpr *Construct,
                         const Arguments &Passed);
  std::optional<Value> makeTuple(const clang::Expr *Made,
                                 llvm::ArrayRef<Value> Passed,
                                 llvm::ArrayRef<clang::QualType> Types);
  Value inputs(llvm::ArrayRef<Value> Passed,
               llvm::ArrayRef<clang::QualType> Types, const clang::Expr *At);

  // Collectives.cpp
  CollectiveEvent describeCollective(const clang::CallExpr *Call,
                                     const PrimitiveCall &Kind,
                                     const Arguments &Passed);
  void synchronize(CollectiveEvent Event);
  void announceCollective(CollectiveEvent Event);
  Value collective(const CollectiveEvent &Event, const Arguments &Passed);
  Value exchange(const CollectiveEvent &Event, const Value &Data);
  Value ballot(const clang::CallExpr *Call, Value Result,
               std::optional<Value> Predicate);
  Immutable<UndefinedLanes> undefinedAfterShuffle(const CollectiveEvent &Event,
                                                  const Value &Data);
  PrimitiveCall withGroup(PrimitiveCall Kind, const clang::CallExpr *Call,
                          const Arguments &Passed);
  Value makeGroup(const clang::CallExpr *Call, const Arguments &Passed);
  Value clusterPlace(const clang::Stmt *At, const clang::NamedDecl *Subject);
  Value groupProperty(const clang::CallExpr *Call, const PrimitiveCall &Kind);

  // Assembly.cpp
  void executeAsm(const clang::GCCAsmStmt *Asm);
  Value operandOf(const clang::GCCAsmStmt *Asm, const Instruction &One,
                  size_t Index, llvm::ArrayRef<Value> Inputs);
  Value sharedOffset(const Value &Pointer, const clang::Expr *Call);
  void accessInAsm(const clang::GCCAsmStmt *Asm, const Instruction &One,
                   llvm::ArrayRef<Value> Inputs);
  void synchronizeAsm(const clang::GCCAsmStmt *Asm, const Instruction &One,
                      llvm::ArrayRef<Value> Inputs);

  const DeviceCode &Code;
  const llvm::ArrayRef<Observer *> Observers;
  llvm::BumpPtrAllocator &Kept;
  /// Loops and repeated calls ask for the same steps again, and share them.
  llvm::DenseMap<std::tuple<unsigned, clang::SourceLocation, const void *,
                            const char *, const Step *>,
                 const Step *>
      Steps;
  clang::ASTContext *Ctx = nullptr;
  TablePool Tables;
  /// By the number of a host's container: its elements, and what has made it.
  std::unordered_map<uint64_t, std::pair<Value, const clang::Expr *>>
      Containers;
  /// threadIdx.x, .y and .z, and the thread's rank, once they are asked for.
  std::array<std::optional<Value>, 4> ThreadIndices;

  /// The steps that are left. Below Reserve, each costly call is summarised.
  int64_t Remaining = 0, Reserve = 0;
  Distrust Distrusts = Nothing;
  // These count, so that a construct can tell what happened inside it.
  /// Endless loops and __builtin_unreachable().
  unsigned DeadEndCount = 0;
  unsigned CollectiveCount = 0;
  /// Shuffles in a warp that is short of lanes.
  unsigned ShortShuffleCount = 0;
  /// Temporaries that point into themselves.
  unsigned SelfPointerCount = 0;
  /// Jumps out of the innermost loop.
  unsigned ExitCount = 0;

  unsigned Top = 0; ///< The first free cell.
  std::deque<Frame> Frames;
  std::deque<JumpTarget> JumpTargets;
  /// The conditions that leave the innermost loop, in its current pass.
  std::vector<Value> Exits;
  CallFilter Enters;
  /// The operands of each && of uniform conditions, by its number. An || is the
  /// negation of one.
  std::unordered_map<uint64_t, std::pair<Value, Value>> Conjunctions;
  /// The local objects whose destructors make threads wait, and their cells.
  llvm::SmallVector<std::pair<const clang::VarDecl *, unsigned>> Destructions;
  /// Cells whose address has gone where the analysis cannot follow it.
  llvm::DenseSet<unsigned> Escaped;
  /// Where each loop settled last, so that a nest of them is not exponential.
  llvm::DenseMap<uint64_t, Store> LoopHeads;
  llvm::DenseMap<std::pair<const clang::Stmt *, const LoopNest *>, LoopNest *>
      Nests;
  /// The most rounds that a #pragma lets the compiler write out.
  llvm::DenseMap<const clang::Stmt *, double> UnrollLimits;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Operand> OpaqueValues;
  llvm::DenseMap<const clang::FunctionDecl *, Recursion *> Recursions;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<History>>
      Histories;
  /// The summaries of the running calls.
  llvm::SmallVector<Summary *> Recording;
  llvm::DenseMap<const clang::Decl *, Immutable<Places>> FunctionTables;
  llvm::DenseMap<uint64_t, unsigned> MarkPositions;
  /// The shared variables, by the symbol for their offset in shared memory.
  llvm::SmallDenseMap<uint64_t, const clang::Decl *> SharedStarts;
  std::deque<Guard> AllGuards;
  std::deque<MaskOrigin> Masks;
};

/// Whether \p F is a constructor, or an operator such as a vector's `+`.
inline bool isPlumbing(const clang::FunctionDecl *F) {
  return llvm::isa<clang::CXXConstructorDecl>(F) ||
         (F->isOverloadedOperator() &&
          F->getOverloadedOperator() != clang::OO_Call);
}

/// An object of \p Class with one of \p Parts in each field, if they fit.
std::optional<Value> fieldwise(const clang::RecordDecl *Class,
                               llvm::ArrayRef<Value> Parts, uint64_t Number);

} // namespace warplint

#endif // WARPLINT_ENGINE_INTERPRETER_H
