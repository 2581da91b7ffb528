#include "testers/check/sanitizer.h"

#include <sanitizer/common_interface_defs.h>

#pragma weak __sanitizer_symbolize_pc

namespace lanefuzz {
namespace {
bool symbolizing = false;
}  // namespace

void SetSymbolizing(bool on) { symbolizing = on; }
bool IsSymbolizing() { return symbolizing; }

std::string Locate(void* instruction) {
  if (!symbolizing || &__sanitizer_symbolize_pc == nullptr) return "";
  // The runtime takes the address for a return address, and steps back by one. It lists inlined
  // frames innermost first; intrinsics' headers say less than their caller.
  char frames[2048] = {};
  __sanitizer_symbolize_pc(static_cast<char*>(instruction) + 1, "in %f %L", frames,
                           sizeof frames - 1);
  std::string frame = frames;
  for (const char* at = frames; *at != '\0' && frame.find("intrin.h") != std::string::npos;
       at += frame.size() + 1) {
    frame = at;
  }
  return frame.starts_with("in <null>") ? frame.erase(2, 7) : frame;
}

}  // namespace lanefuzz
