#include "reference/add.h"

#include "testers/operators/binary.h"

namespace lanefuzz::operators {

Operator Add() { return Binary("add", reference::kAdd); }

}  // namespace lanefuzz::operators
