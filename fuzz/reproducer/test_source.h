// Writes regression tests as C++ source.
#pragma once

#include <string>
#include <vector>

#include "testers/case/case.h"

namespace lanefuzz {

struct Regression {
  Case c;
  std::vector<std::string> kernels;  // a test for each
  std::string symptom;               // for a comment
  bool known_bug = false;
};

std::string TestSource(const Regression& regression);

}  // namespace lanefuzz
