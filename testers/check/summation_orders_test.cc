// Correct kernels that sum in other ways pass the same fuzzed cases as any other.
#include <fp16.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "testers/case/edit.h"
#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

struct Product {
  float x, w;
};
using Terms = std::span<const Product>;

float Half(float x) { return fp16_ieee_to_fp32_value(fp16_ieee_from_fp32_value(x)); }

float Reversed(Terms terms) {
  float sum = 0;
  for (size_t i = terms.size(); i-- > 0;) sum += terms[i].x * terms[i].w;
  return sum;
}

float Pairwise(Terms terms) {
  if (terms.size() == 1) return terms[0].x * terms[0].w;
  return Pairwise(terms.first(terms.size() / 2)) + Pairwise(terms.subspan(terms.size() / 2));
}

float Fused(Terms terms) {
  float sum = 0;
  for (const auto [x, w] : terms) sum = std::fma(x, w, sum);
  return sum;
}

float InHalves(Terms terms) {
  float sum = 0;
  for (const auto [x, w] : terms) sum = Half(sum + Half(x * w));
  return sum;
}

std::byte* Address(const lf_tensor& t, std::initializer_list<size_t> at) {
  auto* address = static_cast<std::byte*>(t.data);
  for (size_t axis = 0; axis < at.size(); ++axis) address += at.begin()[axis] * t.stride[axis];
  return address;
}

float Load(const lf_tensor& t, std::initializer_list<size_t> at) {
  const std::byte* address = Address(t, at);
  return t.element == LF_F32 ? *reinterpret_cast<const float*>(address)
                             : fp16_ieee_to_fp32_value(*reinterpret_cast<const uint16_t*>(address));
}

struct Order {
  float (*sum)(Terms);
  lf_type type;
  lf_accumulator accumulator;
};
Order order;

const char* FullyConnected(void*, const lf_call* call) {
  const size_t* shape = call->output->shape;
  for (size_t i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; ++i) {
    const size_t c = i % shape[3], row = i / shape[3];
    const size_t x = row % shape[2], y = row / shape[2] % shape[1], n = row / shape[2] / shape[1];
    std::vector<Product> terms;
    if (call->bias != nullptr) terms.push_back({Load(*call->bias, {c}), 1});
    for (size_t k = 0; k < call->input->shape[3]; ++k)
      terms.push_back({Load(*call->input, {n, y, x, k}), Load(*call->weights, {c, k})});
    const float result =
        std::clamp(order.sum(terms), call->params->output_min, call->params->output_max);
    const uint16_t half = fp16_ieee_from_fp32_value(result);
    std::byte* to = Address(*call->output, {n, y, x, c});
    order.type == LF_TYPE_F32 ? std::memcpy(to, &result, 4) : std::memcpy(to, &half, 2);
  }
  return nullptr;
}

// The first that fails, or nothing.
std::string Fuzz(const Order& chosen) {
  constexpr int kCases = 400;
  order = chosen;
  const Plugin plugin = LoadPlugin([](const lf_host* host) {
    lf_add_kernel(
        host, {.name = "sum", .op = "fully_connected", .type = order.type, .run = FullyConnected},
        {.accumulator = order.accumulator});
  });
  const Kernel& kernel = plugin.kernels[0];
  Checker checker;
  Random random(1);
  int strong = 0;
  for (int i = 0; i < kCases; ++i) {
    const Case c = kernel.Fit(RandomCase(*kernel.op, random));
    const Verdict verdict = checker.Check(kernel, c, Placement::kEnd);
    if (verdict.kind != Kind::kPass) return FormatCase(c);
    strong += verdict.weak ? 0 : 1;
  }
  EXPECT_GT(strong, kCases * 3 / 4);
  return "";
}

TEST(SummationOrders, AllPass) {
  for (const auto sum : {Reversed, Pairwise, Fused}) {
    for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16}) EXPECT_EQ(Fuzz({sum, type}), "");
  }
}

TEST(SummationOrders, AHalfAccumulatorPassesOnlyIfItIsDeclared) {
  EXPECT_EQ(Fuzz({InHalves, LF_TYPE_F16, LF_ACCUMULATE_F16}), "");
  EXPECT_NE(Fuzz({InHalves, LF_TYPE_F16, LF_ACCUMULATE_F32}), "");
}

}  // namespace
}  // namespace lanefuzz
