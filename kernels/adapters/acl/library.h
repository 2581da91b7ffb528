// What the layers of Arm Compute Library share: the scheduler and the source of working memory.
#pragma once

#include <arm_compute/runtime/IMemoryManager.h>

#include <memory>
#include <string>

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

// Layers choose their kernels and size their working memory by these, when they are configured.
void SetProcessor(int threads, bool dot_product);

// Gives one layer its working memory, guarded and dirty.
using MemoryManager = Term<std::shared_ptr<arm_compute::IMemoryManager>>;
MemoryManager NewMemoryManager();

// Comes after the layer is configured.
void Populate(const MemoryManager& manager);

}  // namespace lanefuzz::acl
