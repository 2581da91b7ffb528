// The value of one field, as text.
#pragma once

#include <string>
#include <string_view>

#include "testers/case/field.h"

namespace lanefuzz {

// The shortest text that reads back as the same whole number or float.
std::string FormatNumber(double value);
// Throws BadInput. A number that is not whole is rounded to a float.
double ParseNumber(std::string_view text);

// One slot: a number, one of the field's choices, or its keyword.
std::string FormatSlot(const Field& field, int slot, double value);
double ParseSlot(const Field& field, int slot, std::string_view text);

// `elements` is the size of the tensor that a kElements field spells out.
std::string FormatValue(const Field& field, const Settings& setup, int64_t elements = 0);
// Throws BadInput, which says what was expected.
void ParseValue(const Field& field, std::string_view text, Settings& setup);

// What ParseValue takes, such as "HxW".
std::string SyntaxOf(const Field& field);

}  // namespace lanefuzz
