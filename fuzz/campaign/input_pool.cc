#include "fuzz/campaign/input_pool.h"

#include "fuzz/target/sweep.h"
#include "fuzz/target/vicinity.h"

namespace lanefuzz {
namespace {

// An engine that has seen the whole corpus keeps only what adds a feature, and features are finite.
// One that has not would keep the same features again and again, so it adds only to a small corpus.
constexpr size_t kSmallCorpus = 2000;

// The last that was taken has not been through every kernel.
size_t CountRun(const FirstInputs& first_inputs) {
  return std::max<size_t>(first_inputs.next, 1) - 1;
}

}  // namespace

InputPool::InputPool(const Operator& op, CorpusFolder folder) : folder_(std::move(folder)) {
  for (const std::string& input : ReadCorpus(folder_.path().parent_path(), op))
    inputs_.insert(Normalized(input));
}

void InputPool::PlanSweep(const Kernel& kernel, std::string_view centres) {
  std::set<std::string> sweep = Vicinity::Openings(centres);
  if (centres.empty()) AddSweep(kernel, sweep);
  for (const std::string& input : sweep) variants_[kernel.variant].sweep.insert(Normalized(input));
}

bool InputPool::Add(const std::string& input) {
  if (!inputs_.insert(Normalized(input)).second) return false;
  folder_.Add(input);
  return true;
}

void InputPool::OpenWith(Variant& variant, const std::unordered_set<uint64_t>& left_out,
                         Random& random, FirstInputs& first_inputs) const {
  const auto add = [&](const std::string& input) {
    if (first_inputs.count < FirstInputs::kCapacity && !withheld_.contains(input))
      first_inputs.inputs[first_inputs.count++].Assign(input);
  };
  for (const std::string& input : std::exchange(variant.sweep, {})) add(input);
  first_inputs.required = first_inputs.count;
  std::vector<const std::string*> order;
  for (const std::string& input : inputs_) {
    if (!left_out.empty() && left_out.contains(Hash(input))) continue;
    order.push_back(&input);
    std::swap(order.back(), random.Among(order));
  }
  for (const std::string* input : order) add(*input);
}

void InputPool::TakeSweepBack(const FirstInputs& first_inputs, Variant& variant) {
  for (size_t i = CountRun(first_inputs); i < first_inputs.required; ++i)
    variant.sweep.emplace(first_inputs.inputs[i].view());
}

void InputPool::Open(const std::string& variant, Random& random, FirstInputs& first_inputs) {
  OpenWith(variants_[variant], {}, random, first_inputs);
}

void InputPool::Close(const std::string& variant, const FirstInputs& first_inputs,
                      const std::vector<std::string>& kept) {
  Variant& own = variants_[variant];
  TakeSweepBack(first_inputs, own);
  const bool saw_all = !first_inputs.cut && first_inputs.count < FirstInputs::kCapacity;
  if (!saw_all && inputs_.size() >= kSmallCorpus) return;
  // Our own engine cannot see the edge that one of these was kept for.
  for (const std::string& input : kept) {
    if (Add(input) && saw_all) own.parents.push_back(input);
  }
}

void InputPool::Resume(const std::string& variant, Random& random, FirstInputs& first_inputs,
                       Population& population) {
  Variant& own = variants_[variant];
  OpenWith(own, own.tried, random, first_inputs);
  population.features = own.features;
  for (const std::string& parent : own.parents) population.Add(parent);
  population.inherited = population.count;
}

void InputPool::Suspend(const std::string& variant, const FirstInputs& first_inputs,
                        const Population& population) {
  Variant& own = variants_[variant];
  TakeSweepBack(first_inputs, own);
  for (size_t i = 0; i < CountRun(first_inputs); ++i)
    own.tried.insert(Hash(first_inputs.inputs[i].view()));
  own.features |= population.features;
  for (size_t i = population.inherited; i < population.count; ++i) {
    const std::string& parent = own.parents.emplace_back(population.parents[i].view());
    own.tried.insert(Hash(parent));
    Add(parent);
  }
}

}  // namespace lanefuzz
