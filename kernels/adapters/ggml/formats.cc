#include "kernels/adapters/ggml/formats.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <utility>

namespace lanefuzz::ggml {
namespace {

constexpr WeightFormat kOwnFormats[] = {
    {"f32", LF_INPUT_EXACT, 0}, {"f16", LF_INPUT_F16, 0}, {"bf16", LF_INPUT_BF16, 0},
    {"q4_0", LF_INPUT_Q8_0},    {"q4_1", LF_INPUT_Q8_1},  {"q5_0", LF_INPUT_Q8_0},
    {"q5_1", LF_INPUT_Q8_1},    {"q8_0", LF_INPUT_Q8_0},  {"iq4_nl", LF_INPUT_Q8_0},
    {"mxfp4", LF_INPUT_Q8_0},   {"q2_k", LF_INPUT_Q8_K},  {"q3_k", LF_INPUT_Q8_K},
    {"q4_k", LF_INPUT_Q8_K},    {"q5_k", LF_INPUT_Q8_K},  {"q6_k", LF_INPUT_Q8_K},
};

// What a kernel may add apart from an element's code.
enum class Offset {
  kNone,
  kScale,   // an element is (code - 1) * scale
  kEighth,  // an element is (code +- 1/8) * some scale, and a code is -1, 0 or 1
};

struct LentFormat {
  WeightFormat format;
  int scale_at = 0;  // of its f16, in src/ggml-common.h; -1 if it has none
  Offset offset = Offset::kNone;
};

// A stored input names a format by its position, so new ones go at the end.
constexpr LentFormat kLentFormats[] = {
    // Its scale is the top nibbles of four words. With the last word a moderate f16, so is that.
    {{"iq1_m", LF_INPUT_Q8_K}, 54, Offset::kEighth},
    {{"iq1_s", LF_INPUT_Q8_K}, 0, Offset::kEighth},
    {{"iq2_xxs", LF_INPUT_Q8_K}},
    {{"iq2_xs", LF_INPUT_Q8_K}},
    {{"iq2_s", LF_INPUT_Q8_K}},
    {{"iq3_xxs", LF_INPUT_Q8_K}},
    {{"iq3_s", LF_INPUT_Q8_K}},
    {{"iq4_xs", LF_INPUT_Q8_K}},
    {{"tq1_0", LF_INPUT_Q8_K}, 52, Offset::kScale},
    {{"tq2_0", LF_INPUT_Q8_K}, 64, Offset::kScale},
    {{"nvfp4", LF_INPUT_Q8_0, 16}, -1},
    {{"q1_0", LF_INPUT_Q8_0}},
    {{"q2_0", LF_INPUT_Q8_0}, 0, Offset::kScale},
};
constexpr size_t kLongestBlock = 256;

const ggml_type_traits* lent_traits[std::size(kLentFormats)];

void DecodeByLibrary(size_t row, const void* block, double* values, double* magnitudes) {
  const LentFormat& lent = kLentFormats[row];
  const ggml_type_traits& traits = *lent_traits[row];
  float elements[kLongestBlock];
  traits.to_float(block, elements, traits.blck_size);
  double offset = 0;
  if (lent.offset == Offset::kScale) {
    ggml_fp16_t scale = 0;
    std::memcpy(&scale, static_cast<const char*>(block) + lent.scale_at, sizeof scale);
    offset = ggml_fp16_to_fp32(scale);
  }
  const double factor = lent.offset == Offset::kEighth ? (1 + 0.125) / (1 - 0.125) : 1;
  for (int64_t i = 0; i < traits.blck_size; ++i) {
    values[i] = elements[i];
    magnitudes[i] = factor * std::abs(elements[i] + offset) + std::abs(offset);
  }
}

// A decoder takes no context, so each row has a function of its own.
template <size_t kRow>
void Lend() {
  const LentFormat& lent = kLentFormats[kRow];
  const std::optional<Type> type = FindType(lent.format.name);
  if (!type) return;
  const ggml_type_traits& traits = *(lent_traits[kRow] = ggml_get_type_traits(type->value));
  const std::string scales = lent.scale_at < 0 ? "" : "f16@" + std::to_string(lent.scale_at);
  lf_add_format(&recorder::Host(),
                {.name = lent.format.name,
                 .block_elements = static_cast<size_t>(traits.blck_size),
                 .block_bytes = traits.type_size,
                 .scales = scales.c_str(),
                 .decode = [](const void* block, double* values, double* magnitudes) {
                   DecodeByLibrary(kRow, block, values, magnitudes);
                 }});
}

}  // namespace

std::optional<Type> FindType(std::string_view format) {
  std::string name(format == "s32" ? "i32" : format == "s8" ? "i8" : format);
  for (char& c : name) c = static_cast<char>(std::toupper(c));
  for (int i = 0; i < GGML_TYPE_COUNT; ++i) {
    const auto type = static_cast<ggml_type>(i);
    const char* known = ggml_type_name(type);
    if (known != nullptr && strcasecmp(known, name.c_str()) == 0)
      return Type(type, "GGML_TYPE_", name);
  }
  return std::nullopt;
}

std::vector<std::pair<WeightFormat, ggml_type>> WeightFormats() {
  std::vector<std::pair<WeightFormat, ggml_type>> formats;
  const auto add = [&](const WeightFormat& format) {
    if (const std::optional<Type> type = FindType(format.name))
      formats.emplace_back(format, type->value);
  };
  for (const WeightFormat& format : kOwnFormats) add(format);
  for (const LentFormat& lent : kLentFormats) add(lent.format);
  return formats;
}

void LendDecoders() {
  // An older version fills its table of halves in its first ggml_init.
  ggml_free(ggml_init({}));
  []<size_t... kRow>(std::index_sequence<kRow...>) {
    (Lend<kRow>(), ...);
  }(std::make_index_sequence<std::size(kLentFormats)>());
}

void NoteDecoder(const lf_tensor& tensor) {
  const auto is_its = [&](const LentFormat& lent) {
    return std::strcmp(lent.format.name, tensor.format) == 0;
  };
  if (std::ranges::any_of(kLentFormats, is_its))
    recorder::Host().set_implementation(&recorder::Host(), "judged by ggml's own decoder");
}

}  // namespace lanefuzz::ggml
