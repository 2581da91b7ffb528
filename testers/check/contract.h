// The members of lf_contract, apart from its strings. Checking, sending, listing and comparing
// contracts all work from this table.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

struct ContractMember {
  enum Kind { kFlag, kChoice, kInteger, kReal };

  std::string_view name;
  Kind kind;
  double (*get)(const lf_contract&);
  void (*set)(lf_contract&, double);
  bool is_numeric;  // the values that an output may take depend on it
  double least, most;
  std::vector<std::string_view> choices;
};

std::span<const ContractMember> ContractMembers();

// Throws BadInput if a member is out of its range.
void RequirePossible(const lf_contract& contract);

// Whether the two allow the same values.
bool HaveSameNumerics(const lf_contract& a, const lf_contract& b);

}  // namespace lanefuzz
