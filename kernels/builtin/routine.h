// Kernels that are a whole operator, and so need no driver.
#ifndef LANEFUZZ_KERNELS_BUILTIN_ROUTINE_H_
#define LANEFUZZ_KERNELS_BUILTIN_ROUTINE_H_

#include <initializer_list>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::builtin {

struct Routine {
  const char* name;  // without the ISA
  const char* op;
  lf_type type;
  lf_contract contract;                     // without the CPU's features
  size_t (*scratch_bytes)(const lf_call&);  // null for none
  void (*run)(const lf_call&);
};

// Those of norm, rope, attention and masked softmax.
namespace scalar {
extern const std::initializer_list<Routine> kTransformer;
}
namespace avx2 {
extern const std::initializer_list<Routine> kTransformer;
}

void AddRoutines(const lf_host* host, std::initializer_list<Routine> routines, const char* isa,
                 const char* cpu);

}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_ROUTINE_H_
