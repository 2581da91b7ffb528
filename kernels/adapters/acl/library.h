// What the layers of Arm Compute Library share: the scheduler and the source of working memory.
#pragma once

#include <arm_compute/core/Error.h>
#include <arm_compute/runtime/IMemoryManager.h>

#include <memory>
#include <string>

#include "kernels/adapters/acl/versions.h"
#include "kernels/adapters/recorder/recorder.h"

namespace lanefuzz::acl {

using recorder::Term;

// Thrown from any depth of a translation, and caught before it reaches the C ABI.
struct Declined {
  std::string reason;
};

// It leaves no thread running, so the process may fork afterwards.
void Initialize();

std::string Identity();

// Each has the instructions of those before it.
enum class Isa { kNeon, kNeonDot, kNeonI8mm, kSme2 };

// Layers choose their kernels and size their working memory by these, when they are configured.
void SetProcessor(int threads, Isa isa);

// Whether the library was built with kernels for f16, and this processor can run them.
bool HasF16();

// Throws Declined unless it is the status of a `validate` that has accepted its arguments.
void RequireValid(const Term<arm_compute::Status>& status);

// Gives one layer its working memory, guarded and dirty.
using MemoryManager = Term<std::shared_ptr<arm_compute::IMemoryManager>>;
MemoryManager NewMemoryManager();

// Comes after the layer is configured.
void Populate(const MemoryManager& manager);

}  // namespace lanefuzz::acl
