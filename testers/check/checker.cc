#include "testers/check/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "testers/case/layout.h"
#include "testers/check/allocator.h"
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
  Verdict verdict = RunCase(placement, 0);
  if (verdict.kind != Kind::kPass || !kernel.declared.contract.handles_failed_allocation ||
      c.setups[0][fields::kFailAllocations] == 0)
    return verdict;
  // It may decline, or do without.
  for (size_t failing = 1, count = allocations.count; failing <= count; ++failing) {
    Verdict starved = RunCase(placement, failing);
    starved.detail.insert(0, std::exchange(allocations, {}).Note());
    if (starved.failed()) return starved;
  }
  return verdict;
}

Verdict Checker::RunCase(Placement placement, size_t failing_allocation) {
  const Kernel& kernel = *kernel_;
  const Settings& first = problem_.the_case().setups[0];
  allocations = {static_cast<size_t>(first[fields::kScratchAlignment]), failing_allocation};
  Arena& arena = Arena::Get();
  arena.Reset(placement);
  scratch_ = nullptr;
  CurrentImplementation().clear();
  for (size_t i = 0; i < operands_.size(); ++i) {
    tensors_[i].Clear();
    Describe(i, 0);
    if (operands_[i].use != Operand::kConstant) continue;
    Place(i, 0,
          {.slack = kernel.declared.contract.weight_slack,
           .pattern = InputPattern(problem_.format(i), false, placement)},
          false);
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

// The plan and the domain may each ask for more alignment than the case gives.
void Checker::Place(size_t operand, size_t setup, BufferSpec spec, bool reuse) {
  if (views_[operand] == nullptr) return;
  const Field& field = *operands_[operand].fields[Field::kAlignment];
  const size_t exact = field.Bits(problem_.the_case().setups[setup], 0);
  const auto least = static_cast<size_t>(kernel_->domain.Floor(field, 0));
  spec.alignment = std::max({spec.alignment, exact, std::bit_ceil(least)});
  spec.is_exact = exact != 0;
  tensors_[operand].Place(std::move(spec), reuse);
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
    all.unchecked |= verdict.unchecked;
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
    Place(i, setup,
          {.alignment = plan.alignment,
           .slack = is_output ? contract.output_slack : contract.input_slack,
           .pattern = is_output ? OutputPattern(format, arena.placement())
                                : InputPattern(format, c.op->takes_maximum, arena.placement(),
                                               c.op->takes_minimum)},
          reuse);
  }
  if (scratch_ != nullptr) Arena::Retire(*scratch_);
  scratch_ = nullptr;
  if (plan.scratch_bytes == 0) return std::nullopt;
  const size_t exact = allocations.exact_alignment;
  scratch_ = &arena.Allocate({.name = "scratch",
                              .size = plan.scratch_bytes,
                              .alignment = std::max<size_t>({plan.alignment, exact, 4}),
                              .pattern = DirtPattern(arena.placement()),
                              .is_exact = exact != 0});
  return std::nullopt;
}

Verdict Checker::Run(void* state, size_t setup) {
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].use == Operand::kInput) tensors_[i].Write(problem_.tensor(setup, i).packed);
    if (operands_[i].use == Operand::kOutput) tensors_[i].Write({});
  }
  if (scratch_ != nullptr) scratch_->FillWithPattern();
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
  Verdict verdict{.weak = expectation.weak,
                  .observations = expectation.observations,
                  .unchecked = expectation.unchecked};
  for (size_t i = op.first_output; i < operands_.size() && !verdict.failed(); ++i)
    Compare(outputs_[i], {op, stage, expectation.allowed, i}, verdict);
  if (!stage.sample.empty() && !verdict.failed()) CompareUnwrittenRows(setup, verdict);
  return verdict;
}

// A right output may look as it did before the run, so only the reference can tell.
void Checker::CompareUnwrittenRows(size_t setup, Verdict& verdict) const {
  const Operator& op = *kernel_->op;
  const Problem::Stage& stage = problem_.stage(setup);
  const std::vector<double>& output = outputs_[op.first_output];
  const RowFlags rows =
      OtherRowsWith(Unwritten(problem_.format(op.first_output)), stage.sample, output);
  if (rows.empty()) return;
  const auto allowed = problem_.AllowedIn(rows, setup, kernel_->declared.contract);
  Compare(output, {op, stage, allowed, op.first_output}, verdict);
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
