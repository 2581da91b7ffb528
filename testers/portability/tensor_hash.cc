#include "testers/portability/tensor_hash.h"

#include <fmt/format.h>

#include "testers/case/random.h"
#include "testers/check/problem.h"

namespace lanefuzz {

uint64_t HashOfTensors(const Case& c) {
  Problem problem;
  problem.Prepare(c);
  const lf_params& params = problem.stage(0).operands.params;
  std::string text = fmt::format("{:a} {:a}", params.output_min, params.output_max);
  for (const Role role : {kInput, kInput2, kWeights, kBias, kOutput}) {
    if (role == kInput2 && problem.stage(0).packed[role].empty()) continue;
    const Quantization& q = problem.quantization(role);
    text += fmt::format(" {} {:a} {:a}", q.zero_point, q.scale, fmt::join(q.channel_scales, ","));
    for (size_t i = 0; role != kOutput && i < (role <= kInput2 ? c.setups.size() : 1); ++i) {
      const std::vector<std::byte>& bytes = problem.stage(i).packed[role];
      for (const std::byte byte : bytes) text += static_cast<char>(byte);
    }
  }
  return Hash(text);
}

}  // namespace lanefuzz
