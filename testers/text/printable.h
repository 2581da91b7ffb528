#pragma once

#include <string>
#include <string_view>

namespace lanefuzz {

// Valid UTF-8 in which nothing is invisible or acts on a terminal: each byte of a control or of a
// broken sequence becomes \xNN. Tabs and line ends stay.
std::string Printable(std::string_view text);

}  // namespace lanefuzz
