#include "parse/Dialect.h"
#include "parse/Tokens.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool mayNeedAdapting(StringRef Text) {
  for (size_t At = 0; (At = Text.find('<', At)) != StringRef::npos;)
    if (StringRef Rest = Text.substr(++At);
        !Rest.starts_with("<") && Rest.ltrim().starts_with("<"))
      return true;
  return Text.contains("<<<") || Text.contains("\"C\"(") ||
         Text.contains("\"C\" (") || Text.contains("unroll");
}

/// If three \p Bracket start at \p At, moves them together and returns true.
static bool joinChevrons(std::string &Text, ArrayRef<RawToken> At, char Bracket) {
  size_t Count = 0, Used = 0;
  for (; Used < At.size() && Count < 3 &&
         At[Used].Text.find_first_not_of(Bracket) == StringRef::npos;
       ++Used)
    Count += At[Used].Text.size();
  if (Count < 3)
    return false;
  const size_t Begin = At.front().Offset, End = At[Used - 1].end();
  if (StringRef(Text).slice(Begin, End).find_first_not_of(
          std::string(" \t") + Bracket) == StringRef::npos)
    std::stable_partition(&Text[Begin], &Text[End],
                          [&](char C) { return C == Bracket; });
  return true;
}

void adaptDialect(std::string &Text) {
  const std::string Original = Text;
  std::vector<RawToken> All;
  for (RawTokens Tokens(Original); All.empty() || All.back().Kind != tok::eof;)
    All.push_back(Tokens.next());
  bool InLaunch = false;
  for (size_t I = 1; I + 3 < All.size(); ++I) {
    const ArrayRef<RawToken> At = ArrayRef(All).drop_front(I).drop_back();
    if (!InLaunch && All[I - 1].Text != "operator" &&
        !All[I - 1].Text.ends_with("<"))
      InLaunch = joinChevrons(Text, At, '<');
    else if (InLaunch && joinChevrons(Text, At, '>'))
      InLaunch = false;

    // An asm operand that is a compile-time string.
    if (At[0].Text == "\"C\"" && At[1].Kind == tok::l_paren)
      Text[At[0].Offset + 1] = 'l';
  }
  for (size_t I = 0; I + 3 < All.size(); ++I) {
    if (All[I].Kind != tok::hash || All[I + 1].Text != "pragma" ||
        !All[I + 2].Text.ends_with("unroll"))
      continue;
    size_t Next = I + 3;
    while (All[Next].Kind != tok::eof && !All[Next].StartsLine)
      ++Next;
    if (!is_contained({"for", "while", "do"}, All[Next].Text))
      blankOut(Text, All[I].Offset, All[Next - 1].end());
  }
}

bool isHarmlessError(unsigned Id) {
  return is_contained<unsigned>(
      {diag::err_pragma_loop_precedes_nonloop,
       diag::err_pragma_loop_invalid_argument_type,
       diag::err_pragma_loop_compatibility, diag::err_requires_positive_value,
       diag::err_thread_unsupported, diag::err_thread_dynamic_init,
       diag::err_thread_non_thread, diag::err_non_thread_thread,
       diag::err_goto_into_protected_scope, diag::err_switch_into_protected_scope,
       diag::err_cuda_device_exceptions, diag::err_cuda_vla,
       diag::err_va_arg_in_device, diag::err_variadic_device_fn,
       diag::err_target_unsupported_type, diag::err_mismatched_exception_spec,
       diag::err_missing_exception_specification,
       diag::err_member_extra_qualification},
      Id);
}

} // namespace warplint
