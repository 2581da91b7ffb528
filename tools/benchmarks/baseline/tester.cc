// tester PLUGIN [OP [SECONDS]]: the usual test on a fixed grid of shapes, or on random ones for
// that long. It exits 0 if every kernel passes, 2 if it has no test for any of them, and 3 if it
// cannot load them or one declines a case.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/check/plugin.h"
#include "testers/operators/common.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"
#include "tools/benchmarks/baseline/usual.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace {

// An operator takes the fields that it has. Channels are past every tile, and a multiple of none.
constexpr std::string_view kBase =
    "input=5x7 channels=37 input_channels=7 output_channels=19 kernel=3x3 shape=3x37 shape2=3x37";

// One feature at a time, as a library's test suite has them.
constexpr std::string_view kVariations[] = {
    "",
    "batch=3",
    "kernel=1x1",
    "kernel=2x2",
    "kernel=2x3",
    "kernel=3x2",
    "kernel=5x5",
    "input=9x9 kernel=7x7",
    "stride=2x2",
    "stride=1x2",
    "stride=2x1",
    "stride=3x3",
    "dilation=2x2",
    "dilation=1x2",
    "dilation=2x1",
    "padding=1,1,1,1",
    "padding=1,0,0,0",
    "padding=0,1,0,0",
    "padding=0,0,1,0",
    "padding=0,0,0,1",
    "stride=2x2 padding=1,1,1,1",
    "stride=2x2 padding=same",
    "kernel=5x5 padding=2,2,2,2",
    "padding=1,1,1,1 count_padding=true",
    "stride=2x2 adjustment=1x0",
    "stride=2x2 adjustment=0x1",
    "groups=2",
    "depth_multiplier=3",
    "row_range=1,2",
    "bias=false",
    "transposed_weights=true",
    "input_stride=43",
    "output_stride=43",
    "batch=2 input_batch_stride=1511",
    "batch=2 output_batch_stride=1511",
    "output_min=1",
    "output_max=1",
    "input_zero_point=0 padding=1,1,1,1",
    "input_zero_point=0",
    "input_zero_point=127",
    "input_zero_point=255",
    "input_zero_point=-128",
    "weight_zero_point=0",
    "weight_zero_point=255",
    "output_zero_point=100",
    "threads=2",
    "shape2=1",
    "shape=1",
    "shape2=37",
    "shape2=3x1",
    "shape=2x1x3x1x2x5 shape2=1x2x3x2x1x5",
    "then batch=2",
    "batch=2 then batch=1",
    "then input=7x7",
    "then input=5x9",
    "then input=4x5",
    "then shape=2x9 shape2=9",
};

// The timed loop draws each of these uniformly, all at once.
constexpr std::tuple<std::string_view, int, int> kRanges[] = {
    {"batch", 1, 4},           {"input", 1, 15},           {"channels", 1, 70},
    {"input_channels", 1, 20}, {"output_channels", 1, 40}, {"kernel", 1, 5},
    {"stride", 1, 3},          {"dilation", 1, 2},         {"padding", 0, 2}};

// What naive.h computes.
constexpr std::string_view kOperators[] = {
    "add",      "avg_pool", "conv",   "conv_hwc2chw", "deconv", "depthwise_conv", "fully_connected",
    "max_pool", "mul",      "softmax"};

bool HasUsualTest(std::string_view op) { return std::ranges::count(kOperators, op) > 0; }

bool HasUsualTest(const Kernel& kernel, const Case& c) {
  const auto is_own_format = [&](const Field& field) {
    return field.aspect == Field::kFormat && !field.IsDefault(c.setups[0]);
  };
  return HasUsualTest(c.op->name) && c.type() != Type::bf16 &&
         kernel.declared.domain.find("mask") == std::string::npos &&
         std::ranges::none_of(c.op->fields, is_own_format);
}

// Nothing if the operator lacks a field that the variation is about, or the type one of its values.
std::optional<Case> Vary(const Kernel& kernel, std::string_view variation) {
  std::string line = fmt::format("{} type={}", kernel.op->name, Split(kernel.name(), '-')[0]);
  const std::string first = fmt::format(" {}", variation.substr(0, variation.find("then")));
  for (const std::string_view word : Words(kBase)) {
    const std::string_view field = Split(word, '=')[0];
    if (kernel.op->FindField(field) != nullptr &&
        first.find(fmt::format(" {}=", field)) == std::string::npos)
      line += fmt::format(" {}", word);
  }
  try {
    Case c = ParseCase(fmt::format("{} {}", line, variation));
    kernel.domain.Project(c);
    Validate(c);
    return HasUsualTest(kernel, c) ? std::optional(c) : std::nullopt;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

std::vector<Case> Variations(const Kernel& kernel) {
  std::vector<Case> cases;
  for (const std::string_view variation : kVariations) {
    if (const std::optional<Case> c = Vary(kernel, variation)) cases.push_back(*c);
  }
  return cases;
}

std::vector<Case> Grid(const Kernel& kernel) {
  std::vector<Case> grid = Variations(kernel);
  // Every size up to two tiles and one more, along each tiled axis.
  for (const auto& [term, size] : kernel.tiles) {
    for (const char* variation :
         {"input=3x3", "input=3x3 kernel=2x2", "input=1x1", "shape=1 shape2=1"}) {
      const std::optional<Case> base = Vary(kernel, variation);
      for (int value = 1; base && value <= 2 * size + 3; ++value) {
        Case& c = grid.emplace_back(*base);
        SetSlot(c, 0, *term->field, term->slot, value);
        c.setups[0].Set(fields::kShape2, c.setups[0][fields::kShape]);
        Repair(c);
      }
    }
  }
  return grid;
}

// Libraries differ on what pooling gives there, and the naive reference knows none of their rules.
bool MayHaveEmptyWindow(const Case& c) {
  const auto holds = [&](const char* text) { return Matches(ParsePredicate(*c.op, text), c); };
  return c.op->name.ends_with("_pool") &&
         (holds("padding_covers_window == 1") || holds("dilation.h > input.h") ||
          holds("dilation.w > input.w"));
}

// One of the variations, with its sizes drawn anew.
Case Redrawn(const Kernel& kernel, const Case& variation, Random& random) {
  Case c = variation;
  for (const auto& [name, least, most] : kRanges) {
    const Field* field = kernel.op->FindField(name);
    for (int slot = 0; field != nullptr && slot < field->Slots(); ++slot)
      SetSlot(c, 0, *field, slot, least + random.Below(most - least + 1));
  }
  if (kernel.op->FindField("shape") != nullptr &&
      c.setups[0][fields::kShape] == c.setups[0][fields::kShape2]) {
    SetSlot(c, 0, fields::kShape, fields::kShape.Slots() - 1, 1 + random.Below(100));
    c.setups[0].Set(fields::kShape2, c.setups[0][fields::kShape]);
  }
  c = kernel.Fit(c);
  return MayHaveEmptyWindow(c) ? variation : c;
}

bool Passes(const Kernel& kernel, const Case& c) {
  static uint32_t seed = 0;
  if (RunUsualTest(kernel, LayersOf(c), ++seed).passed) return true;
  fmt::print("{} fails {}\n", kernel.name(), FormatCase(c));
  return false;
}

bool PassGrid(const std::vector<const Kernel*>& kernels) {
  return std::ranges::all_of(kernels, [](const Kernel* kernel) {
    return std::ranges::all_of(Grid(*kernel), [&](const Case& c) { return Passes(*kernel, c); });
  });
}

bool PassLoop(const std::vector<const Kernel*>& kernels, double seconds) {
  const Stopwatch stopwatch;
  std::vector<std::vector<Case>> variations;
  std::ranges::transform(kernels, std::back_inserter(variations),
                         [](const Kernel* k) { return Variations(*k); });
  Random random(1);
  for (size_t i = 0; stopwatch.Seconds() < seconds; i = (i + 1) % kernels.size()) {
    if (!Passes(*kernels[i], Redrawn(*kernels[i], random.Among(variations[i]), random)))
      return false;
  }
  return true;
}

int Test(const std::string& path, std::string_view op, double seconds) {
  const Plugin plugin = LoadPlugin(path, "", op);
  std::vector<const Kernel*> kernels;
  for (const Kernel& kernel : plugin.kernels) {
    if (kernel.runnable() && !Variations(kernel).empty()) kernels.push_back(&kernel);
  }
  if (std::ranges::none_of(plugin.kernels, &Kernel::runnable)) throw BadInput("no kernel can run");
  if (kernels.empty()) return 2;
  return (seconds > 0 ? PassLoop(kernels, seconds) : PassGrid(kernels)) ? 0 : 1;
}

}  // namespace
}  // namespace lanefuzz::bench

extern "C" int __lsan_is_turned_off() { return 1; }

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw lanefuzz::BadInput("usage: tester PLUGIN [OP [SECONDS]]");
    return lanefuzz::bench::Test(argv[1], argc > 2 ? argv[2] : "",
                                 argc > 3 ? std::atof(argv[3]) : 0);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
}
