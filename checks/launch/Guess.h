// A part of a source that its program supplies at run time, and that was
// guessed.
#ifndef WARPLINT_LAUNCH_GUESS_H
#define WARPLINT_LAUNCH_GUESS_H

#include <string>

namespace warplint {

struct Guess {
  /// Such as "'tile' is 32".
  std::string Condition;
  /// A macro that a flag defines, or else a place in the main file.
  std::string Macro;
  unsigned Offset = 0;
  bool IsNumber = true;
};

} // namespace warplint

#endif // WARPLINT_LAUNCH_GUESS_H
