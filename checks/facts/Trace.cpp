#include "facts/Trace.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class Trace : public Observer {
public:
  Trace(TraceFile File, StringRef Title)
      : Title(Title), File(std::move(File)), Out(*this->File) {}

private:
  void onEnter(const State &Now) override {
    if (Now.Stack.size() > 1)
      return;
    Names.clear();
    Unnamed = 0;
    Out << Title << " '" << Now.Root->getNameAsString() << "', blocks of ";
    ListSeparator Times(" x ");
    for (const ValueRange &Size : Now.Shape.Size)
      Out << Times << (Size.isConstant() ? itostr(Size.Lo) : "?");
    Out << "\n";
  }

  /// A symbol takes the name of the first variable that holds it alone.
  void onValue(const State &Now, const Expr *E, const Value &V) override {
    if (V.Form || V.asConstant() || !isa<DeclRefExpr, MemberExpr>(E))
      return;
    if (auto [Name, New] = Names.try_emplace(V.Number); New) {
      raw_string_ostream Text(Name->second);
      E->printPretty(Text, nullptr,
                     Now.Root->getASTContext().getPrintingPolicy());
    }
  }

  void onArm(const State &Now) override {
    const Guard &Arm = *Now.Guards;
    start(Now, Arm.Construct, Arm.Negated ? "else" : "then");
    Out << nameOf(Arm.Gate.classify());
    finish(Now);
  }

  void onAccess(const State &Now, const AccessEvent &Access) override {
    start(Now, Access.At, nameOf(Access.What));
    Out << Access.Bytes << " bytes of ";
    Access.address().dump(Out, namer());
    if (Access.What != AccessEvent::Read) {
      Out << " | value ";
      Access.Data.dump(Out, namer());
    }
    finish(Now);
  }

  void onCollective(const State &Now, const CollectiveEvent &Event) override {
    start(Now, Event.Call, "collective");
    if (Event.Primitive.Group == Warp) {
      Out << "mask ";
      Event.Mask.form().dump(Out, namer());
    } else {
      Out << (Event.Primitive.Group == Block ? "of the block" : "of the grid");
    }
    finish(Now);
  }

  void onLoop(const State &Now, const LoopEvent &Loop) override {
    start(Now, Loop.Nest.Loop, "loop");
    Out << nameOf(Loop.Gate.classify());
    for (const Induction &Counter : Loop.Inductions) {
      if (!Counter.Step || !Counter.Bound)
        continue;
      Counter.Start.form().dump(Out << ", from ", namer());
      Counter.Step->dump(Out << " by ", namer());
      Counter.Bound->dump(Out << " to ", namer());
    }
    finish(Now);
  }

  std::function<std::string(const Symbol &)> namer() {
    return [this](const Symbol &S) {
      auto [Name, New] = Names.try_emplace(S.Number);
      if (New)
        Name->second = "$" + utostr(++Unnamed);
      return Name->second + (!S.uniformIn(Warp)    ? "@lane"
                             : !S.uniformIn(Block) ? "@warp"
                                                   : "");
    };
  }

  void start(const State &Now, const Stmt *At, StringRef What) {
    const SourceManager &SM = Now.Root->getASTContext().getSourceManager();
    Out << "  line " << SM.getExpansionLineNumber(At->getBeginLoc()) << ": "
        << What << " ";
  }

  void finish(const State &Now) {
    Now.Here.Lanes.dump(Out << " | ");
    Now.Here.Passed.dump(Out << " | ");
    Out << "\n";
  }

  const StringRef Title;
  const TraceFile File;
  raw_ostream &Out;
  std::unordered_map<uint64_t, std::string> Names;
  unsigned Unnamed = 0;
};

} // namespace

TraceFile openTrace() {
  const std::optional<std::string> Path =
      sys::Process::GetEnv("WARPLINT_TRACE");
  if (!Path)
    return nullptr;
  std::error_code Failed;
  const TraceFile File(new raw_fd_ostream(*Path, Failed, sys::fs::OF_Append),
                       [](raw_fd_ostream *Out) {
                         Out->flush();
                         Out->clear_error();
                         delete Out;
                       });
  if (Failed)
    errs() << "warplint: cannot write '" << *Path << "': " << Failed.message()
           << "\n";
  return Failed ? nullptr : File;
}

std::unique_ptr<Observer> makeTrace(StringRef Title) {
  TraceFile File = openTrace();
  return File ? std::make_unique<Trace>(std::move(File), Title) : nullptr;
}

} // namespace warplint
