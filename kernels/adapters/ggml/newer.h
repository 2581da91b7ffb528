// Functions that ggml gained after June 2025. Each is null in a build that lacks it.
#pragma once

#include <ggml.h>

// NOLINTBEGIN(readability-redundant-declaration, readability-named-parameter)
extern "C" {
[[gnu::weak]] const char* ggml_version();
[[gnu::weak]] auto ggml_set_abort_callback(void (*)(const char*)) -> void (*)(const char*);
[[gnu::weak]] ggml_tensor* ggml_conv_2d_direct(ggml_context*, ggml_tensor*, ggml_tensor*, int, int,
                                               int, int, int, int);
[[gnu::weak]] ggml_tensor* ggml_soft_max_ext_inplace(ggml_context*, ggml_tensor*, ggml_tensor*,
                                                     float, float);
[[gnu::weak]] void ggml_soft_max_add_sinks(ggml_tensor*, ggml_tensor*);
[[gnu::weak]] void ggml_flash_attn_ext_add_sinks(ggml_tensor*, ggml_tensor*);
[[gnu::weak]] ggml_tensor* ggml_rope_set_offset(ggml_tensor*, int);
[[gnu::weak]] bool ggml_prec_set_acc(ggml_tensor*, ggml_prec);
}
// NOLINTEND(readability-redundant-declaration, readability-named-parameter)
