// Runs a kernel on abstract values, for all threads at once.
#ifndef WARPLINT_ENGINE_INTERPRETER_H
#define WARPLINT_ENGINE_INTERPRETER_H

#include "domain/Arithmetic.h"
#include "domain/BlockShape.h"
#include "engine/Path.h"
#include "facts/Facts.h"
#include "model/DeviceCode.h"
#include "model/Jumps.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <deque>

namespace warplint {

using LaunchMap = llvm::DenseMap<const clang::FunctionDecl *, KernelLaunches>;

/// One run from one root. Each group of methods is defined in the file named.
class Interpreter {
public:
  /// With \p Launches, it runs host code to find the shapes of the launches.
  Interpreter(const DeviceCode &Code, const BlockShape &Shape, Facts &Out,
              LaunchMap *Launches = nullptr);

  /// Runs \p Root, with unknown arguments unless it is a kernel.
  void run(const clang::FunctionDecl *Root,
           llvm::ArrayRef<uint8_t> Alignments = {});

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
    const clang::Expr *Call = nullptr;
    uint64_t Context = 0; ///< Stands for the chain of calls.
    llvm::SmallDenseMap<const clang::Decl *, unsigned, 16> Variables;
    std::optional<Value> This;
    unsigned ResultCell = 0, ReturnTarget = 0;
    /// Whether the kernel does nothing after this call.
    bool EndsKernel = false;
    /// Null if its jumps are structured.
    const UnstructuredJumps *Jumps = nullptr;
    bool JumpsVary = false;
  };

  /// What recursive calls of a running function pass, and are told it returns.
  struct Recursion {
    Arguments Passed;
    Value Result;
    bool Seen = false, Grew = false;
  };

  struct Summary {
    Arguments Passed;
    bool SingleLane, WrittenBefore, WrittenAfter;
    Value Result;
  };
  struct History {
    int64_t Work = 0;
    unsigned Runs = 0;
    bool Synchronizes = false;
    std::unique_ptr<UnstructuredJumps> Jumps;
    std::vector<Summary> Summaries;
  };

  // Interpreter.cpp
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
  bool singleLane() const { return !(LaneDimensions & ~Here.Pins); }
  Variance observe(const Value &V) const;
  IntType intType(clang::QualType Type) const;

  // Control.cpp
  void recordSetting(const clang::Stmt *S);
  void enterArm(const clang::Stmt *Construct, const clang::Expr *Condition,
                const Value &Holds, bool Negated = false);
  void branch(const clang::Stmt *Construct, const clang::Expr *Condition,
              const Value &Truth, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void mergeInto(Path &Into, const Path &From, uint64_t Site,
                 const Variance &Gate, const Step *Cause);
  const Step *choice(const clang::Expr *Condition, const Variance &Gate);
  std::pair<Variance, const Guard *> gateSince(unsigned Index) const;
  unsigned open(Target::Kind What, const void *Owner);
  void jump(unsigned Index, const clang::Stmt *Jump);
  void close();
  void taintCarried(unsigned Index);
  void iterate(const clang::Stmt *Loop,
               llvm::function_ref<void(unsigned)> Round);
  bool endsKernel(const clang::Stmt *S) { return endsKernel(S, frame()); }
  static bool endsKernel(const clang::Stmt *S, const Frame &In);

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
  void executeJump(const clang::Stmt *Jump);
  void executeGoto(const clang::Stmt *Jump);
  void declare(const clang::VarDecl *Variable);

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
  Operand evaluateCast(const clang::CastExpr *Cast);
  Operand evaluateUnary(const clang::UnaryOperator *Op);
  Operand evaluateBinary(const clang::BinaryOperator *Op);
  Value evaluateLogical(const clang::BinaryOperator *Op);
  Value evaluateChoice(const clang::AbstractConditionalOperator *Op,
                       bool AsAddress);
  Value evaluateList(const clang::Expr *List,
                     llvm::ArrayRef<clang::Expr *> Items);
  Value evaluateLambda(const clang::LambdaExpr *Lambda);
  Value arithmetic(clang::BinaryOperatorKind Op, const Value &A,
                   clang::QualType TypeA, const Value &B,
                   clang::QualType TypeB);
  std::optional<Operand> captured(const clang::ValueDecl *Variable,
                                  const clang::Expr *At);

  // Memory.cpp
  unsigned allocate(Value V);
  Value addressOf(unsigned Cell, const clang::Decl *Variable = nullptr);
  static Value fieldAddress(const Value &Object, const clang::FieldDecl *Field);
  static Value elementAddress(const Value &Pointer, const Value &Index);
  static Value decay(const Value &Array);
  static Value blur(const Value &Pointer);
  static Value reinterpret(const Value &Pointer);
  static Value acrossRows(const Value &Pointer);
  /// A type bounds what was not tracked.
  Value withinType(Value V, clang::QualType Type) const;
  Value load(const Value &Address, const clang::Expr *At);
  Value loadFrom(const Place &P, const Value &Address, const clang::Expr *At);
  void store(const Value &Address, const Value &V, const clang::Expr *At,
             bool Weak = false);
  void storeFields(const Value &Address, const Value &V,
                   const clang::CXXRecordDecl *Class, const clang::Expr *At);
  void escape(const Value &V);
  std::optional<Value> launchVariable(const clang::NamedDecl *Variable,
                                      llvm::StringRef Member,
                                      const clang::Expr *At);

  // Calls.cpp
  Operand evaluateCall(const clang::CallExpr *Call);
  Value callThrough(const clang::CallExpr *Call, const Value &Target,
                    const Arguments &Passed);
  Value virtualTarget(const clang::CallExpr *Call,
                      const clang::CXXMethodDecl *Method,
                      const clang::Expr *Object, const Value &This);
  void construct(const clang::CXXConstructExpr *Construct, const Value &This);
  Value call(const clang::FunctionDecl *F, const clang::Expr *Call,
             Arguments Passed);
  Value detach(const Value &V, const clang::Expr *Call);
  Value runToEnd(const clang::FunctionDecl *F, const clang::Expr *Call,
                 const Arguments &Passed);
  Value callRecursively(Recursion &State, const clang::Expr *Call,
                        const Arguments &Passed);
  Value runUntilStable(const clang::FunctionDecl *F, const clang::Expr *Call,
                       const Arguments &Passed);
  Value runBody(const clang::FunctionDecl *F, const clang::Expr *Call,
                const Arguments &Passed);
  void initializeMembers(const clang::CXXConstructorDecl *Constructor);
  void recordLaunch(const clang::CUDAKernelCallExpr *Launch,
                    const Value &Kernel, const Arguments &Passed);

  // Library.cpp
  Operand callLibrary(const clang::CallExpr *Call, const Arguments &Passed);
  Operand callPure(const clang::CallExpr *Call, const Arguments &Passed,
                   Value Result);
  Value callOpaque(const clang::Expr *Call, const clang::NamedDecl *Callee,
                   const Arguments &Passed);
  Value constructLibrary(const clang::CXXConstructExpr *Construct,
                         const Arguments &Passed);
  Value inputs(llvm::ArrayRef<Value> Passed,
               llvm::ArrayRef<clang::QualType> Types, const clang::Expr *At);
  Value collective(const clang::CallExpr *Call, const PrimitiveCall &Kind,
                   const Arguments &Passed);
  Value groupProperty(const clang::CallExpr *Call, const PrimitiveCall &Kind);

  // Assembly.cpp
  void executeAsm(const clang::GCCAsmStmt *Asm);

  // Syncs.cpp
  void synchronize(const clang::Stmt *Call, const PrimitiveCall &Kind,
                   const Arguments &Passed);
  void checkMask(SyncFault Fault, const Value &Mask, const Arguments &Passed);
  /// Fills in what keeps threads of \p Within away, if anything does.
  bool findSplit(SyncFault &Fault, Scope Within, const MaskOrigin *Mask);
  /// Whether nothing on the way here can have split a warp.
  bool keepsWarpsWhole() const;
  bool implies(uint64_t Premise, uint64_t Conclusion) const;

  const DeviceCode &Code;
  const BlockShape Shape;
  const uint8_t LaneDimensions;
  Facts &Out;
  LaunchMap *Launches;
  clang::ASTContext *Ctx = nullptr;
  /// The steps that are left. Below Reserve, each costly call is summarised.
  int64_t Remaining = 0, Reserve = 0;
  /// How often threads have met an endless loop or __builtin_unreachable().
  unsigned DeadEnds = 0;
  /// Set while a function from which no thread returned is run again.
  bool Wary = false;

  Path Here;
  const Guard *Guards = nullptr;
  const LoopNest *Nest = nullptr;
  unsigned Top = 0; ///< The first free cell.
  std::deque<Frame> Frames;
  std::deque<Target> Targets;
  /// Cells whose address has gone where the analysis cannot follow it.
  llvm::DenseSet<unsigned> Escaped;
  /// Where each loop settled last, so that a nest of them is not exponential.
  llvm::DenseMap<uint64_t, Store> LoopHeads;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Operand> OpaqueValues;
  llvm::DenseMap<const clang::FunctionDecl *, Recursion *> Running;
  llvm::DenseMap<const clang::FunctionDecl *, History> Histories;
  llvm::DenseMap<const clang::Decl *, Shared<Places>> Tables;
  /// The operands of each &&, by number.
  std::unordered_map<uint64_t, std::pair<uint64_t, uint64_t>> Conjunctions;
  unsigned Syncs = 0;
  llvm::BumpPtrAllocator Scratch;
  std::deque<MaskOrigin> Masks;
};

} // namespace warplint

#endif // WARPLINT_ENGINE_INTERPRETER_H
