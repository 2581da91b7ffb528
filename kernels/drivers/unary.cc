#include <cstring>

#include "kernels/drivers/driver.h"
#include "kernels/drivers/loop_nest.h"
#include "kernels/drivers/staging.h"
#include "kernels/drivers/views.h"

namespace lanefuzz::drivers {
namespace {

class UnaryDriver {
 public:
  UnaryDriver(const UnaryMicrokernels& microkernels, const lf_call& call)
      : row_(microkernels.rows),
        gate_(lf_find_field(call.params, "gate")->choice),
        staging_(microkernels.conversions, ElementBytes(*call.input)) {
    while (std::strcmp(row_->function, lf_find_field(call.params, "function")->choice) != 0) ++row_;
    const auto value = [&](const char* field) {
      return static_cast<float>(lf_value(&call, field));
    };
    params_ = {value("alpha"), value("beta"),           value("gamma"),         value("epsilon"),
               value("limit"), call.params->output_min, call.params->output_max};
  }

  void Plan(const lf_call& call, lf_plan& plan) {
    const lf_tensor& output = *call.output;
    loops_ = {output.rank, output.shape, {call.input->stride, GateOf(call).stride, output.stride}};
    piece_ = Min(loops_[0].count, Staging::kPiece);
    plan.scratch_bytes = (IsGate("none") ? 1 : 2) * piece_ * sizeof(float);
  }

  void Run(const lf_call& call) {
    const size_t last = call.output->rank - 1;
    const size_t half = call.output->shape[last] * call.input->stride[last];
    const std::byte* input = Data(*call.input) + (IsGate("first_half") ? half : 0);
    const std::byte* gate = Data(GateOf(call)) + (IsGate("second_half") ? half : 0);
    const bool is_gated = !IsGate("none");
    const size_t count = loops_[0].count;
    const size_t* step = loops_[0].stride.of;
    auto* const buffer = static_cast<float*>(call.scratch);
    loops_.ForEach(1, [&](const size_t* at) {
      for (size_t i = 0; i < count; i += piece_) {
        const size_t n = Min(piece_, count - i);
        std::byte* output = Data(*call.output) + at[2] + i * step[2];
        float* y = staging_.IsDirect(step[2]) ? reinterpret_cast<float*>(output) : buffer;
        row_->run(n, staging_.Load(n, input + at[0] + i * step[0], step[0], buffer), y, &params_);
        if (is_gated) {
          row_->gate(n, staging_.Load(n, gate + at[1] + i * step[1], step[1], buffer + piece_), y,
                     &params_);
        }
        if (y == buffer) staging_.Store(n, y, output, step[2]);
      }
    });
  }

 private:
  static const lf_tensor& GateOf(const lf_call& call) {
    return call.input2 != nullptr ? *call.input2 : *call.input;
  }
  bool IsGate(const char* choice) const { return std::strcmp(gate_, choice) == 0; }

  const UnaryRow* row_;
  const char* gate_;
  UnaryParams params_;
  Staging staging_;
  LoopNest<3> loops_;  // input, gate, output
  size_t piece_ = 0;
};

}  // namespace

void DriveUnary(const UnaryMicrokernels* microkernels, lf_kernel* kernel) {
  Drive<UnaryDriver>(microkernels, kernel);
}

}  // namespace lanefuzz::drivers
