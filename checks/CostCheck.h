// The base of the checks that speak only about costly code.
#ifndef WARPLINT_COSTCHECK_H
#define WARPLINT_COSTCHECK_H

#include "WarpCheck.h"

namespace warplint {

template <unsigned DefaultThreshold> class CostCheck : public WarpCheck {
public:
  using WarpCheck::WarpCheck;

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override {
    WarpCheck::storeOptions(Map);
    Options.store(Map, "CostThreshold", CostThreshold);
  }

protected:
  const unsigned CostThreshold = Options.get("CostThreshold", DefaultThreshold);
};

} // namespace warplint

#endif // WARPLINT_COSTCHECK_H
