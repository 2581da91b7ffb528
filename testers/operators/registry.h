// The operators that this process knows: the built-in ones, and those that plug-ins have declared.
#pragma once

#include <list>
#include <string_view>

#include "testers/case/operator.h"

namespace lanefuzz {

const std::list<Operator>& Operators();

// Throws BadInput, which suggests the nearest name, if there is none.
const Operator& FindOperator(std::string_view name);

// Each takes the place of one that has its name, so a plug-in survives our adding one like its own.
// What refers to the old one stays valid. The operator must be complete.
Operator& Register(Operator op);
void Register(const Format& format);

}  // namespace lanefuzz
