// What we ask of the sanitizers' runtime, in programs that have one.
#pragma once

#include <string>

namespace lanefuzz {

// Symbols take a tenth of a second, which a search or a shrink cannot afford for each failure.
void SetSymbolizing(bool on);
bool IsSymbolizing();

// The sanitizers wait for ever on their symbolizer if a module's path has a quote or a line end.
// This is a path to the same file whose folder has neither, for as long as the process lives.
std::string SymbolizablePath(const std::string& path);

// "in Function file.cc:12"; empty unless symbolizing.
std::string Locate(const void* instruction);

}  // namespace lanefuzz
