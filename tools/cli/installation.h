// Where the other parts of lanefuzz are: around the program itself in a package, and where the
// variables LANEFUZZ_* say in a checkout.
#pragma once

#include <filesystem>
#include <string>

namespace lanefuzz {

bool IsPackaged();

// A program or plug-in, by its label. Throws std::runtime_error if it is missing.
std::filesystem::path BuiltFile(const std::string& label);
bool IsBuilt(const std::string& label);

// The folder of seeds and known bugs, and in a checkout of regression tests.
std::filesystem::path CorpusRoot();

// How the user called us, for commands that we suggest.
std::string ProgramName();

// The commit, the ABI version and the compiler.
std::string Version();

}  // namespace lanefuzz
