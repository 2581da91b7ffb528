#include "testers/portability/tensor_hash.h"

#include <fmt/format.h>

#include <cstdio>
#include <vector>

#include "testers/case/random.h"
#include "testers/check/problem.h"

namespace lanefuzz {
namespace {

// By the C library, since versions of fmt differ on how to write a zero.
std::string Hexadecimal(const std::vector<double>& values, const char* separator) {
  std::vector<std::string> words;
  for (const double value : values) {
    char word[32];
    std::snprintf(word, sizeof word, "%a", value);
    words.emplace_back(word);
  }
  return fmt::format("{}", fmt::join(words, separator));
}

}  // namespace

uint64_t HashOfTensors(const Case& c) {
  Problem problem;
  problem.Prepare(c);
  const lf_params& params = problem.stage(0).operands.params;
  std::string text = Hexadecimal({params.output_min, params.output_max}, " ");
  // By stream. The golden hashes hold what an operator without weights or a bias would give them.
  const Operator& op = *c.op;
  for (const int stream : {0, 1, 2, 3, 4}) {
    const size_t i = std::ranges::find(op.operands, stream, &Operand::stream) - op.operands.begin();
    if (i == op.operands.size() && stream == 1) continue;
    Quantization q = i < op.operands.size() ? problem.quantization(i) : Quantization{};
    if (i == op.operands.size() && stream == 2 && IsQuantized(c.type()))
      q = {Mantissa(c.setups[0], stream) * kAutoScale, c.type() == Type::qu8 ? 128 : 0};
    text += fmt::format(" {} {} {}", q.zero_point, Hexadecimal({q.scale}, ""),
                        Hexadecimal({q.channel_scales.begin(), q.channel_scales.end()}, ","));
    for (size_t setup = 0; i < op.first_output && setup < c.setups.size(); ++setup) {
      if (setup > 0 && op.operands[i].use == Operand::kConstant) break;
      for (const std::byte byte : problem.tensor(setup, i).packed) text += static_cast<char>(byte);
    }
  }
  for (size_t i = 0; i < op.first_output; ++i) {
    for (size_t setup = 0; op.operands[i].stream > 4 && setup < c.setups.size(); ++setup) {
      for (const std::byte byte : problem.tensor(setup, i).packed) text += static_cast<char>(byte);
    }
  }
  return Hash(text);
}

}  // namespace lanefuzz
