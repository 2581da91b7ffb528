// The mutator as a shared object for afl-fuzz, for the operator that LANEFUZZ_OP names.

#include <cstdlib>

#include "fuzz/mutator.h"
#include "testers/case/random.h"
#include "testers/operators/registry.h"

namespace {

struct State {
  const lanefuzz::Operator& op;
  lanefuzz::Random random;
  std::string output;
};

}  // namespace

LF_EXPORT void* afl_custom_init(void*, unsigned seed) {
  return new State{lanefuzz::FindOperator(std::getenv("LANEFUZZ_OP")), lanefuzz::Random(seed)};
}

LF_EXPORT size_t afl_custom_fuzz(State* state, const char* input, size_t size, char** out,
                                 const char* other, size_t other_size, size_t max_size) {
  const uint32_t seed = state->random.Next();
  state->output =
      other != nullptr && state->random.OneIn(4)
          ? lanefuzz::CrossOver(state->op, {input, size}, {other, other_size}, max_size, seed)
          : lanefuzz::Mutate(state->op, {input, size}, max_size, seed);
  *out = state->output.data();
  return state->output.size();
}

LF_EXPORT void afl_custom_deinit(State* state) { delete state; }
