// The base of the checks that speak only about costly code.
#ifndef WARPLINT_COSTCHECK_H
#define WARPLINT_COSTCHECK_H

#include "WarpCheck.h"

namespace warplint {

template <unsigned DefaultThreshold, typename Base = WarpCheck>
class CostCheck : public Base {
public:
  using Base::Base;

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override {
    Base::storeOptions(Map);
    this->Options.store(Map, "CostThreshold", CostThreshold);
  }

protected:
  const unsigned CostThreshold =
      this->Options.get("CostThreshold", DefaultThreshold);
};

} // namespace warplint

#endif // WARPLINT_COSTCHECK_H
