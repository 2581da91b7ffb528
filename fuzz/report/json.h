// report.json, which is also the state from which a campaign resumes.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/report/report.h"

namespace lanefuzz {

std::string ToJson(const Report& report);

// Throws BadInput.
Report ReportFromJson(std::string_view text);

}  // namespace lanefuzz
