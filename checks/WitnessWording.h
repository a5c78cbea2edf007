// The words and notes for what a thread was seen to do.
#ifndef WARPLINT_WITNESSWORDING_H
#define WARPLINT_WITNESSWORDING_H

#include "Finding.h"
#include "search/Witness.h"

namespace warplint {

/// A finding of a bug that stands at \p Side.
Finding bugAt(const Witness &Side, std::string Message);
LanePicture pictureOf(const Witness &First, const Witness &Second);
/// Such as "line 5" or "line 5 of tile.h", as it is seen from \p From.
std::string lineOf(const Witness &Side, const Witness &From);
/// Where a note on \p Side stands: in the body of the user's macro, if it comes
/// from one.
clang::SourceLocation spelledPlaceOf(const Witness &Side);
/// Notes the calls that lead to \p Side.
void showCalls(const Witness &Side, Finding &Result);
/// The same, after the place in its macro if it has one.
void showWay(const Witness &Side, Finding &Result);

} // namespace warplint

#endif // WARPLINT_WITNESSWORDING_H
