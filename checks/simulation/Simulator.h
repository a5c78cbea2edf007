// Runs one block of a kernel in a scenario, with real numbers in each thread.
// The abstract interpreter proves what holds in every run; this finds witnesses
// of what happens in one.
#ifndef WARPLINT_SIMULATION_SIMULATOR_H
#define WARPLINT_SIMULATION_SIMULATOR_H

#include "launch/Scenario.h"
#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "simulation/History.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <deque>

namespace warplint::simulation {

/// All threads take each step together, under a mask, so the order of the
/// history is one that the source allows. Each group of methods is defined in
/// the file named.
class Simulator {
public:
  Simulator(const DeviceCode &Code, const Scenario &Given, CallChains &Chains);

  History run();

private:
  using Arguments = llvm::SmallVector<Numbers, 4>;
  /// A scalar in an object.
  struct Leaf {
    int64_t Offset;
    ScalarType Type;
  };

  struct Frame {
    const clang::FunctionDecl *Function;
    const CallChain *Chain;
    /// Inside a library, the user's call of it.
    const clang::Expr *Entry = nullptr;
    Numbers This, Result;
    /// The address of each, or of what it refers to.
    llvm::SmallDenseMap<const clang::Decl *, Numbers, 8> Variables{0};
    /// The threads that have jumped to a label, and not gone on yet.
    llvm::SmallDenseMap<const clang::Stmt *, ThreadSet, 2> Waiting{0};
    /// The sources of the conditions so far under which threads could leave.
    Sources Exits = 0;
  };
  /// The innermost loop or switch.
  struct Exits {
    ThreadSet Threads;
    size_t Guard;
  };
  struct RunningLoop {
    const clang::Stmt *Loop;
    size_t Frames;
    int64_t FirstStep;
    unsigned Round = 0;
  };
  /// What the calls of one function have taken so far.
  struct Expense {
    int64_t Steps = 0, Calls = 0;
    bool OnlyComputes = true;
  };
  struct Destruction {
    const clang::VarDecl *Variable;
    ThreadSet Threads;
    /// Whether it is of the members and bases, which is not run.
    bool IsOfParts = false;
  };
  struct Copy {
    unsigned Start;
    /// The threads that have not waited for it, and their groups' numbers.
    ThreadSet Pending;
    Numbers Group;
  };

  // Simulator.cpp
  Frame &frame() { return Frames.back(); }
  /// Counts a step, and tells whether any thread takes it.
  bool step();
  /// Ends the run; its history so far stands.
  void stop(llvm::StringRef Why = "it has code that the search cannot run");
  void passArgument(const clang::ParmVarDecl *Parameter);
  Numbers passPointer(Slot Where);
  Numbers quantity(unsigned Position, ScalarType Type) const;
  /// \p MadeUp, unless the scenario gives another number for \p Key.
  Numbers datum(uint64_t Key, const Numbers &MadeUp, ScalarType Type,
                const Numbers &Address = {}) const;
  /// The place of the block in the grid, and the number of blocks.
  std::pair<Numbers, Numbers> blockRank();
  Numbers launchVariable(llvm::StringRef Name, unsigned Dimension);
  Numbers rank() const;
  ScalarType scalarOf(clang::QualType Type) const;
  int64_t sizeOf(clang::QualType Type) const { return bytesOf(Type, Ctx); }
  int64_t offsetOf(const clang::ValueDecl *Field) const;
  /// Only the first ones of a large object.
  llvm::ArrayRef<Leaf> leavesOf(clang::QualType Type);
  Event &record(Event::Kind What, const clang::Stmt *At,
                const Numbers &Where = {}, const Numbers &Value = {});

  // Access.cpp
  Numbers allocate();
  Numbers variableAddress(const clang::VarDecl *Variable);
  Numbers sharedAddress(const clang::Decl *Key, const clang::VarDecl *Variable);
  LocalObject *objectAt(const Location &At);
  SharedObject *sharedAt(const Location &At, int64_t Bytes);
  /// Calls \p Visit for each local object's place, or other space, that
  /// \p Address has, with its threads active.
  void forEachTarget(const Numbers &Address,
                     llvm::function_ref<void(const Location &)> Visit);
  Numbers load(const Numbers &Address, ScalarType Type, const clang::Stmt *At);
  Numbers load(const Numbers &Address, const clang::Expr *Place);
  Numbers loadShared(const Numbers &Address, ScalarType Type,
                     const Event *Read);
  bool isPolling(const clang::Expr *Place);
  Numbers loadGlobal(const Numbers &Address, ScalarType Type);
  void store(const Numbers &Address, ScalarType Type, const Numbers &Value,
             const clang::Stmt *At);
  void storeLocal(LocalObject &Object, LocalObject::Slot New);
  void storeShared(const Numbers &Address, unsigned Bytes,
                   const Numbers &Value);
  void copy(const Numbers &To, const Numbers &From, clang::QualType Type,
            const clang::Stmt *Writer, const clang::Stmt *Reader);
  /// Sets all bytes to zero, with these sources.
  void clear(const Numbers &Address, int64_t Bytes, const clang::Stmt *At,
             Sources From = 0);

  // Watching.cpp
  /// Records what the active threads do to shared or global memory. Null unless
  /// it is shared.
  Event *access(Event::Kind What, const Numbers &Address, int64_t Bytes,
                const clang::Stmt *At, const Numbers &Value = {});
  void accessGlobal(Event::Kind What, const Numbers &Address, int64_t Bytes,
                    const clang::Stmt *At, const Numbers &Value);
  void accessLocal(Event::Kind What, const Location &Place,
                   const Numbers &Address, int64_t Bytes,
                   const clang::Stmt *At);
  Event describe(Event::Kind What, const Numbers &Address, int64_t Bytes,
                 const clang::Stmt *At, const Numbers &Value = {});
  std::optional<Region> regionOf(int64_t Address);
  void addFault(Fault New);
  void checkBounds(const Event &Step, const Region &Within);
  /// For an access through a pointer.
  void checkAlignment(Event::Kind What, const Numbers &Address,
                      clang::QualType Type, const clang::Expr *At);
  /// \p Value counts for the active threads, so it must have been written.
  void use(const Numbers &Value, const clang::Stmt *At, llvm::StringRef As);
  /// Notes in \p Value which threads have \p Read what was not written.
  void markUnset(Numbers &Value, const Event &Read);
  /// What is at \p Address may have been written unseen.
  void obscure(const Numbers &Address);
  void decide(const clang::Stmt *Construct, const clang::Expr *Condition,
              const Numbers &Truth, const ThreadSet &Passing);

  // Statements.cpp
  void execute(const clang::Stmt *S);
  void executeScoped(llvm::function_ref<void()> Body);
  void executeSequence(llvm::ArrayRef<clang::Stmt *> Statements);
  void noteGap(const clang::Stmt *Before);
  Numbers test(const clang::Expr *Condition, bool EndsLoop = false);
  /// Returns the truth of the condition.
  Numbers branch(const clang::Stmt *Construct, const clang::Expr *Condition,
                 llvm::function_ref<void()> Then,
                 llvm::function_ref<void()> Else);
  bool mayLeave(const clang::Stmt *Construct);
  void executeSwitch(const clang::SwitchStmt *Switch);
  void executeJump(const clang::Stmt *Jump);
  void declare(const clang::VarDecl *Variable);

  // Loops.cpp
  void executeLoop(const clang::Stmt *Loop, const clang::Stmt *Variable,
                   const clang::Expr *Condition, const clang::Stmt *Element,
                   const clang::Stmt *Body, const clang::Expr *Increment,
                   bool TestsFirst = true);
  /// Calls \p Round while it leaves threads active, or cuts the loop short.
  void repeat(const clang::Stmt *Loop, llvm::function_ref<void()> Round);
  /// The counter of a `for`, and what it is in each thread's last round.
  struct LastRound {
    Numbers Address, Value;
    ScalarType Type;
  };
  std::optional<LastRound> lastRoundOf(const clang::Stmt *Loop);
  bool endsAlike(size_t Before, size_t Last) const;

  // Expressions.cpp
  /// The value of a scalar; the address of anything else, and of a glvalue.
  Numbers evaluate(const clang::Expr *E);
  Numbers evaluateName(const clang::ValueDecl *Named, const clang::Expr *At);
  Numbers evaluateMember(const Numbers &Object, const clang::ValueDecl *Member,
                         const clang::Expr *At);
  Numbers evaluateCast(const clang::CastExpr *Cast);
  Numbers evaluateChoice(const clang::AbstractConditionalOperator *Choice);
  Numbers evaluateConstant(const clang::Expr *E);
  std::optional<Numbers> captured(const clang::ValueDecl *Variable,
                                  const clang::Expr *At);
  int64_t baseOffset(const clang::CXXRecordDecl *Derived,
                     const clang::CXXRecordDecl *Base);

  // Operators.cpp
  Numbers evaluateUnary(const clang::UnaryOperator *Op);
  Numbers evaluateBinary(const clang::BinaryOperator *Op);
  Numbers evaluateLogical(const clang::BinaryOperator *Op);
  Numbers element(const Numbers &Address, const Numbers &Index,
                  clang::QualType IndexType, int64_t Bytes);
  Numbers evaluateAssignment(const clang::BinaryOperator *Op,
                             bool GivesValue = false);
  Numbers arithmetic(clang::BinaryOperatorKind Op, const Numbers &A,
                     clang::QualType TypeA, const Numbers &B,
                     clang::QualType TypeB);

  // Objects.cpp
  /// Initialises what is at \p Address with \p E; a reference with its address.
  void build(const clang::Expr *E, const Numbers &Address);
  void buildList(const clang::Expr *List, llvm::ArrayRef<clang::Expr *> Items,
                 const Numbers &Address);
  void construct(const clang::CXXConstructExpr *Construct,
                 const Numbers &Address);
  void initializeMembers(const clang::CXXConstructorDecl *Constructor);

  // Calls.cpp
  /// An object that is returned goes to \p Result.
  Numbers evaluateCall(const clang::CallExpr *Call, const Numbers &Result);
  bool isWorthRunning(const clang::FunctionDecl *F,
                      llvm::ArrayRef<Numbers> Passed);
  const clang::FunctionDecl *bodyFor(const clang::FunctionDecl *Callee);
  Numbers call(const clang::FunctionDecl *F, const clang::Expr *Call,
               llvm::ArrayRef<Numbers> Passed, const Numbers &Result = {});

  // Library.cpp
  /// A call of a function whose body is not run.
  struct LibraryCall {
    const clang::Expr *At;
    const clang::FunctionDecl *Callee;
    Operation Does;
    /// The object comes first.
    llvm::ArrayRef<Numbers> Passed;
    llvm::SmallVector<clang::QualType> Types;
    const Numbers &Result;
  };
  Numbers callLibrary(const clang::CallExpr *Call, const LibraryCall &Made);
  /// The argument \p Index, or what it refers to.
  Numbers operand(const LibraryCall &Made, size_t Index);
  std::optional<Numbers> callNumeric(const LibraryCall &Made, Primitive Kind);
  std::optional<Numbers> callOnMemory(const LibraryCall &Made, Primitive Kind);
  Numbers callAtomic(const LibraryCall &Made);
  Numbers callUnknown(const LibraryCall &Made, bool IsPure,
                      Sources From = Lost);
  /// A hash of the object at \p Address, which this reads.
  Numbers digest(const Numbers &Address, clang::QualType Type,
                 const clang::Stmt *At);
  void invent(const Numbers &Address, clang::QualType Type, const Numbers &Seed,
              const clang::Stmt *At);

  // Collectives.cpp
  void synchronizeBlock(const clang::Stmt *At);
  void synchronizeLanes(const clang::Stmt *At, const Numbers &Mask);
  void synchronizeCounted(const clang::Stmt *At, const Numbers &Name,
                          const Numbers &Count, bool Waits);
  /// \p Size is that of a tile; zero for the block, none if it is not known.
  void synchronizeGroup(const clang::Stmt *At, std::optional<unsigned> Size);
  /// With \p MayTakeTurns, it is no barrier even if all threads pass it.
  void synchronizeUnknown(const clang::Stmt *At, bool MayTakeTurns = false);
  void synchronizeCluster(const clang::Stmt *At, bool Arrives, bool IsRelaxed);
  bool splitsWarp() const { return Active.sharesWarpWith(Alive & ~Active); }
  void forgetShared();
  void exchange(const LibraryCall &Made, const PrimitiveCall &Kind);
  std::optional<Numbers> callCollective(const LibraryCall &Made,
                                        const PrimitiveCall &Kind);
  Numbers shuffle(Primitive Kind, const Numbers &Data, const Numbers &Lane,
                  const Numbers &Width);
  /// Folds \p Data over the active threads of each group of \p Size.
  Numbers combine(const Numbers &Data, unsigned Size, const Numbers &Masks,
                  llvm::function_ref<int64_t(int64_t, int64_t, unsigned)> Fold);
  Numbers vote(const LibraryCall &Made, const PrimitiveCall &Kind,
               size_t First);
  std::optional<unsigned> groupSize(const LibraryCall &Made,
                                    const PrimitiveCall &Kind);
  std::optional<Numbers> groupProperty(const LibraryCall &Made,
                                       const PrimitiveCall &Kind);
  Numbers callCub(const LibraryCall &Made, const PrimitiveCall &Kind);
  void callMatrix(const LibraryCall &Made);

  // Halves.cpp
  /// These two are for warps of 64 lanes.
  Numbers shuffleWide(const clang::Expr *At, Primitive Kind,
                      const Numbers &Data, const Numbers &Lane,
                      const Numbers &Width);
  void noteGrouping(const clang::BinaryOperator *Op, const Numbers &Left,
                    const Numbers &Right);

  // Copies.cpp
  std::optional<Numbers> callAsynchronous(const LibraryCall &Made);
  void callPipeline(const LibraryCall &Made);
  void callCopy(const LibraryCall &Made);
  void startCopy(const clang::Stmt *At, const Numbers &To, const Numbers &From,
                 int64_t Bytes);
  void commitCopies();
  /// Waits for all groups but the latest \p Spared.
  void awaitCopies(const Numbers &Spared);
  void endCopies(llvm::function_ref<bool(const Copy &, unsigned)> Ends);
  void checkArrival(const Event &Read);

  // Transfers.cpp
  std::optional<Numbers> callBarrier(const LibraryCall &Made);
  void takeStep(BarrierStep Does, const clang::Stmt *At,
                llvm::ArrayRef<Numbers> Operands, bool IsRelaxed = false);
  void transfer(const clang::Stmt *At, llvm::ArrayRef<Numbers> Operands,
                BarrierStep Does);
  void transferIn(const clang::Stmt *At, const Numbers &To, int64_t Bytes,
                  const Numbers &Barrier, Event::Counting Counts);
  bool isSharedCell(const Numbers &Address);

  // Assembly.cpp
  void executeAsm(const clang::GCCAsmStmt *Asm);
  class AsmRun;

  const DeviceCode &Code;
  const clang::FunctionDecl *const Kernel;
  clang::ASTContext &Ctx;
  const Scenario &Given;
  CallChains &Chains;
  const unsigned Threads;
  History Past;

  /// Those that run now, and those that have not left the kernel.
  ThreadSet Active, Alive;
  int64_t Steps = 0, Budget = 0;
  bool Stopped = false;
  std::deque<Frame> Frames;
  /// The sources of each condition around the current place.
  llvm::SmallVector<Sources> Guards;
  Exits *Breaks = nullptr, *Continues = nullptr;
  /// The event that follows the last branch on which all threads agreed.
  size_t LastChoice = 0;
  llvm::SmallVector<Destruction> Destructions;
  llvm::SmallVector<RunningLoop> Loops;
  /// The event of the last read by which a thread may wait, and its step.
  std::optional<size_t> LastPoll;
  int64_t LastPollStep = -1;
  /// The threads whose way here was decided by what no thread has written.
  Numbers Undecided;
  /// Whether shared memory may have been written unseen, in any variable.
  bool SharedIsOpaque = false;
  bool HasFenced = false, ArrivedRelaxed = false;
  std::optional<unsigned> GridPhase = 0;
  /// How often each site has touched global memory, or had its alignment
  /// checked.
  llvm::DenseMap<Site, unsigned> Visits, Alignments;
  llvm::DenseSet<std::pair<Site, unsigned>> Faulty;
  /// The last value of each index.
  llvm::DenseMap<const clang::Expr *, Numbers> Indices;

  std::deque<LocalObject> Locals, Constants;
  std::deque<SharedObject> Shared;
  llvm::DenseMap<const clang::Decl *, Numbers> Statics;
  /// How often each global buffer has been written. Its contents follow from
  /// that.
  llvm::DenseMap<int64_t, uint64_t> Versions;
  int64_t Tickets = 0;

  std::vector<Copy> Copies;
  /// How many groups of copies each thread has committed, and has waited for.
  Numbers Committed, Consumed;
  /// Counts the steps that commit a group, or wait for one.
  unsigned Commits = 0;
  bool StageWasReleased = false;

  llvm::DenseMap<const clang::Type *, std::vector<Leaf>> Leaves;
  llvm::DenseMap<const clang::Expr *, std::optional<Numbers>> Folded;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Numbers> OpaqueValues;
  llvm::DenseMap<const clang::CallExpr *, PrimitiveCall> Primitives;
  llvm::DenseMap<const clang::FunctionDecl *, Expense> Expenses;
  llvm::DenseMap<const clang::Stmt *, bool> Leaving, Polling;
  llvm::SmallVector<const clang::FunctionDecl *> FunctionPointers;
  std::array<std::optional<Numbers>, 3> ThreadIndices;
};

/// Whether values of \p Type are held in memory, and not as Numbers.
inline bool isAggregate(clang::QualType Type) {
  return !Type->isScalarType() && !Type->isVoidType() &&
         !Type->isReferenceType();
}

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_SIMULATOR_H
