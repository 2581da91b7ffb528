#include "tools/campaign/stock.h"

#include "fuzz/sweep.h"

namespace lanefuzz {
namespace {

// An engine that has seen the whole corpus keeps only what adds a feature, and features are finite.
// One that has not would keep the same features again and again, so it adds only to a small corpus.
constexpr size_t kSmallCorpus = 2000;

}  // namespace

Stock::Stock(const Operator& op, CorpusFolder folder) : folder_(std::move(folder)) {
  for (const std::string& input : ReadCorpus(folder_.path().parent_path(), op))
    inputs_.insert(Normalized(input));
}

void Stock::PlanSweep(const Kernel& kernel) {
  std::set<std::string> sweep;
  AddSweep(kernel, sweep);
  for (const std::string& input : sweep) sweeps_[kernel.variant].insert(Normalized(input));
}

void Stock::Add(const std::string& input) {
  if (inputs_.insert(Normalized(input)).second) folder_.Add(input);
}

void Stock::Open(const std::string& variant, Random& random, Openings& openings) {
  const auto add = [&](const std::string& input) {
    if (openings.count < Openings::kCapacity && !withheld_.contains(input))
      openings.inputs[openings.count++].Assign(input);
  };
  for (const std::string& input : std::exchange(sweeps_[variant], {})) add(input);
  openings.required = openings.count;
  std::vector<const std::string*> order;
  for (const std::string& input : inputs_) {
    order.push_back(&input);
    std::swap(order.back(), random.Among(order));
  }
  for (const std::string* input : order) add(*input);
}

void Stock::Close(const std::string& variant, const Openings& openings,
                  const std::vector<std::string>& kept) {
  // The last that was taken has not been through every kernel.
  for (size_t i = std::max<size_t>(openings.next, 1) - 1; i < openings.required; ++i)
    sweeps_[variant].emplace(openings.inputs[i].view());
  const bool saw_all = !openings.cut && openings.count < Openings::kCapacity;
  if (!saw_all && inputs_.size() >= kSmallCorpus) return;
  for (const std::string& input : kept) Add(input);
}

}  // namespace lanefuzz
