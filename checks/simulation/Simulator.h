// Runs one block of a kernel on an example, with real numbers in each thread.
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
  Simulator(const DeviceCode &Code, const clang::FunctionDecl *Kernel,
            const Scenario &Given, CallChains &Chains);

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
  };
  /// The innermost loop or switch.
  struct Exits {
    ThreadSet Threads;
    size_t Guard;
  };
  struct Destruction {
    const clang::VarDecl *Variable;
    ThreadSet Threads;
  };
  struct Copy {
    unsigned Start;
    /// The threads that have not waited for it, and their groups' numbers.
    ThreadSet Pending;
    Numbers Group;
    bool EndsAtBarrier;
  };

  // Simulator.cpp
  Frame &frame() { return Frames.back(); }
  /// Counts a step, and tells whether any thread takes it.
  bool step();
  /// Ends the run; its history so far stands.
  void stop();
  void passArgument(const clang::ParmVarDecl *Parameter);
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
  Numbers loadShared(const Numbers &Address, ScalarType Type);
  Numbers loadGlobal(const Numbers &Address, ScalarType Type);
  void store(const Numbers &Address, ScalarType Type, const Numbers &Value,
             const clang::Stmt *At);
  void storeLocal(LocalObject &Object, LocalObject::Slot New);
  void storeShared(const Numbers &Address, unsigned Bytes,
                   const Numbers &Value);
  /// Records what the active threads do to shared memory; null if nothing.
  Event *access(Event::Kind What, const Numbers &Address, int64_t Bytes,
                const clang::Stmt *At, const Numbers &Value = {});
  void copy(const Numbers &To, const Numbers &From, clang::QualType Type,
            const clang::Stmt *Writer, const clang::Stmt *Reader);
  /// Sets all bytes to zero, with these sources.
  void clear(const Numbers &Address, int64_t Bytes, const clang::Stmt *At,
             Sources From = 0);

  // Statements.cpp
  void execute(const clang::Stmt *S);
  void executeScoped(llvm::function_ref<void()> Body);
  void executeSequence(llvm::ArrayRef<clang::Stmt *> Statements);
  void noteGap(const clang::Stmt *Before);
  Numbers test(const clang::Expr *Condition, bool EndsLoop = false);
  void branch(const clang::Expr *Condition, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void executeLoop(const clang::Stmt *Variable, const clang::Expr *Condition,
                   const clang::Stmt *Element, const clang::Stmt *Body,
                   const clang::Expr *Increment, bool TestsFirst = true);
  /// Calls \p Round while it leaves threads active, or cuts the loop short.
  void repeat(const clang::Stmt *Loop, llvm::function_ref<void()> Round);
  bool endsAlike(size_t Before, size_t Last) const;
  void executeSwitch(const clang::SwitchStmt *Switch);
  void executeJump(const clang::Stmt *Jump);
  void declare(const clang::VarDecl *Variable);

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
  Numbers callUnknown(const LibraryCall &Made, bool IsPure);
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
  void synchronizeUnknown(const clang::Stmt *At);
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

  // Copies.cpp
  std::optional<Numbers> callAsynchronous(const LibraryCall &Made);
  void callBarrierObject(const LibraryCall &Made);
  void callPipeline(const LibraryCall &Made);
  void callCopy(const LibraryCall &Made);
  void startCopy(const clang::Stmt *At, const Numbers &To, const Numbers &From,
                 int64_t Bytes, bool EndsAtBarrier = false);
  void commitCopies();
  /// Waits for all groups but the latest \p Spared.
  void awaitCopies(const Numbers &Spared);
  void endCopies(llvm::function_ref<bool(const Copy &, unsigned)> Ends);
  void checkArrival(const Event &Read);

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
  /// The position of the last volatile read of shared memory.
  std::optional<size_t> LastPoll;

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
