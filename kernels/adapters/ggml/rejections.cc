#include "kernels/adapters/ggml/rejections.h"

#include <ggml.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "kernels/adapters/recorder/recorder.h"

namespace lanefuzz::ggml {
namespace {

// The aborts of a computation that mean "there is no code for this whole type or layout". One that
// strikes some shapes of a path that otherwise works is a crash, and must not be listed. Sources
// are under src/ggml-cpu.
constexpr std::string_view kRejections[] = {
    // The default of each switch on a type in ops.cpp; binary-ops.cpp and unary-ops.cpp name them.
    "fatal error",
    "unsupported type",
    // ops.cpp: a copy into blocks must have a contiguous destination.
    "not implemented",
    // Where a function in ops.cpp has code for one type.
    "->type == GGML_TYPE_",
    // Rows must be contiguous. ggml-cpu.c: "we don't support permuted src0 or src1".
    "nb0 == ",
    "nb00 == ",
    "nb10 == ",
    "->nb[0] == ",
    // Where a function in ops.cpp or unary-ops.cpp asks for contiguous rows or tensors.
    "(ggml_is_contiguous",
    // repack.cpp: "Currently only supports 3D tensors".
    "(ne13 == 1)",
};

}  // namespace

void OnAbort(const char* message) {
  // It begins "FILE:LINE: ", which changes with the build.
  std::string_view text = message;
  text.remove_prefix(std::min(text.find(": ") + 2, text.size()));
  text = text.substr(0, text.find('\n'));
  const auto is_said = [&](std::string_view words) { return text.find(words) != text.npos; };
  if (phase == Phase::kBuilding ||
      (phase == Phase::kComputing && std::ranges::any_of(kRejections, is_said)))
    throw Declined{std::string(text)};
  recorder::Abort("ggml", text);
}

}  // namespace lanefuzz::ggml

// Takes the place of the library's, which has had a callback only since July 2025.
extern "C" [[gnu::visibility("default")]] void ggml_abort(const char* file, int line,
                                                          const char* fmt, ...) {
  char message[512];
  const int length = std::snprintf(message, sizeof message / 2, "%.200s:%d: ", file, line);
  va_list arguments;
  va_start(arguments, fmt);
  std::vsnprintf(message + length, sizeof message - length, fmt, arguments);
  va_end(arguments);
  lanefuzz::ggml::OnAbort(message);
}
