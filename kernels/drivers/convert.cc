// convert, a row at a time by way of f32.
#include "kernels/drivers/low_bit.h"
#include "kernels/drivers/rows.h"

namespace lanefuzz::drivers {
namespace {

class ConvertDriver {
 public:
  ConvertDriver(const Conversion& conversion, const lf_call& /*call*/)
      : from_(*conversion.from), to_(*conversion.to) {}

  // The scratch is a row of f32, and then one of the input.
  void Plan(const lf_call& call, lf_plan& plan) {
    count_ = Extent(*call.input, 0);
    gathers_ = Stride(*call.input, 0) != ElementBytes(*call.input);
    plan.scratch_bytes = count_ * (sizeof(float) + (gathers_ ? ElementBytes(*call.input) : 0));
  }

  void Run(const lf_call& call) const {
    auto* const scratch = static_cast<float*>(call.scratch);
    for (size_t row = 0; row < CountRows(*call.output); ++row) {
      void* input = RowOf(*call.input, call, row);
      void* output = RowOf(*call.output, call, row);
      if (gathers_) GatherRow(call, row, input = scratch + count_);
      auto* reals = static_cast<float*>(input);
      if (from_.widen != nullptr) {
        reals = to_.narrow != nullptr ? scratch : static_cast<float*>(output);
        from_.widen(count_, input, InputSteps(call, row), reals);
      }
      if (to_.narrow != nullptr) to_.narrow(count_, reals, OutputSteps(call, row, reals), output);
    }
  }

 private:
  Steps OutputSteps(const lf_call& call, size_t row, const float* reals) const {
    if (to_.fit == nullptr) return {call.output->scale, call.output->zero_point};
    const Steps steps = to_.fit(count_, reals);
    static_cast<float*>(lf_data(&call, "output_scales"))[row] = steps.scale;
    static_cast<int8_t*>(lf_data(&call, "output_zero_points"))[row] =
        static_cast<int8_t>(steps.zero_point);
    return steps;
  }

  const RowFormat &from_, &to_;
  size_t count_ = 0;
  bool gathers_ = false;
};

}  // namespace

void DriveConvert(const Conversion* conversion, lf_kernel* kernel) {
  Drive<ConvertDriver>(conversion, kernel);
}

}  // namespace lanefuzz::drivers
