#pragma once

#include <string>

#include "fuzz/report/report.h"

namespace lanefuzz {

// report.html: one page with no script, which loads nothing.
std::string ToHtml(const Report& report);

}  // namespace lanefuzz
