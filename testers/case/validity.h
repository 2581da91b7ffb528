// Which cases are valid, and how large they are.
#pragma once

#include "testers/case/case.h"

namespace lanefuzz {

inline constexpr std::size_t kMaxSetups = 8;

struct CaseSize {
  double elements = 0;  // of all tensors, over all set-ups
  double bytes = 0;     // of their buffers, gaps and borders included
  double work = 0;      // multiply-adds, over all runs
  double memory = 0;    // those of the bytes that are not in a sparse buffer's holes
  double taps = 0;      // of all the windows of one set-up; libraries keep a pointer for each
};

// The largest typed case. A real layer of 112x112x96 is a fourteenth of it in elements.
inline constexpr CaseSize kSizeLimit{
    .elements = 1 << 25, .bytes = 1LL << 35, .work = 1LL << 32, .memory = 1 << 29, .taps = 1 << 26};

// Of a case that meets its operator's rules.
CaseSize Measure(const Case& c);

// Throws BadInput unless the case is valid and within kSizeLimit.
void Validate(const Case& c);

// Makes the case valid, whatever its size. A valid case stays as it is.
void Repair(Case& c);

}  // namespace lanefuzz
