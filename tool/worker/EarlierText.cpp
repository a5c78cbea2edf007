#include "worker/EarlierText.h"
#include "fixes/Compiler.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "worker/Parser.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include <thread>

using namespace clang;
using namespace llvm;

namespace warplint {

/// A parse is worth keeping from this long on. Tests set it.
static std::chrono::milliseconds slowParse() {
  unsigned Milliseconds = 2000;
  to_integer(sys::Process::GetEnv("WARPLINT_SLOW_PARSE_MS").value_or(""),
             Milliseconds);
  return std::chrono::milliseconds(Milliseconds);
}

/// \p Text in a namespace, with its macros undone at the end. None if it can
/// leave anything else behind.
static std::optional<std::string> enclosed(StringRef Text) {
  std::string Saves, Restores;
  RawTokens Tokens(Text);
  for (RawToken Last{}, T = Tokens.next(); T.Kind != tok::eof;
       Last = std::exchange(T, Tokens.next())) {
    if ((Last.Text == "extern" && T.Kind == tok::string_literal) ||
        (Last.Text == "pragma" && !is_contained({"unroll", "once"}, T.Text)))
      return std::nullopt;
    // Any other header would stay included, inside the namespace.
    if (Last.Text == "include" &&
        !isImplied(Text.slice(T.Offset, Text.find('>', T.Offset) + 1)))
      return std::nullopt;
    if (Last.Text == "define" || Last.Text == "undef") {
      Saves += formatv("#pragma push_macro(\"{0}\")\n", T.Text);
      Restores += formatv("#pragma pop_macro(\"{0}\")\n", T.Text);
    }
  }
  Text.consume_front(ByteOrderMark);
  return Saves + "namespace __warplint_earlier {\n" + Text.str() + "\n\n}\n" +
         Restores + "#if __LINE__\n#endif\n";
}

EarlierText::EarlierText(const Job &J, Precompiled &Start, StringRef Text)
    : J(J), Key("earlier\n" + J.File + "\n" + Start.Digest.str()),
      Kept(Cache(J.CacheFolder, J.Texts).find(Key)) {
  if (!Kept) {
    Maker.emplace([&] {
      // Most files are done before that, and the process is ended.
      std::this_thread::sleep_for(slowParse() / 8);
      precompile(Start, Text);
    });
    return;
  }
  const auto [Rest, Numbers] = Kept->Payload.rsplit('\n');
  size_t Length = 0, Milliseconds = 0;
  to_integer(Numbers.split(' ').first, Length);
  to_integer(Numbers.split(' ').second, Milliseconds);
  Cost = std::chrono::milliseconds(Milliseconds);
  Start.Earlier = {Rest.drop_front(Length).drop_back(),
                   Rest.take_front(Length)};
}

void EarlierText::precompile(const Precompiled &Start, StringRef Text) const {
  const std::optional<std::string> Source = enclosed(Text);
  if (!Source)
    return;
  auto Disk = makeIntrusiveRefCnt<ParserFileSystem>(J);
  Start.provideTo(*Disk);
  Disk->provide(EarlierSourcePath.str(), *Source);
  ParseLog Log;
  SmallVector<char, 0> Bytes = precompileFile(
      J, EarlierSourcePath.str(), Disk, Log,
      [&](CompilerInvocation &Invocation) {
        Start.useIn(Invocation);
        Invocation.getLangOpts().PCHInstantiateTemplates = true;
      },
      [](const ASTContext &, ASTWriter &, Preprocessor &) {});
  if (Bytes.empty())
    return;
  const size_t Length = Bytes.size();
  // A lexer needs the null byte after its text.
  raw_svector_ostream(Bytes) << *Source << '\0' << "\n"
                             << Length << " " << elapsed().count();
  Cache(J.CacheFolder, J.Texts)
      .store(Key, Disk->Observed.text(), {Bytes.data(), Bytes.size()});
}

/// Whether \p D, which the user has declared at the top or in a namespace, can
/// change what a library's template does with the library's own types.
static bool extendsLibrary(const Decl *D) {
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(D))
    return isLibrary(Namespace->getFirstDecl()) ||
           any_of(Namespace->noload_decls(), extendsLibrary);
  if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return isLibrary(Special->getSpecializedTemplate());
  if (const auto *Special = dyn_cast<VarTemplateSpecializationDecl>(D))
    return isLibrary(Special->getSpecializedTemplate());
  const FunctionDecl *F = D->getAsFunction();
  if (!F || isKernel(F))
    return false;
  if (isLibrary(F->getCanonicalDecl()) ||
      (F->getPrimaryTemplate() && isLibrary(F->getPrimaryTemplate())))
    return true;
  // Such a function is found through the namespace of float4 or __half.
  return !isa<CXXMethodDecl>(F) &&
         any_of(F->parameters(), [&](const ParmVarDecl *Parameter) {
           const CXXRecordDecl *Class =
               Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
           return Class ? isLibrary(Class) &&
                              Class->getDeclContext()->isTranslationUnit()
                        : F->isOverloadedOperator();
         });
}

/// Whether \p D holds a template, whose earlier instantiations would be linted.
static bool holdsTemplate(const Decl *D) {
  return isa<TemplateDecl>(D) ||
         (isa<DeclContext>(D) &&
          any_of(cast<DeclContext>(D)->decls(), holdsTemplate));
}

bool EarlierText::suits(const ASTContext &Ctx, const ParseLog &Log) {
  return !Log.SpecializesTooLate &&
         none_of(Ctx.getTraversalScope(), [](const Decl *D) {
           return D->isFromASTFile() ? holdsTemplate(D) : extendsLibrary(D);
         });
}

void EarlierText::judge(const ASTContext &Ctx, const ParseLog &Log) {
  if (!Log.isClean() || elapsed() < slowParse() || !suits(Ctx, Log))
    Maker.reset();
  // The file has moved on to other instantiations.
  if (Kept && (!suits(Ctx, Log) || elapsed() > std::max(Cost / 2, slowParse())))
    (void)sys::fs::remove(Cache(J.CacheFolder, J.Texts).pathOf(Key));
}

void EarlierText::finish() {
  if (Maker)
    Maker->wait();
}

} // namespace warplint
