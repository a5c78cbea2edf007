// Comparisons and logical operators on abstract values.
#ifndef WARPLINT_DOMAIN_CONDITIONS_H
#define WARPLINT_DOMAIN_CONDITIONS_H

#include "domain/Value.h"

namespace warplint {

Value compare(clang::BinaryOperatorKind Op, const Value &A, const Value &B,
              IntType Type);
Value toBool(const Value &V);
Value logicalNot(const Value &V);
/// Of two conditions.
Value logical(bool IsAnd, const Value &A, const Value &B);

/// Those of \p Lanes that pass \p Condition.
ActiveLanes passing(const ActiveLanes &Lanes, const Value &Condition);

/// Whether each of \p Among that meets \p Premise meets \p Conclusion. It goes
/// by recipes, so this is no promise.
bool implies(const Value &Premise, const Value &Conclusion,
             const ThreadSet &Among);

} // namespace warplint

#endif // WARPLINT_DOMAIN_CONDITIONS_H
