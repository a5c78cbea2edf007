// The parts of the running compiler that clang-tidy does not hand to a check.
#ifndef WARPLINT_FIXES_COMPILER_H
#define WARPLINT_FIXES_COMPILER_H

#include "clang/AST/ASTContext.h"

namespace clang {
class MacroInfo;
class Sema;
} // namespace clang

namespace warplint {

clang::Sema &semaOf(const clang::ASTContext &Ctx);

/// The definition that the macro \p Name has at \p At; null if it has none.
const clang::MacroInfo *findMacro(llvm::StringRef Name,
                                  clang::SourceLocation At,
                                  const clang::ASTContext &Ctx);

/// The name and the body of each -D.
std::vector<std::pair<llvm::StringRef, llvm::StringRef>>
commandLineMacros(const clang::ASTContext &Ctx);

/// The command precompiles an earlier text of the main file under this name,
/// for the sake of its instantiations.
constexpr llvm::StringLiteral EarlierSourcePath = "/.warplint-earlier.cuh";

/// The files that were read, precompiled or not, and are no system headers. An
/// earlier text is none of them.
std::vector<clang::FileEntryRef> projectFiles(const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_FIXES_COMPILER_H
