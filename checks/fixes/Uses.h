// Everything that names a variable or a function.
#ifndef WARPLINT_FIXES_USES_H
#define WARPLINT_FIXES_USES_H

#include "fixes/ConditionalText.h"
#include "fixes/FunctionText.h"
#include <map>

namespace warplint {

struct NameUse {
  const clang::DeclRefExpr *Name;
  const clang::FunctionDecl *In;
};

/// What the statements around a use do with the object that it names.
enum class ElementUse : uint8_t {
  Read,
  /// The left side of an assignment, or of `++` or the like.
  Assigned,
  /// Handed to an atomic, a class's operator or the library.
  Changed,
  /// It is used whole, by row, cast or measured, or an address is kept.
  Other
};

/// Reads each function and each file once, however many fixes ask.
class UseIndex {
public:
  UseIndex(const clang::ASTContext &Ctx, const DeviceCode &Code,
           const ConditionalText &Arms)
      : Ctx(Ctx), Code(Code), Arms(Arms) {}

  /// In sizeof and in lambdas too. A template's are those of all instances.
  llvm::ArrayRef<NameUse> of(const clang::ValueDecl *D);
  /// Whether the text has its name where the tree has no use, as in a type, in
  /// a macro or under an #if.
  bool hasUnseenUses(const clang::ValueDecl *D);
  ElementUse kindOf(const NameUse &Use);
  const FunctionText &textOf(const clang::FunctionDecl *F);
  /// The code in the file of \p Loc that comes before it.
  llvm::ArrayRef<Lexeme> lexemesBefore(clang::SourceLocation Loc);
  /// Whether some text asks for the address space of constant memory.
  bool namesConstantSpace();
  /// Whether \p Variable shares its specifiers with another one.
  bool isDeclaredWithOthers(const clang::VarDecl *Variable);

private:
  struct FileWords {
    Lexemes Code;
    /// The offsets of each word: in the code, and in the bodies of macros.
    llvm::StringMap<std::vector<unsigned>> InCode, InMacros;
  };
  void scan(const clang::FunctionDecl *F, bool TakesLocals);
  void readFiles();

  const clang::ASTContext &Ctx;
  const DeviceCode &Code;
  const ConditionalText &Arms;
  std::map<const clang::Decl *, std::vector<NameUse>> Uses;
  /// Null stands for what lies outside functions.
  llvm::DenseSet<const clang::FunctionDecl *> Scanned;
  std::map<const clang::FunctionDecl *, FunctionText> Texts;
  std::map<const clang::FileEntry *, FileWords> Files;
  bool NamesConstantSpace = false;
  /// How many variables of a context begin at each place.
  llvm::DenseMap<const clang::DeclContext *,
                 llvm::DenseMap<clang::SourceLocation, unsigned>>
      Starts;
};

/// Whether nvcc takes \p E for a constant too.
bool isPlainConstant(const clang::Expr *E, const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_FIXES_USES_H
