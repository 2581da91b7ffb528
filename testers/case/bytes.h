// Cases as an engine's inputs: five-byte records, each a tag and a little-endian 32-bit code.
// docs/formats.md describes the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "testers/case/operator.h"

namespace lanefuzz {

inline constexpr size_t kRecordBytes = 5;
inline constexpr size_t kMaxInputBytes = 100 * kRecordBytes;  // later bytes are ignored
inline constexpr size_t kMaxFuzzedSetups = 4;
inline constexpr int kLeastScaleExponent = -24;  // a code holds 32 exponents from there

// Takes any bytes. The values are within their fuzz ranges, and still need Fit.
Case Decode(const Operator& op, std::string_view bytes);

// Decode gives the case back if its values are within their fuzz ranges, and one near it if not.
std::string Encode(const Case& c);

// An input that was stored keeps its case, whatever its spare tags and codes. So the fields and
// choices that an operator has gained count only in an input that starts with a marker.
std::string Marked(std::string_view records);

// The input, with a mark before it that gives its case this growth.
std::string Enlarged(std::string_view input, uint32_t growth);

// The value that a code gives one slot. Uniform codes give the distribution that is fuzzed.
double DecodeSlot(const Field& field, int slot, uint32_t code);

// The same for an element that a record overrides.
Element DecodeElement(uint32_t code);

}  // namespace lanefuzz
