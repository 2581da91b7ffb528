// The quantities that conditions speak of: the slots of fields, and some that follow from them.
#pragma once

#include <string>
#include <vector>

#include "testers/case/case.h"

namespace lanefuzz {

struct Term {
  std::string name;
  double (*read)(const Term&, const Facts&);
  // The field and slot that it is, or that moves it most directly. Null for `setup`.
  const Field* field = nullptr;
  int slot = 0;
  bool is_slot = false;
  bool is_count = false;  // it makes sense to take its residue
};

// An operator has it if one of its extents may be 0.
inline constexpr std::string_view kEmptyTerm = "empty";

// A term that an operator adds to those of its fields.
struct DerivedTerm {
  std::string_view name;
  decltype(Term::read) read;
  std::vector<std::string_view> movers;  // the first of these fields that the operator has moves it
  int slot = 0;                          // of that field, if it is a size
  bool is_count = false;
  bool is_general = false;  // a condition on it says more than one on a single slot
};

// General terms come first, so that of two that explain a failure equally the wider is chosen.
std::vector<Term> MakeTerms(const Operator& op);

// Throws BadInput if there is none.
const Term& FindTerm(const Operator& op, std::string_view name);

}  // namespace lanefuzz
