// The mutator as a shared object for afl-fuzz, which has the job's board from the supervisor.

#include "fuzz/board.h"
#include "fuzz/mutator.h"
#include "testers/case/random.h"
#include "testers/operators/registry.h"
#include "testers/worker/process.h"

namespace {

// AFL++ would stay with a fruitful input for thousands of cases, nearly all of one type.
constexpr uint32_t kMutantsPerVisit = 32;

struct State {
  lanefuzz::Board& board;
  const lanefuzz::Operator& op;
  lanefuzz::Random random;
  std::string output;
};

}  // namespace

LF_EXPORT void* afl_custom_init(void*, unsigned seed) {
  lanefuzz::Board& board = *lanefuzz::MapBoard(lanefuzz::kChannelFd);
  return new State{board, lanefuzz::FindOperator(board.op.view()), lanefuzz::Random(seed)};
}

LF_EXPORT uint32_t afl_custom_fuzz_count(State* state, const char*, size_t) {
  if (const size_t left = state->board.openings.Left(); left > 0) return left + 1;
  return state->board.without_mutator ? 0 : kMutantsPerVisit;
}

LF_EXPORT size_t afl_custom_fuzz(State* state, const char* input, size_t size, char** out,
                                 const char* other, size_t other_size, size_t max_size) {
  const uint32_t seed = state->random.Next();
  if (const auto opening = state->board.openings.Take()) {
    state->output = *opening;
  } else if (state->board.without_mutator) {
    state->output = "\n";  // no case: the rest of a visit whose openings were cut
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
