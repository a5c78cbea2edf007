#include "worker/Dialect.h"
#include "support/Tokens.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using Tokens = ArrayRef<RawToken>;

bool mayNeedAdapting(StringRef Text) {
  return any_of(std::array{"<<<", "< <", "asm", "unroll", "alignas"},
                [&](StringRef Sign) { return Text.contains(Sign); });
}

/// If three \p Bracket start at \p At, moves them together and returns true.
static bool joinChevrons(std::string &Text, Tokens At, char Bracket) {
  size_t Count = 0, Used = 0;
  for (; Used < At.size() && Count < 3 &&
         At[Used].Text.find_first_not_of(Bracket) == StringRef::npos;
       ++Used)
    Count += At[Used].Text.size();
  if (Count < 3)
    return false;
  const size_t Begin = At.front().Offset, End = At[Used - 1].end();
  if (StringRef(Text)
          .slice(Begin, End)
          .find_first_not_of(std::string(" \t") + Bracket) == StringRef::npos) {
    blankOut(Text, Begin, End);
    Text.replace(Begin, Count, Count, Bracket);
  }
  return true;
}

/// kernel << <grid, block>> >(...)
static void adaptLaunches(std::string &Text, Tokens All) {
  bool InLaunch = false;
  for (size_t I = 1; I < All.size(); ++I) {
    if (InLaunch)
      InLaunch = !joinChevrons(Text, All.drop_front(I), '>');
    else if (All[I - 1].Text != "operator" && !All[I - 1].Text.ends_with("<"))
      InLaunch = joinChevrons(Text, All.drop_front(I), '<');
  }
}

/// PTX's own registers need only one %, as in "mov.u32 %0, %laneid;". The
/// analysis reads the $ that stands for it.
static void adaptRegisters(std::string &Text, const RawToken &Template) {
  for (size_t At = Template.Offset; At + 1 < Template.end(); ++At)
    if (Text[At] == '%' && (isAlpha(Text[++At]) || Text[At] == '_'))
      Text[At - 1] = '$';
}

/// A "C" operand is a compile-time string, and operands need no commas.
static void adaptAsm(std::string &Text, Tokens All) {
  int Depth = 0;
  bool InOperands = false;
  for (size_t I = 1; I + 1 < All.size() && All[I].Kind != tok::semi; ++I) {
    Depth += (All[I].Kind == tok::l_paren) - (All[I].Kind == tok::r_paren);
    if (All[I].Kind == tok::r_paren && Depth <= 0)
      return;
    InOperands |= All[I].Text.starts_with(":");
    if (!InOperands && All[I].Kind == tok::string_literal)
      adaptRegisters(Text, All[I]);
    if (!InOperands || Depth != 1 || All[I].Kind != tok::string_literal ||
        All[I + 1].Kind != tok::l_paren)
      continue;
    if (All[I].Text == "\"C\"")
      Text[All[I].Offset + 1] = 'l';
    if (All[I - 1].Kind == tok::r_paren && Text[All[I].Offset - 1] == ' ')
      Text[All[I].Offset - 1] = ',';
  }
}

/// The tokens of the directive that \p All starts with.
static Tokens directive(Tokens All) {
  const Tokens Words = All.drop_front().take_until(
      [](const RawToken &T) { return T.StartsLine; });
  return All.take_front(1 + Words.size());
}

/// nvcc ignores a #pragma unroll that no loop follows.
static void adaptUnroll(std::string &Text, Tokens All) {
  const Tokens Line = directive(All);
  if (Line.size() < 3 || Line[1].Text != "pragma" ||
      !Line[2].Text.ends_with("unroll"))
    return;
  Tokens Rest = All;
  while (!Rest.empty() && Rest[0].Kind == tok::hash)
    Rest = Rest.drop_front(directive(Rest).size());
  if (Rest.empty() || !is_contained({"for", "while", "do"}, Rest[0].Text))
    blankOut(Text, All[0].Offset, Line.back().end());
}

void adaptDialect(std::string &Text) {
  const std::string Original = Text;
  std::vector<RawToken> List;
  RawTokens Reader(Original);
  for (RawToken T = Reader.next(); T.Kind != tok::eof; T = Reader.next())
    List.push_back(T);
  const Tokens All = List;
  adaptLaunches(Text, All);
  for (auto [I, T] : enumerate(All)) {
    if (T.Kind == tok::hash)
      adaptUnroll(Text, All.drop_front(I));
    else if (is_contained({"asm", "__asm", "__asm__"}, T.Text))
      adaptAsm(Text, All.drop_front(I));
    // Clang takes it among the specifiers only in C's spelling.
    else if (I && T.Text == "alignas" &&
             is_contained({"__shared__", "__device__", "__constant__", "static",
                           "extern", "const"},
                          All[I - 1].Text))
      Text.replace(T.Offset, T.Text.size(), "__ALGNS");
  }
}

/// In `pair = {a, b}`, nvcc prefers the copy to the assignment of a raw pair,
/// and Clang finds the two ambiguous. A raw pair converts, so its own can go.
void adaptToolkitHeader(StringRef Path, std::string &Text) {
  if (!is_contained({"cuda_fp16", "cuda_bf16"}, sys::path::stem(Path)))
    return;
  constexpr StringRef Renamed = "__fromRaw";
  for (const StringRef Head : {"operator=(const __half2_raw &",
                               "operator=(const __nv_bfloat162_raw &"})
    if (const size_t At = Text.find(Head); At != std::string::npos)
      Text.replace(At, Renamed.size(), Renamed);
}

bool isHarmlessError(unsigned Id) {
  return is_contained<unsigned>(
      {diag::err_pragma_loop_precedes_nonloop,
       diag::err_pragma_loop_invalid_argument_type,
       diag::err_pragma_loop_compatibility, diag::err_requires_positive_value,
       diag::err_thread_unsupported, diag::err_thread_dynamic_init,
       diag::err_thread_non_thread, diag::err_non_thread_thread,
       diag::err_goto_into_protected_scope,
       diag::err_switch_into_protected_scope, diag::err_cuda_device_exceptions,
       diag::err_cuda_vla, diag::err_va_arg_in_device,
       diag::err_variadic_device_fn, diag::err_target_unsupported_type,
       diag::err_mismatched_exception_spec,
       diag::err_missing_exception_specification,
       diag::err_member_extra_qualification,
       diag::err_typecheck_invalid_restrict_not_pointer},
      Id);
}

bool mayNeedUnknownReferences(unsigned Id) {
  return is_contained<unsigned>(
      {diag::note_constexpr_function_param_value_unknown,
       diag::note_constexpr_var_init_non_constant,
       diag::note_constexpr_var_init_unknown, diag::note_constexpr_this,
       diag::note_ovl_candidate_explicit_arg_mismatch_named,
       diag::note_ovl_candidate_explicit_arg_mismatch_unnamed,
       diag::err_vla_decl_has_static_storage},
      Id);
}

} // namespace warplint
