#include "fuzz/campaign/input_pool.h"

#include "fuzz/target/sweep.h"
#include "fuzz/target/vicinity.h"

namespace lanefuzz {
namespace {

// An engine that has seen the whole corpus keeps only what adds a feature, and features are finite.
// One that has not would keep the same features again and again, so it adds only to a small corpus.
constexpr size_t kSmallCorpus = 2000;

}  // namespace

InputPool::InputPool(const Operator& op, CorpusFolder folder) : folder_(std::move(folder)) {
  for (const std::string& input : ReadCorpus(folder_.path().parent_path(), op))
    inputs_.insert(Normalized(input));
}

void InputPool::PlanSweep(const Kernel& kernel, std::string_view centres) {
  std::set<std::string> sweep = Vicinity::Openings(centres);
  if (centres.empty()) AddSweep(kernel, sweep);
  for (const std::string& input : sweep) sweeps_[kernel.variant].insert(Normalized(input));
}

void InputPool::Add(const std::string& input) {
  if (inputs_.insert(Normalized(input)).second) folder_.Add(input);
}

void InputPool::Open(const std::string& variant, Random& random, FirstInputs& first_inputs) {
  const auto add = [&](const std::string& input) {
    if (first_inputs.count < FirstInputs::kCapacity && !withheld_.contains(input))
      first_inputs.inputs[first_inputs.count++].Assign(input);
  };
  for (const std::string& input : std::exchange(sweeps_[variant], {})) add(input);
  first_inputs.required = first_inputs.count;
  std::vector<const std::string*> order;
  for (const std::string& input : inputs_) {
    order.push_back(&input);
    std::swap(order.back(), random.Among(order));
  }
  for (const std::string* input : order) add(*input);
}

void InputPool::Close(const std::string& variant, const FirstInputs& first_inputs,
                      const std::vector<std::string>& kept) {
  // The last that was taken has not been through every kernel.
  for (size_t i = std::max<size_t>(first_inputs.next, 1) - 1; i < first_inputs.required; ++i)
    sweeps_[variant].emplace(first_inputs.inputs[i].view());
  const bool saw_all = !first_inputs.cut && first_inputs.count < FirstInputs::kCapacity;
  if (!saw_all && inputs_.size() >= kSmallCorpus) return;
  for (const std::string& input : kept) Add(input);
}

}  // namespace lanefuzz
