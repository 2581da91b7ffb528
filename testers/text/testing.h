// What the tests of reading text share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "testers/case/bad_input.h"

namespace lanefuzz {

inline void ExpectRefused(const std::function<void()>& read, const std::string& cause) {
  try {
    read();
    ADD_FAILURE() << "accepted, in spite of: " << cause;
  } catch (const BadInput& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos)
        << error.what() << "\nlacks: " << cause;
  }
}

}  // namespace lanefuzz
