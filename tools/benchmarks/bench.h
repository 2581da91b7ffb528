// The benchmarks behind tools/bench. They run in the checkout, print a table, and return the
// figures of their last line.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "testers/case/bad_input.h"
#include "testers/case/random.h"
#include "testers/text/words.h"

namespace lanefuzz::bench {

struct Options {
  std::string only = "*";
  std::optional<size_t> sample;
  uint32_t seed = 1;
  int jobs = 1;
  double seconds = 0;
  std::string arch;  // of faults that need an emulator
  bool chooses = false, fresh = false;

  // The items whose name matches `only`, shuffled if a sample is wanted.
  template <typename Item>
  std::vector<Item> Ordered(std::vector<Item> items) const {
    std::erase_if(items, [&](const Item& item) { return !MatchesGlob(only, item.name); });
    if (items.empty()) throw BadInput("--only {} matches nothing", Quoted(only));
    Random random(seed);
    for (size_t i = 1; sample && i < items.size(); ++i)
      std::swap(items[i], items[random.Below(i + 1)]);
    return items;
  }

  template <typename Item>
  std::vector<Item> Choose(std::vector<Item> items) const {
    items = Ordered(std::move(items));
    items.resize(std::min(items.size(), sample.value_or(items.size())));
    return items;
  }
};

using Figures = std::vector<std::pair<std::string, double>>;

Figures Faults(const Options& options);
Figures Mutants(const Options& options);
Figures Throughput(const Options& options);
Figures Campaign(const Options& options);
Figures Kernels(const Options& options);
Figures Scaling(const Options& options);
Figures Triage(const Options& options);

}  // namespace lanefuzz::bench
