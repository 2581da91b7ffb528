#include "kernels/builtin/routine.h"

#include "kernels/drivers/drivers.h"

namespace lanefuzz::builtin {
namespace {

const char* PlanRoutine(void* state, const lf_call* call, lf_plan* plan) {
  const Routine& routine = *static_cast<const Routine*>(state);
  if (routine.scratch_bytes != nullptr) plan->scratch_bytes = routine.scratch_bytes(*call);
  return nullptr;
}

const char* RunRoutine(void* state, const lf_call* call) {
  static_cast<const Routine*>(state)->run(*call);
  return nullptr;
}

}  // namespace

void AddRoutines(const lf_host* host, std::initializer_list<Routine> routines, const char* isa,
                 const char* cpu) {
  for (const Routine& routine : routines) {
    const drivers::Text name("%s-%s", routine.name, isa);
    lf_contract contract = routine.contract;
    contract.cpu = cpu;
    lf_add_kernel(host,
                  {.name = name.chars,
                   .op = routine.op,
                   .type = routine.type,
                   .isa = isa,
                   .context = &routine,
                   .plan = PlanRoutine,
                   .run = RunRoutine},
                  contract);
  }
}

}  // namespace lanefuzz::builtin
