// Sentences that several checks share.
#ifndef WARPLINT_WORDING_H
#define WARPLINT_WORDING_H

#include "Session.h"

namespace warplint {

struct SyncFault;

/// The words for what keeps threads away from a barrier or a warp primitive.
void explainSplit(const SyncFault &Fault, Finding &Found);

/// The end of an idiom's message: what to use, and what that gains.
std::string recommend(const Remedy &Better, const Finding &Found);

/// An example of a warp whose lanes take \p Count arms, as their data has it.
LanePicture armsPicture(size_t Count);

/// Such as "saves 2 instructions"; empty for less than one.
std::string savesInstructions(double Count);

} // namespace warplint

#endif // WARPLINT_WORDING_H
