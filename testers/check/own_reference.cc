#include "testers/check/own_reference.h"

#include <cmath>
#include <cstring>

#include "reference/stated.h"
#include "testers/check/arguments.h"
#include "testers/check/poison.h"
#include "testers/check/problem.h"
#include "testers/check/sentinel.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {
namespace {

using reference::Exact;
using reference::Operands;

constexpr Format kDoubles{.name = "f64", .bytes = sizeof(double)};
constexpr Format kResults{.name = "lf_result", .bytes = sizeof(lf_result)};

[[noreturn]] void Blame(Verdict verdict) {
  verdict.symptom.call = kTheReference;
  verdict.setup = activity.setup;
  throw ReferenceFailure{std::move(verdict)};
}

// Dense tensors for one call of a reference. Outputs start with every bit set.
class DenseCall {
 public:
  // `as_doubles` is for lf_operator::reference.
  DenseCall(const Operator& op, const Operands& o, bool as_doubles) {
    Arena& arena = Arena::Get();
    arena.Reset(Placement::kEnd);
    for (size_t i = 0; i < o.count; ++i) {
      const bool is_output = i >= o.first_output;
      const Format& format = !as_doubles ? *o[i].format : is_output ? kResults : kDoubles;
      std::array<int64_t, LF_MAX_RANK> extents{};
      std::reverse_copy(&o[i].shape.extents[0], &o[i].shape.extents[o[i].shape.rank],
                        extents.begin());
      const TensorDescriptor layout(format, std::span(extents).first(o[i].shape.rank));
      const Buffer& buffer =
          arena.Allocate({op.operands[i].name.data(), static_cast<size_t>(layout.TotalSize()),
                          AlignmentOf(format), 0, DirtPattern(Placement::kEnd)});
      buffer.pattern.Fill(buffer.data, buffer.end());
      const std::span data = as_doubles ? std::as_bytes(o[i].values) : o[i].bytes;
      std::ranges::copy(data, buffer.data);
      tensors_[i] = Named(layout.View(buffer.data), op.operands[i], o[i]);
      pointers_[i] = &tensors_[i];
    }
    call_ = MakeCall(o.params, std::span(pointers_).first(o.count));
    call_.contract = &contract_;
  }

  void Run(auto function) const {
    const char* reason = Watched(kTheReference, activity.setup, [&] { return function(&call_); });
    if (std::optional<Verdict> stray = Arena::Get().Inspect()) Blame(*std::move(stray));
    if (reason != nullptr)
      Blame(Failed(Kind::kCrash, {.error = fmt::format("declined: {}", reason)}));
  }

  const void* data(size_t operand) const { return tensors_[operand].data; }

 private:
  std::array<lf_tensor, kMaxOperands> tensors_{};
  std::array<const lf_tensor*, kMaxOperands> pointers_{};
  lf_contract contract_{.struct_size = sizeof(lf_contract)};
  lf_call call_;
};

void TakeResults(const Operator& op, const Operands& o, const DenseCall& call, Exact& exact) {
  exact.Reset(0);
  exact.upper.clear();
  exact.roundings.clear();
  for (size_t i = o.first_output; i < o.count; ++i) {
    const std::span results(static_cast<const lf_result*>(call.data(i)), o[i].shape.Elements());
    for (const auto& [low, high, magnitude, roundings] : results) {
      // One that was never set has roundings of NaN.
      if (!(roundings >= 0) || magnitude < 0 || low > high) {
        const std::string what = std::isnan(roundings) ? "no result" : "an empty range";
        Blame(Failed(Kind::kMismatch, {.value = WrongValue::kPlan,
                                       .message = fmt::format("gave {} for an element of {}", what,
                                                              op.operands[i].name)}));
      }
      exact.value.push_back(low);
      exact.upper.push_back(high);
      exact.magnitude.push_back(magnitude);
      exact.roundings.push_back(roundings);
    }
  }
}

void TakeBits(const Operands& o, const DenseCall& call, Exact& exact) {
  exact.Reset(0);
  for (size_t i = o.first_output; i < o.count; ++i) {
    const size_t first = exact.value.size();
    exact.value.resize(first + o[i].shape.Elements());
    o[i].format->unpack(static_cast<const std::byte*>(call.data(i)),
                        std::span(exact.value).subspan(first));
  }
}

}  // namespace

reference::Reference OwnReference(const Operator& op, const lf_operator& declared) {
  if ((declared.reference == nullptr) == (declared.same_as == nullptr))
    throw BadInput("operator {}: give it either `reference` or `same_as`", Quoted(op.name));
  if (declared.same_as != nullptr) {
    const auto evaluate = [&op, same_as = declared.same_as](const Operands& o, Exact& exact) {
      const DenseCall call(op, o, false);
      call.Run([=](const lf_call* c) { return same_as(nullptr, c); });
      TakeBits(o, call, exact);
    };
    return {evaluate, reference::AllowSameBits};
  }
  const auto evaluate = [&op, state = declared.reference](const Operands& o, Exact& exact) {
    const DenseCall call(op, o, true);
    call.Run([=](const lf_call* c) -> const char* { return state(c), nullptr; });
    TakeResults(op, o, call, exact);
  };
  return {evaluate, reference::AllowStated};
}

}  // namespace lanefuzz
