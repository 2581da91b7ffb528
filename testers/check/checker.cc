#include "testers/check/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "testers/case/layout.h"
#include "testers/check/arguments.h"
#include "testers/check/call.h"
#include "testers/check/compare.h"
#include "testers/check/plugin.h"
#include "testers/check/poison.h"
#include "testers/check/sentinel.h"

namespace lanefuzz {
namespace {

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
  operands_ = c.op->operands;
  try {
    problem_.Prepare(c, kernel.weight_range);
  } catch (ReferenceFailure& failure) {
    return std::move(failure.verdict);
  }
  Arena& arena = Arena::Get();
  arena.Reset(placement);
  scratch_ = nullptr;
  CurrentImplementation().clear();
  for (size_t i = 0; i < operands_.size(); ++i) {
    tensors_[i].Clear();
    Describe(i, 0);
    if (operands_[i].use != Operand::kConstant) continue;
    tensors_[i].Place(1, kernel.declared.contract.weight_slack,
                      InputPattern(problem_.format(i), false, placement), false);
    tensors_[i].Write(problem_.tensor(0, i).packed);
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

void Checker::Describe(size_t operand, size_t setup, lf_sides least_border) {
  const Case& c = problem_.the_case();
  const Problem::Stage& stage = problem_.stage(setup);
  tensors_[operand].Describe(
      stage.geometry.shapes[operand].rank == 0
          ? TensorDescriptor()
          : lanefuzz::Describe(*c.op, c.setups[setup], stage.geometry, operand, least_border),
      operands_[operand], stage.operands[operand]);
  views_[operand] = tensors_[operand].view();
}

lf_call Checker::Call(size_t setup) const {
  lf_call call =
      MakeCall(problem_.stage(setup).operands.params, std::span(views_).first(operands_.size()));
  call.scratch = scratch_ != nullptr ? scratch_->data : nullptr;
  call.contract = &kernel_->declared.contract;
  return call;
}

Verdict Checker::RunSetups(void* state) {
  const Case& c = problem_.the_case();
  Verdict all{.weak = true};
  for (size_t setup = 0; setup < c.setups.size(); ++setup) {
    for (size_t i = 0; setup > 0 && i < operands_.size(); ++i) {
      if (operands_[i].use != Operand::kConstant) Describe(i, setup);
    }
    lf_plan plan{.struct_size = sizeof plan};
    const lf_call call = Call(setup);
    const auto make_plan = kernel_->functions.plan;
    const char* reason = make_plan == nullptr ? nullptr : Watched("plan", setup, [&] {
      return CheckedCall(make_plan, state, &call, &plan);
    });
    Verdict verdict =
        reason != nullptr ? Declined(reason) : PlaceBuffers(setup, plan).value_or(Verdict{});
    for (int run = 0; run < c.setups[setup][fields::kRuns] && verdict.kind == Kind::kPass; ++run)
      verdict = Run(state, setup);
    verdict.setup = all.setup = static_cast<int>(setup);
    if (verdict.kind != Kind::kPass) return verdict;
    all.weak = all.weak && verdict.weak;
    all.observations |= verdict.observations;
  }
  return all;
}

std::optional<Verdict> Checker::PlaceBuffers(size_t setup, const lf_plan& plan) {
  const Problem::Stage& stage = problem_.stage(setup);
  if (auto failure = CheckPlan(plan, stage.operands.output().shape)) return failure;
  const Case& c = problem_.the_case();
  const lf_contract& contract = kernel_->declared.contract;
  Arena& arena = Arena::Get();
  const bool reuse = c.setups[setup][fields::kBuffers] == Buffers::reused;
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].use == Operand::kConstant) continue;
    const bool is_output = operands_[i].use == Operand::kOutput;
    const lf_sides border = is_output ? plan.output_border : plan.input_border;
    if ((border.top | border.right | border.bottom | border.left) != 0) Describe(i, setup, border);
    if (i == c.op->first_output && stage.geometry.overwritten) {
      tensors_[i].Share(tensors_[*stage.geometry.overwritten]);
      continue;
    }
    const Format& format = problem_.format(i);
    tensors_[i].Place(plan.alignment, is_output ? contract.output_slack : contract.input_slack,
                      is_output ? OutputPattern(format, arena.placement())
                                : InputPattern(format, c.op->takes_maximum, arena.placement(),
                                               c.op->takes_minimum),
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
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].use == Operand::kInput) tensors_[i].Write(problem_.tensor(setup, i).packed);
    if (operands_[i].use == Operand::kOutput) tensors_[i].Write({});
  }
  if (scratch_ != nullptr) scratch_->pattern.Fill(scratch_->data, scratch_->end());
  const lf_call call = Call(setup);
  if (const char* reason =
          Watched("run", setup, [&] { return CheckedCall(kernel_->functions.run, state, &call); }))
    return Declined(reason);

  const Operator& op = *kernel_->op;
  const Problem::Stage& stage = problem_.stage(setup);
  for (size_t i = op.first_output; i < operands_.size(); ++i)
    tensors_[i].TakeOutput(i == op.first_output ? stage.geometry.written : Region{}, outputs_[i]);
  if (auto failure = InspectMemory(setup)) return *failure;

  const Expectation& expectation = problem_.Expect(setup, kernel_->declared.contract);
  Verdict verdict{.weak = expectation.weak, .observations = expectation.observations};
  for (size_t i = op.first_output; i < operands_.size() && !verdict.failed(); ++i)
    Compare(outputs_[i], {op, stage, expectation.allowed, i}, verdict);
  return verdict;
}

std::optional<Verdict> Checker::InspectMemory(size_t setup) {
  std::optional<Verdict> stray = Arena::Get().Inspect();
  if (stray && stray->kind == Kind::kBadWrite) return stray;
  const bool writes_borders = kernel_->declared.contract.writes_borders;
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (problem_.stage(setup).geometry.overwritten == i) continue;
    std::optional<Verdict> failure =
        operands_[i].use == Operand::kOutput
            ? tensors_[i].CheckGaps(writes_borders)
            : tensors_[i].CheckUnchanged(problem_.tensor(setup, i).packed, writes_borders);
    if (failure) return failure;
  }
  return stray;
}

}  // namespace lanefuzz
