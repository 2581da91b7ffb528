// Where the other parts of lanefuzz are.
#pragma once

#include <filesystem>
#include <string>

namespace lanefuzz {

// A program or plug-in, by its path in Bazel's output. Throws std::runtime_error if it is missing.
std::filesystem::path BuiltFile(const std::string& path);

// The folder of seeds, known bugs and regression tests.
std::filesystem::path CorpusRoot();

// How the user called us, for commands that we suggest.
std::string ProgramName();

}  // namespace lanefuzz
