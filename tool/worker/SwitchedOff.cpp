#include "worker/SwitchedOff.h"
#include "fixes/Compiler.h"
#include "support/Tokens.h"
#include "worker/Linter.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

struct ConditionalKernel {
  StringRef Name;
  size_t Head, Body;
  /// Those that an #if around it needs to be defined.
  SmallVector<StringRef> Macros;
};

/// Reads a file as tokens, as a precompiled header keeps no record of its #ifs.
class KernelReader {
public:
  explicit KernelReader(StringRef Text) {
    RawTokens Tokens(Text);
    SmallVector<RawToken> Directive;
    for (RawToken T = Tokens.next(); T.Kind != tok::eof; T = Tokens.next()) {
      if (T.StartsLine && !Directive.empty())
        takeDirective(std::exchange(Directive, {}));
      if (!Directive.empty() || (T.StartsLine && T.Kind == tok::hash))
        Directive.push_back(T);
      else
        takeCode(T);
    }
  }

  std::vector<ConditionalKernel> Found;

private:
  struct Group {
    /// The macros that turn this arm on, and those that turn earlier ones off.
    SmallVector<StringRef, 2> Own, Earlier;
    bool IsNever = false;
  };

  void takeDirective(ArrayRef<RawToken> Words) {
    const StringRef Kind = Words.size() > 1 ? Words[1].Text : "";
    if (Kind.starts_with("if"))
      Open.emplace_back();
    else if (Open.empty() || (!Kind.starts_with("el") && Kind != "endif"))
      return;
    if (Kind == "endif")
      return Open.pop_back();
    Group &G = Open.back();
    G.Own = G.Earlier;
    G.IsNever = Words.size() == 3 && Words[2].Text == "0";
    bool IsNegated = Kind.ends_with("ndef");
    for (auto [I, T] : drop_begin(enumerate(Words), 2)) {
      IsNegated |= T.Kind == tok::exclaim;
      if (T.Text.starts_with("__has_"))
        break;
      if (T.Kind != tok::raw_identifier || T.Text == "defined")
        continue;
      const bool IsCompared =
          I + 1 < Words.size() &&
          is_contained({"==", "<", "<="}, Words[I + 1].Text);
      // Names with an underscore are the compiler's.
      if (!T.Text.starts_with("_") &&
          !is_contained({"true", "false", "and", "or", "not"}, T.Text)) {
        if (!IsNegated)
          G.Own.push_back(T.Text);
        if (IsNegated || IsCompared)
          G.Earlier.push_back(T.Text);
      }
      IsNegated = false;
    }
  }

  void takeCode(const RawToken &T) {
    if (T.Text == "__global__")
      Head = ConditionalKernel{"", T.Offset};
    if (!Head)
      return;
    Depth += (T.Kind == tok::l_paren) - (T.Kind == tok::r_paren);
    if (T.Kind == tok::l_paren && Depth == 1 && !Word.starts_with("__"))
      Head->Name = Word;
    if (T.Kind == tok::raw_identifier)
      Word = T.Text;
    if (T.Kind != tok::semi && (T.Kind != tok::l_brace || Depth))
      return;
    Head->Body = T.Offset;
    for (const Group &G : Open)
      append_range(Head->Macros, G.Own);
    if (T.Kind == tok::l_brace && !Head->Macros.empty() &&
        none_of(Open, std::mem_fn(&Group::IsNever)))
      Found.push_back(*Head);
    Head.reset();
    Depth = 0;
  }

  SmallVector<Group> Open;
  std::optional<ConditionalKernel> Head;
  StringRef Word;
  int Depth = 0;
};

} // namespace

static bool isOffOnPurpose(const Job &J, StringRef Macro) {
  return is_contained(J.Arguments, ("-U" + Macro).str());
}

/// A macro can stand for `__global__`, so this goes by any sign of CUDA.
static bool losesWholeFile(const Job &J, const ParseLog &Log,
                           const DeviceCode &Code, ASTContext &Ctx,
                           FileReport &File) {
  const SourceManager &SM = Ctx.getSourceManager();
  if (any_of(Code.functions(), [&](const auto &Entry) {
        return (isDeviceFunction(Entry.first) || Entry.second.Launches) &&
               SM.isInMainFile(Entry.first->getLocation());
      }))
    return false;
  for (const auto &[Skipped, Macro] : Log.Undecided) {
    const auto [Id, Begin] = SM.getDecomposedLoc(Skipped.getBegin());
    if (Id != SM.getMainFileID() || isOffOnPurpose(J, Macro) ||
        !hasCudaTokens(SM.getBufferData(Id), Begin,
                       SM.getFileOffset(Skipped.getEnd())))
      continue;
    File.State = Status::Incomplete;
    File.Problems.push_back(
        {spanOf(Skipped.getBegin(), SM, Ctx.getLangOpts()),
         ("all of this file's device code" + NeedsMacro + Macro).str()});
    return true;
  }
  return false;
}

void assessSwitchedOff(const Job &J, const ParseLog &Log,
                       const DeviceCode &Code, ASTContext &Ctx,
                       FileReport &File, std::vector<Message> &PassedOver) {
  const bool MayFail = !J.FollowsBuild && File.State == Status::Complete;
  if (MayFail && losesWholeFile(J, Log, Code, Ctx, File))
    return;
  SourceManager &SM = Ctx.getSourceManager();
  std::set<std::pair<const FileEntry *, size_t>> Bodies;
  StringSet<> Names;
  for (const FunctionDecl *Kernel : Code.kernels()) {
    Names.insert(identifierOf(Kernel));
    if (const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern())
      Kernel = Pattern;
    const auto [Id, Offset] =
        SM.getDecomposedLoc(SM.getFileLoc(Kernel->getBody()->getBeginLoc()));
    Bodies.emplace(SM.getFileEntryForID(Id), Offset);
  }
  const SourceLocation End = SM.getLocForEndOfFile(SM.getMainFileID());
  for (const FileEntryRef Source : projectFiles(Ctx)) {
    const auto Buffer = SM.getMemoryBufferForFileOrNone(Source);
    const StringRef Text = Buffer ? Buffer->getBuffer() : "";
    if (!Text.contains("__global__") || !Text.contains("endif"))
      continue;
    for (const ConditionalKernel &One : KernelReader(Text).Found) {
      if (Bodies.count({Source, One.Body}) ||
          any_of(One.Macros, [&](StringRef M) { return isOffOnPurpose(J, M); }))
        continue;
      const auto *Macro = find_if(
          One.Macros, [&](StringRef M) { return !findMacro(M, End, Ctx); });
      if (Macro == One.Macros.end())
        continue;
      const StringRef Before = Text.take_front(One.Head);
      const Message Said{
          {SM.getFileManager().getCanonicalName(Source).str(),
           unsigned(Before.count('\n') + 1),
           unsigned(One.Head - Before.rfind('\n'))},
          ("the kernel '" + One.Name + "'" + NeedsMacro + *Macro).str()};
      if (!MayFail || Names.contains(One.Name)) {
        PassedOver.push_back(Said);
        continue;
      }
      if (std::exchange(File.State, Status::Incomplete) == Status::Complete)
        File.Problems.insert(File.Problems.begin(), Said);
      else if (none_of(File.Problems, [&](const Message &Known) {
                 return StringRef(Known.Text)
                     .ends_with((NeedsMacro + *Macro).str());
               }))
        File.Problems.push_back(Said);
      if (!is_contained(File.Unanalysed, One.Name))
        File.Unanalysed.push_back(One.Name.str());
    }
  }
}

} // namespace warplint
