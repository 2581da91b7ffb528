// Which elements of an output are wrong, as a grid. Both are empty unless the verdict says.
#pragma once

#include <string>

#include "fuzz/report/markup.h"
#include "testers/check/failure.h"

namespace lanefuzz {

Markup OutputPicture(const Failure& failure);
std::string TextPicture(const Failure& failure);

}  // namespace lanefuzz
