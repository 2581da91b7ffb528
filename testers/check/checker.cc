#include "testers/check/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "testers/case/fields.h"
#include "testers/case/layout.h"
#include "testers/check/compare.h"
#include "testers/check/plugin.h"
#include "testers/check/poison.h"
#include "testers/check/sentinel.h"

namespace lanefuzz {
namespace {

bool Overwrites(const Setup& setup, Role role) {
  return (role == kInput && setup.in_place == InPlace::input) ||
         (role == kInput2 && setup.in_place == InPlace::input2);
}

// Declining is no excuse for a stray access on the way there.
Verdict Declined(const char* reason) {
  return Arena::Get().Inspect().value_or(Verdict{Kind::kSkip, reason});
}

Verdict WrongPlan(std::string what) {
  return Failed(Kind::kMismatch, {.value = WrongValue::kPlan, .message = std::move(what)});
}

std::optional<Verdict> CheckPlan(const lf_plan& plan, const Shape& shape) {
  const std::span planned(plan.output_shape, std::min<size_t>(plan.output_rank, LF_MAX_RANK));
  const std::span expected(shape.extents.data(), shape.rank);
  if (!planned.empty() &&
      !std::equal(planned.begin(), planned.end(), expected.begin(), expected.end())) {
    return WrongPlan(fmt::format("planned an output of {}, not {}", fmt::join(planned, "x"),
                                 fmt::join(expected, "x")));
  }
  if (plan.alignment > 4096 || (plan.alignment != 0 && !std::has_single_bit(plan.alignment)) ||
      plan.scratch_bytes > size_t{1} << 32) {
    return WrongPlan(fmt::format("planned {} bytes of scratch and an alignment of {}",
                                 plan.scratch_bytes, plan.alignment));
  }
  for (const lf_sides& b : {plan.input_border, plan.output_border}) {
    const auto [least, most] = std::minmax({b.top, b.right, b.bottom, b.left});
    if (least < 0 || most > fields::kBorder.limit) {
      return WrongPlan(fmt::format("planned a border of {}", least < 0 ? least : most));
    }
  }
  return std::nullopt;
}

}  // namespace

Verdict Checker::Check(const Kernel& kernel, const Case& c) {
  Verdict first = Check(kernel, c, Placement::kEnd);
  if (first.kind == Kind::kSkip) return first;
  Verdict second = Check(kernel, c, Placement::kStart);
  return second.failed() && second.kind > first.kind ? second : first;
}

Verdict Checker::Check(const Kernel& kernel, const Case& c, Placement placement) {
  if (std::string reason = kernel.Exclusion(c); !reason.empty())
    return {Kind::kSkip, std::move(reason)};
  kernel_ = &kernel;
  problem_.Prepare(c, kernel.weight_range);
  Arena& arena = Arena::Get();
  arena.Reset(placement);
  scratch_ = nullptr;
  CurrentImplementation().clear();
  for (const Role role : {kInput, kInput2, kWeights, kBias, kOutput}) {
    tensors_[role].Clear();
    Describe(role, 0);
  }
  for (const Role role : {kWeights, kBias}) {
    const Pattern pattern = InputPattern(ElementOf(c.type(), role), false, placement);
    tensors_[role].Place(kRoleNames[role].data(), 1, kernel.declared.contract.weight_slack, pattern,
                         false);
    tensors_[role].Write(Packed(role, 0));
  }

  const lf_kernel& functions = kernel.functions;
  void* state = const_cast<void*>(functions.context);
  if (functions.create != nullptr) {
    const lf_call call = Call(0);
    const char* reason = Watched("create", 0, [&] {
      return CheckedCall(functions.create, functions.context, &call, &state);
    });
    if (reason != nullptr) return TakeBreach().value_or(Declined(reason));
  }
  Verdict verdict = RunSetups(state);
  if (functions.destroy != nullptr) {
    Watched("destroy", verdict.setup, [&] { CheckedCall(functions.destroy, state); });
    if (auto stray = verdict.failed() ? std::nullopt : arena.Inspect()) {
      stray->setup = verdict.setup;
      verdict = *std::move(stray);
    }
  }
  if (auto breach = TakeBreach()) verdict = *std::move(breach);
  verdict.implementation = CurrentImplementation();
  return verdict;
}

void Checker::Describe(Role role, size_t setup, lf_sides least_border) {
  const Geometry& geometry = problem_.stage(setup).geometry;
  if (geometry.shapes[role].rank == 0) {
    if (tensors_[role].view() != nullptr) tensors_[role].Describe({});
    return;
  }
  TensorDescriptor descriptor =
      lanefuzz::Describe(problem_.the_case().setups[setup], geometry, role, least_border);
  tensors_[role].Describe(std::move(descriptor.SetQuantization(problem_.quantization(role))));
}

lf_call Checker::Call(size_t setup) const {
  return {sizeof(lf_call),
          Host(),
          &problem_.stage(setup).operands.params,
          tensors_[kInput].view(),
          tensors_[kInput2].view(),
          tensors_[kWeights].view(),
          tensors_[kBias].view(),
          tensors_[kOutput].view(),
          scratch_ != nullptr ? scratch_->data : nullptr,
          &kernel_->declared.contract};
}

std::span<const std::byte> Checker::Packed(Role role, size_t setup) const {
  return problem_.stage(role == kWeights || role == kBias ? 0 : setup).packed[role];
}

Verdict Checker::RunSetups(void* state) {
  const Case& c = problem_.the_case();
  Verdict all{.weak = true};
  for (size_t setup = 0; setup < c.setups.size(); ++setup) {
    if (setup > 0) {
      for (const Role role : {kInput, kInput2, kOutput}) Describe(role, setup);
    }
    lf_plan plan{.struct_size = sizeof plan};
    const lf_call call = Call(setup);
    const auto make_plan = kernel_->functions.plan;
    const char* reason = make_plan == nullptr ? nullptr : Watched("plan", setup, [&] {
      return CheckedCall(make_plan, state, &call, &plan);
    });
    Verdict verdict =
        reason != nullptr ? Declined(reason) : PlaceBuffers(setup, plan).value_or(Verdict{});
    for (int run = 0; run < c.setups[setup].runs && verdict.kind == Kind::kPass; ++run)
      verdict = Run(state, setup);
    verdict.setup = all.setup = static_cast<int>(setup);
    if (verdict.kind != Kind::kPass) return verdict;
    all.weak = all.weak && verdict.weak;
    all.observations |= verdict.observations;
  }
  return all;
}

std::optional<Verdict> Checker::PlaceBuffers(size_t setup, const lf_plan& plan) {
  if (auto failure = CheckPlan(plan, problem_.stage(setup).geometry.shapes[kOutput]))
    return failure;
  const Case& c = problem_.the_case();
  const Setup& s = c.setups[setup];
  const lf_contract& contract = kernel_->declared.contract;
  Arena& arena = Arena::Get();
  const lf_element element = ElementOf(c.type(), kOutput);
  const bool reuse = s.buffers == Buffers::reused;
  for (const Role role : {kInput, kInput2, kOutput}) {
    const bool is_output = role == kOutput;
    const lf_sides border = is_output ? plan.output_border : plan.input_border;
    if ((border.top | border.right | border.bottom | border.left) != 0)
      Describe(role, setup, border);
    if (is_output && s.in_place != InPlace::no) {
      tensors_[role].Share(tensors_[Overwrites(s, kInput) ? kInput : kInput2]);
      continue;
    }
    tensors_[role].Place(kRoleNames[role].data(), plan.alignment,
                         is_output ? contract.output_slack : contract.input_slack,
                         is_output ? OutputPattern(element, arena.placement())
                                   : InputPattern(element, c.op->takes_maximum, arena.placement()),
                         reuse);
  }
  if (scratch_ != nullptr) Arena::Retire(*scratch_);
  scratch_ =
      plan.scratch_bytes == 0
          ? nullptr
          : &arena.Allocate({"scratch", plan.scratch_bytes, std::max<size_t>(plan.alignment, 4), 0,
                             DirtPattern(arena.placement())});
  return std::nullopt;
}

Verdict Checker::Run(void* state, size_t setup) {
  for (const Role role : {kInput, kInput2}) tensors_[role].Write(Packed(role, setup));
  tensors_[kOutput].Write({});
  if (scratch_ != nullptr) scratch_->pattern.Fill(scratch_->data, scratch_->end());
  const lf_call call = Call(setup);
  if (const char* reason =
          Watched("run", setup, [&] { return CheckedCall(kernel_->functions.run, state, &call); }))
    return Declined(reason);

  const Range rows = problem_.the_case().setups[setup].row_range;
  tensors_[kOutput].TakeOutput(rows, output_);
  if (auto failure = InspectMemory(setup)) return *failure;

  const Expectation& expectation = problem_.Expect(setup, kernel_->declared.contract);
  Verdict verdict{.weak = expectation.weak, .observations = expectation.observations};
  // With a range of rows, each image has a stretch of its own to compare.
  const Problem::Stage& stage = problem_.stage(setup);
  const Shape& shape = stage.geometry.shapes[kOutput];
  const size_t stretches = rows == Range{} ? 1 : shape[0];
  const size_t length = output_.size() / stretches;
  size_t wrong = 0;
  for (size_t i = 0; i < stretches; ++i) {
    wrong += Compare(std::span(output_).subspan(i * length, length),
                     (i * shape[1] + rows.begin) * shape[2] * shape[3], stage, verdict);
  }
  if (wrong > 0) {
    verdict.symptom.value = Hint(output_, stage, verdict).value_or(verdict.symptom.value);
    verdict.Fail(Kind::kMismatch, {static_cast<int64_t>(wrong), std::ssize(output_)});
  }
  return verdict;
}

std::optional<Verdict> Checker::InspectMemory(size_t setup) {
  std::optional<Verdict> stray = Arena::Get().Inspect();
  if (stray && stray->kind == Kind::kBadWrite) return stray;
  const bool writes_borders = kernel_->declared.contract.writes_borders;
  for (const Role role : {kInput, kInput2, kWeights, kBias}) {
    if (Overwrites(problem_.the_case().setups[setup], role)) continue;
    if (auto failure = tensors_[role].CheckUnchanged(Packed(role, setup), writes_borders))
      return failure;
  }
  if (auto failure = tensors_[kOutput].CheckGaps(writes_borders)) return failure;
  return stray;
}

}  // namespace lanefuzz
