// Which field each member of Setup holds.
#pragma once

#include <cstddef>
#include <string_view>

#include "testers/case/operator.h"
#include "testers/gtest/setup.h"

namespace lanefuzz {

struct SetupMember {
  std::string_view name;
  size_t offset;
  std::string_view enum_name;  // of a choice that is not false or true
};

// Null if Setup cannot spell the field.
const SetupMember* FindMember(const Operator& op, const Field& field);

// Throws BadInput if a member is set that the operator has no field for.
Settings ToSettings(const Operator& op, const Setup& setup);

}  // namespace lanefuzz
