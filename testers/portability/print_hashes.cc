// Prints generated inputs of every operator as their case line and the hash of their tensors, for
// one architecture's to be compared with another's.

#include <fmt/core.h>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/operators/registry.h"
#include "testers/portability/tensor_hash.h"
#include "testers/text/case_line.h"

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  using namespace lanefuzz;
  constexpr int kCasesPerOperator = 500;
  Random random(1);
  for (const Operator& op : Operators()) {
    for (int i = 0; i < kCasesPerOperator; ++i) {
      const std::string input = Encode(RandomCase(op, random));
      const std::string line = FormatCase(Fit(Decode(op, input), {}));
      fmt::print("{:016x} {:016x} {}\n", Hash(input), HashOfTensors(ParseCase(line)), line);
    }
  }
}
