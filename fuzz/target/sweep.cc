#include "fuzz/target/sweep.h"

#include "testers/case/bytes.h"
#include "testers/case/edit.h"

namespace lanefuzz {

void AddSweep(const Kernel& kernel, std::set<std::string>& inputs) {
  const Case base{kernel.op, {kernel.op->plainest}};
  inputs.insert(Encode(kernel.Fit(base)));
  for (const auto& [term, size] : kernel.tiles) {
    const int last = 2 * size + 1;
    std::set<double> reached;
    // A stride or padding in the domain puts the term some way behind the field that moves it.
    for (int value = 1; value <= 4 * last; ++value) {
      Case c = base;
      SetSlot(c, 0, *term->field, term->slot, value);
      c = kernel.Fit(c);
      const double result = Facts(c, 0)[*term];
      if (reached.insert(result).second) inputs.insert(Encode(c));
      if (result >= last) break;
    }
  }
}

}  // namespace lanefuzz
