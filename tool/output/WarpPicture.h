// Draws the lanes of a warp against the sectors, banks or arms that they take.
#ifndef WARPLINT_TOOL_OUTPUT_WARPPICTURE_H
#define WARPLINT_TOOL_OUTPUT_WARPPICTURE_H

#include "report/Report.h"

namespace warplint {

/// An HTML figure with inline SVG; nothing if \p Warp has no cells.
void writePicture(llvm::raw_ostream &Out, const Lanes &Warp);

} // namespace warplint

#endif // WARPLINT_TOOL_OUTPUT_WARPPICTURE_H
