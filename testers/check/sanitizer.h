// What we ask of the sanitizers' runtime, in programs that have one.
#pragma once

#include <string>

namespace lanefuzz {

// Symbols take a tenth of a second, which a search or a shrink cannot afford for each failure.
void SetSymbolizing(bool on);
bool IsSymbolizing();

// "in Function file.cc:12"; empty unless symbolizing.
std::string Locate(void* instruction);

}  // namespace lanefuzz
