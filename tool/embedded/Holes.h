// Guesses what stands in the holes of a source.
#ifndef WARPLINT_TOOL_EMBEDDED_HOLES_H
#define WARPLINT_TOOL_EMBEDDED_HOLES_H

#include "embedded/Source.h"

namespace warplint {

/// Gives each hole a text that suits its place: a type, a name, a number or
/// nothing. Adds to the source's guesses what that assumes.
void fillHoles(EmbeddedSource &Source);

} // namespace warplint

#endif // WARPLINT_TOOL_EMBEDDED_HOLES_H
