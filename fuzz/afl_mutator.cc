// The mutator as a shared object for afl-fuzz, which has the shared job from the supervisor.

#include "fuzz/target/mutator.h"
#include "fuzz/target/shared_job.h"
#include "testers/case/random.h"
#include "testers/declared/declaration.h"
#include "testers/operators/registry.h"
#include "testers/worker/process.h"

namespace {

// AFL++ would stay with a fruitful input for thousands of cases, nearly all of one type.
constexpr uint32_t kMutantsPerVisit = 32;

struct State {
  lanefuzz::SharedJob& shared;
  const lanefuzz::Operator& op;
  lanefuzz::Random random;
  std::string output;
};

}  // namespace

LF_EXPORT void* afl_custom_init(void*, unsigned seed) {
  lanefuzz::SharedJob& shared = *lanefuzz::MapSharedJob(lanefuzz::kChannelFd);
  lanefuzz::Redeclare(shared.declarations.view());
  return new State{shared, lanefuzz::FindOperator(shared.op.view()), lanefuzz::Random(seed)};
}

LF_EXPORT uint32_t afl_custom_fuzz_count(State* state, const char*, size_t) {
  if (const size_t left = state->shared.first_inputs.Left(); left > 0) return left + 1;
  return state->shared.without_mutator ? 0 : kMutantsPerVisit;
}

LF_EXPORT size_t afl_custom_fuzz(State* state, const char* input, size_t size, char** out,
                                 const char* other, size_t other_size, size_t max_size) {
  const uint32_t seed = state->random.Next();
  if (const auto opening = state->shared.first_inputs.Take()) {
    state->output = *opening;
  } else if (state->shared.without_mutator) {
    state->output = "\n";  // no case: the rest of a visit whose first inputs were cut
  } else if (other != nullptr && state->random.OneIn(4)) {
    state->output =
        lanefuzz::CrossOver(state->op, {input, size}, {other, other_size}, max_size, seed);
  } else {
    state->output = lanefuzz::Mutate(state->op, {input, size}, max_size, seed);
  }
  *out = state->output.data();
  return state->output.size();
}

LF_EXPORT void afl_custom_deinit(State* state) { delete state; }
