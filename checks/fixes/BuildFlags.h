// What the compile command says about the GPUs and their arithmetic.
#ifndef WARPLINT_FIXES_BUILDFLAGS_H
#define WARPLINT_FIXES_BUILDFLAGS_H

#include "model/Gpu.h"
#include "clang/AST/ASTContext.h"

namespace warplint {

/// Whether a float's quotient or root can be other than correctly rounded.
bool approximatesDivision(const clang::ASTContext &Ctx);
bool approximatesRoots(const clang::ASTContext &Ctx);

/// Whether the command is for a GPU that runs double at half the rate of float.
/// Most run it at a 32nd or a 64th.
bool hasFastDouble(const clang::ASTContext &Ctx);

/// As in the names: 75 for sm_75. Both are 0 if the command does not say.
struct Architectures {
  unsigned Oldest = 0, Parsed = 0;
};
Architectures architecturesOf(const clang::ASTContext &Ctx);

Target targetOf(const clang::ASTContext &Ctx);

/// Whether the compile command gives an architecture.
bool namesGpu(const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_FIXES_BUILDFLAGS_H
