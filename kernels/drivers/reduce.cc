#include <cstring>

#include "kernels/drivers/driver.h"
#include "kernels/drivers/loop_nest.h"
#include "kernels/drivers/staging.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::drivers {
namespace {

// Reads the input once, in its logical order, into a dense f32 total for each output.
class ReduceDriver {
 public:
  ReduceDriver(const ReduceMicrokernels& microkernels, const lf_call& call)
      : rows_(Is(call, "max")   ? microkernels.max
              : Is(call, "min") ? microkernels.min
                                : microkernels.sum),
        is_mean_(Is(call, "mean")),
        staging_(microkernels.conversions, ElementBytes(*call.input)) {}

  void Plan(const lf_call& call, lf_plan& plan) {
    const lf_tensor &input = *call.input, &output = *call.output;
    size_t total_strides[LF_MAX_RANK] = {};  // 0 along an axis that is reduced
    outputs_ = terms_ = 1;
    for (size_t axis = input.rank; axis-- > 0;) {
      if (output.shape[axis] == 1) {
        terms_ *= input.shape[axis];
      } else {
        total_strides[axis] = outputs_ * sizeof(float);
        outputs_ *= output.shape[axis];
      }
    }
    reading_ = {input.rank, input.shape, {input.stride, total_strides}};
    writing_ = {output.rank, output.shape, {output.stride, total_strides}};
    plan.scratch_bytes = (outputs_ + Min(reading_[0].count, Staging::kPiece)) * sizeof(float);
  }

  void Run(const lf_call& call) {
    auto* const totals = static_cast<float*>(call.scratch);
    for (size_t i = 0; i < outputs_; ++i) totals[i] = rows_.identity;
    const auto combine = reading_[0].stride.of[1] == 0 ? rows_.across : rows_.each;
    ForEachPiece(reading_, *call.input, totals, [&](size_t n, std::byte* x, size_t step, float* t) {
      combine(n, staging_.Load(n, x, step, totals + outputs_), t);
    });
    if (is_mean_ && terms_ > 1) {
      const float reciprocal = 1.0F / static_cast<float>(terms_);
      for (size_t i = 0; i < outputs_; ++i) totals[i] *= reciprocal;
    }
    ForEachPiece(
        writing_, *call.output, totals,
        [&](size_t n, std::byte* y, size_t step, float* t) { staging_.Store(n, t, y, step); });
  }

 private:
  static bool Is(const lf_call& call, const char* function) {
    return std::strcmp(lf_find_field(call.params, "function")->choice, function) == 0;
  }

  // Calls visit(count, first element, the elements' stride, first total).
  template <typename Visit>
  static void ForEachPiece(const LoopNest<2>& loops, const lf_tensor& tensor, float* totals,
                           const Visit& visit) {
    const size_t count = loops[0].count;
    const size_t* step = loops[0].stride.of;
    loops.ForEach(1, [&](const size_t* at) {
      for (size_t i = 0; i < count; i += Staging::kPiece) {
        visit(Min(Staging::kPiece, count - i), Data(tensor) + at[0] + i * step[0], step[0],
              totals + (at[1] + i * step[1]) / sizeof(float));
      }
    });
  }

  const ReduceRows& rows_;
  const bool is_mean_;
  Staging staging_;
  LoopNest<2> reading_, writing_;  // a tensor, and the totals
  size_t outputs_ = 0, terms_ = 0;
};

}  // namespace

void DriveReduce(const ReduceMicrokernels* microkernels, lf_kernel* kernel) {
  Drive<ReduceDriver>(microkernels, kernel);
}

}  // namespace lanefuzz::drivers
