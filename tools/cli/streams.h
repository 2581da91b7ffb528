// The program's standard output and error.
#pragma once

#include <fmt/core.h>

#include <cstdio>

#include "testers/text/printable.h"

namespace lanefuzz {

// Plug-ins and files supply much of the text, so none of it may act on a terminal. A reader that
// has gone is no reason to stop work: `main` looks at the stream's error once all is done.
template <typename... Args>
void PrintTo(std::FILE* stream, fmt::format_string<Args...> format, Args&&... args) {
  std::fputs(Printable(fmt::format(format, std::forward<Args>(args)...)).c_str(), stream);
}

// A stream that we were started without would lend its number to the next file, which would then
// be printed in. This holds the number, with a file that takes no output.
void ReserveClosedStreams();

}  // namespace lanefuzz
