// Which library functions depend on nothing but what they are given. One that
// the rules and lists here do not cover may do anything.
#ifndef WARPLINT_MODEL_PURITY_H
#define WARPLINT_MODEL_PURITY_H

#include "clang/AST/DeclCXX.h"

namespace warplint {

/// The name of the outermost namespace around \p D, but for one that a build
/// has wrapped around Thrust or CUB.
llvm::StringRef libraryOf(const clang::Decl *D);
/// Whether \p D belongs to the CUDA toolkit or to the standard library.
bool isStandard(const clang::Decl *D);

/// Whether the library's \p F reads only its arguments and what they point to,
/// writes only through them, keeps no address, and runs none of the user's
/// code.
bool isPure(const clang::FunctionDecl *F);
/// Whether \p F only hands out a part of an array, a pair or the like.
bool isAccessor(const clang::FunctionDecl *F);

/// Calls \p Visit on each of the user's classes in the template arguments of
/// \p D, a function or a class, and of what it is a part of.
void forEachUserClass(
    const clang::Decl *D,
    llvm::function_ref<void(const clang::CXXRecordDecl *)> Visit);
bool mentionsUserClass(const clang::Decl *D);
/// The same, or one of the user's functions or templates.
bool mentionsUserCode(const clang::Decl *D);
/// Whether \p Class is a lambda or one of the user's function objects.
bool isFunctionObject(const clang::CXXRecordDecl *Class);

} // namespace warplint

#endif // WARPLINT_MODEL_PURITY_H
