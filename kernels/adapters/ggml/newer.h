// Functions that ggml gained after June 2025. Each is null in a build that lacks it.
#pragma once

#include <ggml.h>

// NOLINTBEGIN(readability-redundant-declaration, readability-named-parameter)
extern "C" {
[[gnu::weak]] const char* ggml_version();
[[gnu::weak]] auto ggml_set_abort_callback(void (*)(const char*)) -> void (*)(const char*);
[[gnu::weak]] ggml_tensor* ggml_conv_2d_direct(ggml_context*, ggml_tensor*, ggml_tensor*, int, int,
                                               int, int, int, int);
}
// NOLINTEND(readability-redundant-declaration, readability-named-parameter)
