#include "fuzz/target/features.h"

#include "testers/check/verdict.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz {
namespace {

struct Trait {
  const char* name;
  const char* predicate;
};

// The triggers of the faults that kernels really have. An operator gets those whose terms it has.
constexpr Trait kTraits[] = {
    {"several images", "batch >= 2"},
    {"input of one pixel", "max(input) == 1"},
    {"very long axis", "max(input) >= 257"},
    {"over 256 channels", "input.c >= 257"},
    {"over 4096 channels", "input.c >= 4097"},
    {"groups", "groups >= 2"},
    {"depth multiplier", "depth_multiplier >= 2"},
    {"1x1", "kernel == 1x1"},
    {"3x3", "kernel == 3x3 and stride == 1x1"},
    {"3x3 stride 2", "kernel == 3x3 and stride == 2x2"},
    {"5x5", "kernel == 5x5"},
    {"window over 25", "window >= 26"},
    {"stride", "max(stride) >= 2"},
    {"stride > kernel", "stride_exceeds_kernel == 1"},
    {"dilation", "max(dilation) >= 2"},
    {"padding", "max(padding) >= 1"},
    {"same padding", "padding.same == 1"},
    {"pad >= kernel", "padding_covers_window == 1"},
    {"kernel > input", "window_exceeds_input == 1"},
    {"adjustment", "max(adjustment) >= 1"},
    {"padding counted", "count_padding == true"},
    {"row range", "row_range.end >= 1"},
    {"no bias", "bias == false"},
    {"transposed weights", "transposed_weights == true"},
    {"in place", "in_place != no"},
    {"border", "max(border) >= 1"},
    {"input gaps", "input_stride != dense"},
    {"output gaps", "output_stride != dense"},
    {"batch gaps", "batch >= 2 and input_batch_stride != dense"},
    {"own input zero point", "input_zero_point != auto"},
    {"own output scale", "output_scale != auto"},
    {"threads", "threads >= 2"},
    {"run twice", "runs >= 2"},
    {"set-up grows", "growth == 1"},
    {"set-up shrinks", "growth == -1"},
    {"set-up of same size", "setup >= 2 and growth == 0"},
    {"third set-up", "setup >= 3"},
    {"reused buffers", "setup >= 2 and buffers == reused"},
    {"exact data", "data == exact"},
    {"sparse data", "data == sparse"},
    {"negative data", "data == negative"},
    {"extreme data", "data == extremes"},
    {"wide data", "data == wide"},
    {"tiny data", "data == tiny"},
    {"special values", "data == special"},
};
static_assert(std::size(kObservationNames) + std::size(kTraits) <= 64);

}  // namespace

FeatureTable::FeatureTable(const Operator& op)
    : names_(std::begin(kObservationNames), std::end(kObservationNames)) {
  for (const auto& [name, text] : kTraits) {
    try {
      predicates_.push_back(ParsePredicate(op, text));
      names_.emplace_back(name);
    } catch (const BadInput&) {  // the operator lacks a term
    }
  }
}

uint64_t FeatureTable::Of(const Facts& facts) const {
  uint64_t bits = 0;
  for (size_t i = 0; i < predicates_.size(); ++i)
    bits |= uint64_t{Holds(predicates_[i], facts)} << i;
  return bits << std::size(kObservationNames);
}

}  // namespace lanefuzz
