#include "reference/mul.h"

#include "testers/operators/binary.h"

namespace lanefuzz::operators {

Operator Mul() { return Binary("mul", reference::kMul); }

}  // namespace lanefuzz::operators
