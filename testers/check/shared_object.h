// Looks at a plug-in's file before it is loaded: the wrong instrumentation would end the process,
// or the engine, with no word of what to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "testers/case/bad_input.h"

namespace lanefuzz {

// Throws BadInput unless this process can load the file, whichever engine it was built for.
void RequireLoadable(const std::string& path);

// Throws BadInput if the file has the edge coverage of an engine other than `engine`.
void RequireSuitsEngine(const std::string& path, std::string_view engine);

// Throws BadInput if the file needs ASan's or UBSan's runtime, or AFL++'s.
void RequireUnsanitized(const std::string& path);

struct FunctionSymbol {
  std::string name;
  uint64_t start;
};
// The function that holds an address of the file, if it can be read and has a symbol for that.
std::optional<FunctionSymbol> FunctionAt(const std::string& path, uint64_t address);

// The error for what `dlerror` said.
BadInput LoaderError(std::string_view message);

}  // namespace lanefuzz
