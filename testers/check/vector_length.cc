#include "testers/check/vector_length.h"

#include <sys/prctl.h>

#include <algorithm>
#include <future>

#include "testers/check/cpu.h"

namespace lanefuzz {
namespace {

// By lf_vectors. Arm's have a request of prctl for their length, and one to set it.
constexpr struct {
  std::string_view family, feature;
  int get = 0, set = 0;
} kFamilies[] = {{},
                 {"sve", "sve", PR_SVE_GET_VL, PR_SVE_SET_VL},
                 {"sme", "sme", PR_SME_GET_VL, PR_SME_SET_VL},
                 {"rvv", "v"}};

}  // namespace

std::string_view VectorLength::Family() const { return kFamilies[vectors].family; }

std::string_view VectorLength::Feature() const { return kFamilies[vectors].feature; }

const VectorLength* LengthIn(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kVectorLengths, [&](auto& l) { return name.ends_with(l.Name()); });
  return found != std::end(kVectorLengths) ? found : nullptr;
}

bool DifferInLengthAlone(std::string_view a, std::string_view b) {
  const auto stem = [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  return a != b && stem(a) == stem(b) && LengthIn(a) != nullptr && LengthIn(b) != nullptr;
}

size_t CurrentVectorBytes(lf_vectors vectors) {
  if (vectors == LF_VECTORS_FIXED || !MissingCpuFeatures(kFamilies[vectors].feature).empty())
    return 0;
#if defined(__riscv)
  size_t bytes = 0;
  asm volatile("csrr %0, vlenb" : "=r"(bytes));
  return bytes;
#else
  return prctl(kFamilies[vectors].get) & PR_SVE_VL_LEN_MASK;
#endif
}

bool SwitchTo(const VectorLength& length) {
  const size_t bytes = length.bits / 8;
  const int set = kFamilies[length.vectors].set;
  if (set != 0 && CurrentVectorBytes(length.vectors) != 0) prctl(set, bytes);
  return CurrentVectorBytes(length.vectors) == bytes;
}

// On a thread of its own, so that the caller keeps its lengths.
std::vector<std::string> NativeLengths() {
  const auto try_each = [] {
    std::vector<std::string> names;
    for (const VectorLength& length : kVectorLengths) {
      if (SwitchTo(length)) names.push_back(length.Name());
    }
    return names;
  };
  return std::async(std::launch::async, try_each).get();
}

}  // namespace lanefuzz
