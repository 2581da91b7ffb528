#include "tools/benchmarks/baseline/usual.h"

#include <functional>
#include <random>

#include "tools/benchmarks/baseline/naive.h"

namespace lanefuzz::bench {
namespace {

template <typename T>
void Randomize(std::vector<T>& data, std::mt19937& random) {
  if constexpr (std::is_same_v<Sum<T>, float>) {
    std::uniform_real_distribution<float> real(0.1F, 1);
    for (T& x : data)
      x = std::is_same_v<T, Half> ? fp16_ieee_from_fp32_value(real(random)) : real(random);
  } else {
    std::uniform_int_distribution<int32_t> integer(
        sizeof(T) == 1 ? std::numeric_limits<T>::min() : -10000,
        sizeof(T) == 1 ? std::numeric_limits<T>::max() : 10000);
    for (T& x : data) x = static_cast<T>(integer(random));
  }
}

template <typename T>
class UsualTest {
 public:
  UsualTest(const Kernel& kernel, Layer& first, uint32_t seed)
      : kernel_(kernel),
        op_(kernel.op->name),
        random_(seed),
        first_(first),
        weights_(first.tensors[kWeights], first.bytes[kWeights]),
        bias_(first.tensors[kBias], first.bytes[kBias]),
        scales_(first.tensors[kOutput].shape[3], weights_.view.scale) {
    Randomize(weights_.data, random_);
    Randomize(bias_.data, random_);
    if (first.params.type != LF_TYPE_QC8) return;
    for (float& scale : scales_) scale *= std::uniform_real_distribution<float>(0.5F, 1)(random_);
    first.tensors[kWeights].channel_scales = scales_.data();
  }

  bool Passes(Layer& layer) {
    Tensor<T> input(layer.tensors[kInput], layer.bytes[kInput]);
    Tensor<T> input2(layer.tensors[kInput2], layer.bytes[kInput2]);
    Randomize(input.data, random_);
    Randomize(input2.data, random_);
    const std::vector<float> expected =
        Expect({layer.params, input, input2, weights_, bias_, scales_, layer.tensors[kOutput]});
    if (!instance_) FitOutputTo(expected);
    layer.params.output_min = first_.params.output_min;
    layer.params.output_max = first_.params.output_max;
    layer.tensors[kOutput].scale = first_.tensors[kOutput].scale;
    layer.tensors[kWeights] = first_.tensors[kWeights];
    layer.tensors[kBias] = first_.tensors[kBias];

    Tensor<T> output(layer.tensors[kOutput], layer.bytes[kOutput]);
    std::fill(output.data.begin(), output.data.end(), static_cast<T>(kQuantized ? 0xA5 : -1));
    if (!instance_) instance_.emplace(kernel_, layer);
    instance_->Plan(layer);
    instance_->Run(layer);
    return Matches(output, expected, layer.params);
  }

  double seconds() const { return instance_->seconds(); }

 private:
  static constexpr bool kQuantized = sizeof(T) == 1;

  std::vector<float> Expect(const Naive<T>& naive) const {
    if (op_ == "add") return naive.Broadcast(std::plus());
    if (op_ == "mul") return naive.Broadcast(std::multiplies());
    if (op_ == "softmax") return naive.Softmax();
    if (op_ == "avg_pool") return naive.AvgPool();
    if (op_ == "max_pool") return naive.MaxPool();
    if (op_ == "depthwise_conv") return naive.Depthwise();
    return op_ == "deconv" ? naive.template Conv<true>() : naive.template Conv<false>();
  }

  void FitOutputTo(const std::vector<float>& expected) {
    lf_params& params = first_.params;
    lf_tensor& output = first_.tensors[kOutput];
    const auto range = std::minmax_element(expected.begin(), expected.end());
    const float least = *range.first, most = *range.second;
    if (kQuantized && op_ != "max_pool" && op_ != "softmax")
      output.scale = std::max({-least, most, 1e-3F}) / 127;
    const auto stored = [&](float share) {
      const float x = std::lerp(least, most, share) / output.scale + output.zero_point;
      if (std::is_same_v<T, Half>) return fp16_ieee_to_fp32_value(fp16_ieee_from_fp32_value(x));
      return kQuantized ? std::clamp(std::round(x), kLowest, kHighest) : x;
    };
    if (params.output_min > kLowest) params.output_min = stored(0.25F);
    if (params.output_max < kHighest) params.output_max = stored(0.75F);
  }

  bool Matches(const Tensor<T>& output, const std::vector<float>& expected,
               const lf_params& params) const {
    const lf_tensor& view = output.view;
    const float min = params.output_min - view.zero_point,
                max = params.output_max - view.zero_point;
    const auto near = [&](size_t at, float real) {
      const float wanted = std::clamp(real / view.scale, min, max);
      const float relative = std::is_same_v<T, Half> ? 1e-2F : 1e-4F;
      return std::abs(output[at] - wanted) <= (kQuantized ? 0.9F : relative * std::abs(wanted));
    };
    size_t i = 0;
    if (op_ == "add" || op_ == "mul") {
      while (i < expected.size() && near(i, expected[i])) ++i;
      return i == expected.size();
    }
    const size_t step = output.Offset(3, 1);
    for (size_t n = 0; n < view.shape[0]; ++n) {
      for (int y = 0; y < static_cast<int>(view.shape[1]); ++y) {
        const bool written = y >= params.row_begin && y < params.row_end;
        for (size_t x = 0; x < view.shape[2]; ++x, i += view.shape[3]) {
          const size_t pixel = output.Pixel(n, y, x);
          for (size_t c = 0; c < view.shape[3] && written; ++c) {
            if (!near(pixel + c * step, expected[i + c])) return false;
          }
        }
      }
    }
    return true;
  }

  static constexpr float kLowest = kQuantized ? std::numeric_limits<T>::min() : -kInf;
  static constexpr float kHighest = kQuantized ? std::numeric_limits<T>::max() : kInf;

  const Kernel& kernel_;
  const std::string_view op_;
  std::mt19937 random_;
  Layer& first_;
  Tensor<T> weights_;
  Tensor<typename Naive<T>::Bias> bias_;
  std::vector<float> scales_;  // of the weights, by output channel
  std::optional<PlainInstance> instance_;
};

template <typename T>
UsualResult Run(const Kernel& kernel, std::vector<Layer>& layers, uint32_t seed) {
  UsualTest<T> test(kernel, layers[0], seed);
  const bool passed =
      std::all_of(layers.begin(), layers.end(), [&](Layer& layer) { return test.Passes(layer); });
  return {passed, test.seconds()};
}

}  // namespace

UsualResult RunUsualTest(const Kernel& kernel, std::vector<Layer> layers, uint32_t seed) {
  // By lf_element.
  constexpr decltype(&Run<float>) kRuns[] = {Run<float>, Run<Half>, Run<uint8_t>, Run<int8_t>};
  return kRuns[layers[0].tensors[kInput].element](kernel, layers, seed);
}

}  // namespace lanefuzz::bench
