#include "worker/MissingHeaders.h"
#include "support/Tokens.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// How the names in \p Header's library start, if it is one of NVIDIA's, AMD's
/// or another that CUDA programs commonly use. Those define no other macros,
/// and their device code is not the user's.
static std::optional<StringRef> libraryPrefix(StringRef Header) {
  for (StringRef Prefix :
       {"cub/",    "cublas",  "cuda/",    "cudnn",    "cufft",     "cufile",
        "cupti",   "curand",  "cusolver", "cusparse", "cutensor",  "nccl",
        "npp",     "nvjpeg",  "nvml",     "nvrtc",    "nvtx",      "nvToolsExt",
        "hipblas", "hipcub",  "hipfft",   "hiprand",  "hipsolver", "hipsparse",
        "rocblas", "rocfft",  "rocprim",  "rocrand",  "rocsolver", "rocsparse",
        "roctx",   "thrust/", "mpi.",     "omp.",     "GL/"})
    if (Header.starts_with(Prefix))
      return Prefix.rtrim("/.");
  return std::nullopt;
}

namespace {

/// What the parser made of the user's code.
struct Parsed : ConstDynamicRecursiveASTVisitor {
  bool VisitNamedDecl(const NamedDecl *D) override {
    if (isa<ValueDecl, TemplateDecl>(D))
      Declared.insert(D->getIdentifier());
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    Declared.insert(Name->getDecl()->getIdentifier());
    return true;
  }
  bool VisitCompoundStmt(const CompoundStmt *Block) override {
    Blocks.insert(Block->getLBracLoc());
    return true;
  }

  DenseSet<const IdentifierInfo *> Declared;
  DenseSet<SourceLocation> Blocks;
};

/// The tokens before a function's body. For `static KERNEL void k(int n)` the
/// words are KERNEL, void and k.
struct Signature {
  SmallVector<const Token *> Words;
  /// Whether more than one list in parentheses follows, as in `KERNEL(k)(int)`.
  bool HasMacroCall = false;
};

class Finder {
public:
  Finder(const ParseLog &Log, const DeviceCode &Code, ASTContext &Ctx)
      : Log(Log), Code(Code), SM(Ctx.getSourceManager()), Tokens(Log.Tokens) {
    Tree.TraverseAST(Ctx);
    for (const ParseLog::Problem &Error : Log.Errors)
      Failures.insert(Error.Loc);
  }

  HiddenCode find() {
    // For each open brace, whether declarations of a namespace follow it.
    SmallVector<bool> InNamespace{true};
    for (size_t I = 0; I < Tokens.size(); ++I) {
      if (is(I, tok::l_brace)) {
        inspectBody(I);
        InNamespace.push_back(
            is(I - 1, tok::string_literal) ||
            any_of(Tokens.slice(startOfHead(I), I - startOfHead(I)),
                   [](const Token &T) { return T.is(tok::kw_namespace); }));
      } else if (is(I, tok::r_brace) && InNamespace.size() > 1) {
        InNamespace.pop_back();
      } else if (is(I, tok::lesslessless)) {
        inspectLaunched(is(I - 1, tok::greater, tok::greatergreater)
                            ? opening(I - 1) - 1
                            : I - 1);
      } else if (is(I, tok::identifier)) {
        inspectName(I, InNamespace.back());
      }
    }
    inspectConditions();
    for (auto [Name, Where] : zip(Log.MissingNames, Log.MissingHeaders))
      if (is_contained({".cu", ".cuh"}, sys::path::extension(Name)) &&
          !libraryPrefix(Name))
        Hidden.Doubts.push_back(
            {Where.Loc, "by its name it holds device code"});
    return std::move(Hidden);
  }

private:
  /// False for an index that has run off either end.
  template <typename... Kinds> bool is(size_t I, Kinds... Wanted) const {
    return I < Tokens.size() && Tokens[I].isOneOf(Wanted...);
  }

  StringRef nameAt(size_t I) const {
    return is(I, tok::identifier) ? Tokens[I].getIdentifierInfo()->getName()
                                  : "";
  }

  /// The bracket that opens the `)` or `>` at \p I; \p I itself if none does.
  size_t opening(size_t I) const {
    const bool Round = is(I, tok::r_paren);
    int Depth = 0;
    for (size_t At = I; At < Tokens.size(); --At) {
      if (!Round && is(At, tok::semi, tok::l_brace, tok::r_brace))
        break;
      Depth += Round ? is(At, tok::r_paren) - is(At, tok::l_paren)
                     : is(At, tok::greater) + 2 * is(At, tok::greatergreater) -
                           is(At, tok::less);
      if (Depth <= 0)
        return At;
    }
    return I;
  }

  /// The bracket that closes the `(` or `{` at \p I, or else the last token.
  size_t closing(size_t I) const {
    const tok::TokenKind Open = Tokens[I].getKind();
    const auto Close = Open == tok::l_paren ? tok::r_paren : tok::r_brace;
    for (int Depth = 1; Depth && I + 1 < Tokens.size();) {
      ++I;
      Depth += is(I, Open) - is(I, Close);
    }
    return I;
  }

  /// Where the declaration, statement or argument before \p Brace starts.
  size_t startOfHead(size_t Brace) const {
    size_t I = Brace;
    while (I &&
           !is(I - 1, tok::semi, tok::l_brace, tok::r_brace, tok::l_paren) &&
           !(is(I - 1, tok::equal) && !is(I - 2, tok::kw_operator)))
      I = is(I - 1, tok::r_paren, tok::greater, tok::greatergreater)
              ? opening(I - 1)
              : I - 1;
    return I;
  }

  bool fails(size_t Begin, size_t End) const {
    return any_of(Tokens.slice(Begin, End - Begin), [&](const Token &T) {
      return Failures.contains(T.getLocation());
    });
  }

  bool isInDeviceFunction(SourceLocation Loc) const {
    Loc = SM.getExpansionLoc(Loc);
    return any_of(make_first_range(Code.functions()),
                  [&](const FunctionDecl *F) {
                    const CharSourceRange Range =
                        SM.getExpansionRange(F->getSourceRange());
                    return Range.getBegin() <= Loc && Loc <= Range.getEnd() &&
                           isDeviceFunction(F);
                  });
  }

  /// Adds to \p Read the words before \p Parameters, back to \p Begin. A
  /// qualified name is one word, and so is `unsigned int`.
  void readWords(size_t Begin, size_t Parameters, Signature &Read) const {
    for (size_t I = Parameters; I-- > Begin;) {
      if (is(I, tok::comma, tok::colon, tok::r_square))
        break;
      if (is(I, tok::r_paren, tok::greater, tok::greatergreater))
        I = opening(I);
      else if (is(I, tok::identifier)
                   ? !is(I + 1, tok::coloncolon)
                   : isTypeKeyword(I) && !isTypeKeyword(I + 1))
        Read.Words.insert(Read.Words.begin(), &Tokens[I]);
    }
  }

  bool isTypeKeyword(size_t I) const {
    return is(I, tok::kw_void, tok::kw_auto, tok::kw_bool, tok::kw_char,
              tok::kw_short, tok::kw_int, tok::kw_long, tok::kw_signed,
              tok::kw_unsigned, tok::kw_float, tok::kw_double,
              tok::kw_decltype);
  }

  /// Whether the body at \p Brace has a `return` with a value.
  bool returnsValue(size_t Brace) const {
    for (size_t I = Brace, End = closing(Brace); I < End; ++I)
      if (is(I, tok::kw_return) && !is(I + 1, tok::semi))
        return true;
    return false;
  }

  /// A body whose head the parser did not understand is host code only if the
  /// head has no room for a macro: `void f(Unknown)`, or `Unknown f()` with a
  /// value to return, which no kernel has.
  void inspectBody(size_t Brace) {
    const size_t Begin = startOfHead(Brace);
    // The last list that is no attribute, before any initializers or `->`.
    std::optional<size_t> Parameters;
    Signature Read;
    for (size_t I = Begin; I < Brace; ++I) {
      if (is(I, tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_switch,
             tok::kw_catch))
        return;
      if (Parameters && is(I, tok::colon, tok::arrow))
        break;
      if (!is(I, tok::l_paren))
        continue;
      if (is(I - 1, tok::identifier, tok::r_paren, tok::greater,
             tok::r_square)) {
        Read.HasMacroCall = Parameters && !is(I - 1, tok::r_square);
        Parameters = I;
      }
      I = closing(I);
    }
    // Braces after a name hold initializers, or the members of a class.
    if (!Parameters ||
        (is(Brace - 1, tok::identifier) &&
         !is(closing(*Parameters) + 1, tok::arrow) &&
         !is_contained({"override", "final"}, nameAt(Brace - 1))))
      return;
    if (Tree.Blocks.contains(Tokens[Brace].getLocation()) &&
        !fails(Begin, *Parameters + Read.HasMacroCall))
      return;
    readWords(Begin, *Parameters, Read);
    if (Read.Words.empty() ||
        (Read.Words.size() == 2 && !Read.HasMacroCall &&
         (Read.Words[0]->isNot(tok::identifier) || returnsValue(Brace))))
      return;
    Hidden.Functions.insert(
        Read.Words.back()->getIdentifierInfo()->getName().str());
  }

  /// A kernel that nothing declares was in the header.
  void inspectLaunched(size_t Name) {
    if (is(Name, tok::identifier) &&
        !Tree.Declared.contains(Tokens[Name].getIdentifierInfo()))
      Hidden.Functions.insert(nameAt(Name).str());
  }

  void inspectName(size_t I, bool InNamespace) {
    const StringRef Name = nameAt(I);
    if (is_contained({"threadIdx", "blockIdx"}, Name) &&
        is(I + 1, tok::period) && !is(I - 1, tok::period, tok::arrow) &&
        !HasStray && !isInDeviceFunction(Tokens[I].getLocation())) {
      HasStray = true;
      Hidden.Doubts.push_back(
          {Tokens[I].getLocation(),
           ("'" + Name + "' is in no function that is marked as device code")
               .str()});
    }
    if (!is(I + 1, tok::l_paren))
      return;
    if ((Name.starts_with("cudaLaunch") || Name.starts_with("hipLaunch")) &&
        Name.contains("Kernel")) {
      // The kernel is the first argument, or follows the configuration.
      for (size_t At = I + 2, End = closing(I + 1), Skipped = 0; At < End; ++At)
        if (is(At, tok::comma) && Skipped++ == Name.contains("KernelEx"))
          return inspectLaunched(is(At - 1, tok::greater) ? opening(At - 1) - 1
                                                          : At - 1);
    } else if (InNamespace &&
               (!I || is(I - 1, tok::semi, tok::l_brace, tok::r_brace)) &&
               fails(I, closing(I + 1))) {
      // Only a macro can start a declaration so: `DEFINE_KERNELS(float);`.
      Hidden.Functions.insert(Name.str());
    }
  }

  bool holdsDeviceCode(SourceRange Skipped) const {
    auto [File, Begin] = SM.getDecomposedLoc(Skipped.getBegin());
    return hasCudaTokens(SM.getBufferData(File), Begin,
                         SM.getFileOffset(Skipped.getEnd())) ||
           isInDeviceFunction(Skipped.getBegin());
  }

  void inspectConditions() {
    for (const auto &[Skipped, Macro] : Log.Undecided) {
      auto MayDefine = [&, &Macro = Macro](StringRef Header) {
        return StringRef(Macro).starts_with_insensitive(
            libraryPrefix(Header).value_or(""));
      };
      if (SM.isBeforeInTranslationUnit(Log.MissingHeaders.front().Loc,
                                       Skipped.getBegin()) &&
          any_of(Log.MissingNames, MayDefine) && holdsDeviceCode(Skipped)) {
        Hidden.Doubts.push_back(
            {Skipped.getBegin(), "this device code depends on '" + Macro +
                                     "', which a missing header may define"});
        return;
      }
    }
  }

  const ParseLog &Log;
  const DeviceCode &Code;
  const SourceManager &SM;
  const ArrayRef<Token> Tokens;
  Parsed Tree;
  DenseSet<SourceLocation> Failures;
  /// Whether a thread's index has been found outside device code.
  bool HasStray = false;
  HiddenCode Hidden;
};

} // namespace

HiddenCode findHiddenCode(const ParseLog &Log, const DeviceCode &Code,
                          ASTContext &Ctx) {
  return Log.MissingNames.empty() ? HiddenCode()
                                  : Finder(Log, Code, Ctx).find();
}

} // namespace warplint
