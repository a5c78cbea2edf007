#include "parse/Prefix.h"
#include "parse/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether \p Words include a header that is in every file already. Leaving
/// such lines out lets more files share a prefix.
static bool includesNothingNew(ArrayRef<StringRef> Words) {
  return is_contained({"include<cuda_runtime.h>", "include<cmath>",
                       "include<cstdlib>", "include<math.h>",
                       "include<stdlib.h>", "include<stdio.h>",
                       "include<string.h>", "include<time.h>"},
                      join(Words, ""));
}

Prefix::Prefix(StringRef Text, const Job &J) {
  const bool IsNvcc = is_contained(J.Arguments, "-D__NVCC__");
  RawTokens Tokens(Text);
  int Depth = 0;
  bool Included = false;
  for (RawToken Next = Tokens.next(); Next.Kind == tok::hash;) {
    const size_t Begin = Next.Offset;
    size_t End = Next.end();
    SmallVector<StringRef> Words;
    while ((Next = Tokens.next()).Kind != tok::eof && !Next.StartsLine) {
      Words.push_back(Next.Text);
      End = Next.end();
    }
    const StringRef Name = Words.empty() ? "" : Words.front();
    if ((Name == "pragma" && Words.back() == "once") ||
        (IsNvcc && !Depth && includesNothingNew(Words)))
      continue;
    if (!Name.starts_with("if") && !Name.starts_with("el") &&
        !is_contained({"include", "define", "undef", "endif"}, Name))
      break;
    Directives.push_back({Begin, End, Text.slice(Begin, End).str()});
    Depth += Name.starts_with("if") - (Name == "endif");
    Included |= Name == "include";
    if (!Depth && std::exchange(Included, false))
      Cuts.push_back(Directives.size());
  }
}

ArrayRef<Prefix::Directive> Prefix::upTo(size_t Length) const {
  return ArrayRef(Directives).take_front(Length ? Cuts[Length - 1] : 0);
}

std::string Prefix::text(size_t Length) const {
  std::string Text;
  for (const Directive &D : upTo(Length))
    Text += D.Text + "\n";
  return Text;
}

std::string Prefix::path(const Job &J, size_t Length) const {
  const bool LooksBeside = any_of(upTo(Length), [](const Directive &D) {
    return StringRef(D.Text).contains("include") &&
           !StringRef(D.Text).contains('<');
  });
  return joinPath(LooksBeside ? sys::path::parent_path(J.File) : "/",
                  ".warplint-prefix.cuh");
}

std::string Prefix::key(const Job &J, size_t Length) const {
  // --include looks in the working directory first.
  const bool UsesDirectory = any_of(J.Arguments, [](StringRef Argument) {
    return Argument.consume_front("--include=") && !Argument.starts_with("/");
  });
  return digest(join(J.Arguments, "\n") + "\n" +
                (UsesDirectory ? J.Directory : "") +
                (J.SkipsLibraryBodies ? "\nskip\n" : "\n") + path(J, Length) +
                "\n" + text(Length));
}

void Prefix::blank(std::string &Text, size_t Length) const {
  for (const Directive &D : upTo(Length))
    blankOut(Text, D.Begin, D.End);
}

} // namespace warplint
