// The text of the user's files that only some builds compile.
#ifndef WARPLINT_FIXES_CONDITIONALTEXT_H
#define WARPLINT_FIXES_CONDITIONALTEXT_H

#include "fixes/Lexeme.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// One parse sees one arm of each #if. The host's pass, another architecture or
/// another -D may see the others, so all arms are read here, as plain tokens.
/// That needs no record of the preprocessor, which a precompiled header lacks.
///
/// Each question is asked for a \c Site, the place of a fix. A group around the
/// site does not count: a build that has the site has the same arm. Nor does
/// `#ifndef X` with `#define X` and no #else, be it a guard or a default.
class ConditionalText {
public:
  explicit ConditionalText(const clang::ASTContext &Ctx);

  /// Whether a build can have \p Site and lack the text at \p Loc.
  bool isOptional(clang::SourceLocation Loc, clang::SourceLocation Site) const;
  /// Whether some arm has a #define or an #undef of \p Name.
  bool redefines(llvm::StringRef Name, clang::SourceLocation Site) const;
  /// Whether `#ifndef Name` lets a flag define the macro first.
  bool hasDefault(llvm::StringRef Name) const {
    return Defaults.contains(Name);
  }
  /// Whether some arm seems to declare \p Name. If \p Within is valid, only its
  /// arms count, and those that define a macro which it uses.
  bool declares(llvm::StringRef Name, clang::SourceLocation Site,
                clang::SourceRange Within = {}) const;
  /// Whether an arm before \p Site in its file has a using-directive.
  bool importsBefore(clang::SourceLocation Site) const;
  /// Whether an arm in \p Within holds only a part of a statement.
  bool splitsStatement(clang::SourceRange Within) const;
  /// Whether an arm holds a part of the statement in which \p Loc follows it.
  bool endsInPartBefore(clang::SourceLocation Loc) const;
  /// Whether some arm holds the byte at \p Offset of \p File.
  bool isInArm(const clang::FileEntry *File, unsigned Offset) const;
  /// Whether a group begins in \p Within.
  bool startsIn(clang::SourceRange Within) const;
  /// Whether builds can differ in any code, and so in what they instantiate.
  bool variesAnyCode(clang::SourceLocation Site) const;

  /// Whether the user's code names a macro that a -D can set; with \p ButSizes,
  /// one that is no integer.
  bool hasFlags(bool ButSizes = false) const {
    return HasOtherFlags || (HasSizeFlags && !ButSizes);
  }
  /// Whether \p Word is one of \p Wanted, or a macro that has one of them in
  /// some build.
  bool mayExpandTo(llvm::StringRef Word,
                   llvm::ArrayRef<llvm::StringRef> Wanted) const;
  /// Whether \p Site is in a header that does not itself include the text at
  /// \p Loc, so that each includer can supply its own.
  bool comesFromIncluder(clang::SourceLocation Loc,
                         clang::SourceLocation Site) const;

  /// Whether only a CUDA compiler can read \p Site: it is under
  /// `#ifdef __CUDACC__` or the like, or its file always uses `threadIdx` or
  /// the like.
  bool needsCudaCompiler(clang::SourceLocation Site) const;
  /// Whether the file of \p Site can itself tell a host compiler what
  /// `__device__` is, by an #include or a #define.
  bool canDefineSpecifiers(clang::SourceLocation Site) const;

private:
  struct Span {
    const clang::FileEntry *File;
    unsigned Begin, End;

    bool holds(const Span &Other) const {
      return File == Other.File && Begin <= Other.Begin && Other.Begin <= End;
    }
  };
  /// From an #if to its #endif.
  struct Group {
    Span Text;
    bool HasCode = false, Imports = false, SplitsStatement = false;
    /// If it splits one, where that statement ends.
    unsigned StatementEnd = 0;
  };
  class Reader;

  Span spanOf(clang::SourceRange Range) const;
  /// Whether \p Loc is in \p Text, or in a file that is included there.
  bool holds(const Span &Text, clang::SourceLocation Loc) const;

  const clang::ASTContext &Ctx;
  std::vector<Group> Groups;
  /// For each name, indices into Groups.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> Defined, Declared;
  /// For each name, the macros that declare it.
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 1>> DeclaringMacros;
  llvm::StringSet<> Defaults;
  /// The words in all definitions of each macro.
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 2>> MacroWords;
  /// By the last name of a file, those of the files that it includes.
  llvm::StringMap<llvm::SmallVector<llvm::StringRef>> Includes;
  /// The macros of the command line, each with whether it is an integer.
  llvm::StringMap<bool> CommandLine;
  bool HasSizeFlags = false, HasOtherFlags = false;
  std::vector<Span> CudaOnly;
  llvm::DenseSet<const clang::FileEntry *> MayDefineSpecifiers;
  /// Set if something other than a group can vary the code.
  bool VariesOtherwise = false;
};

} // namespace warplint

#endif // WARPLINT_FIXES_CONDITIONALTEXT_H
