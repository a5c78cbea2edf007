// The base of the checks for minima, maxima and signs.
#ifndef WARPLINT_IDIOMCHECK_H
#define WARPLINT_IDIOMCHECK_H

#include "WarpCheck.h"

namespace warplint {

class IdiomCheck : public WarpCheck {
public:
  using WarpCheck::WarpCheck;

protected:
  /// A finding for an idiom, but for its message; none in unreachable code.
  std::optional<Finding> idiomFinding(const Idiom &Found, const Remedy &Better,
                                      const FunctionText &In);
};

} // namespace warplint

#endif // WARPLINT_IDIOMCHECK_H
