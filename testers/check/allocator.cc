#include "testers/check/allocator.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "testers/check/arena.h"
#include "testers/check/poison.h"

namespace lanefuzz {

std::string Allocations::Note() const {
  if (failed_name == nullptr) return "";
  return fmt::format("after allocation {} ({}) had failed\n", failing, failed_name);
}

void* AllocateForKernel(const lf_host*, const char* name, size_t bytes, size_t alignment) {
  if (name == nullptr) name = "an allocation";
  if (++allocations.count == allocations.failing) {
    allocations.failed_name = name;
    return nullptr;
  }
  const size_t exact = allocations.exact_alignment;
  Arena& arena = Arena::Get();
  const Buffer& buffer = arena.Allocate(
      {.name = name,
       .size = bytes,
       .alignment = std::bit_ceil(std::min<size_t>(std::max(alignment, exact), 4096)),
       .pattern = DirtPattern(arena.placement()),
       .is_exact = exact != 0});
  buffer.FillWithPattern();
  return buffer.data;
}

void ReleaseForKernel(const lf_host*, void* memory) {
  if (Buffer* buffer = Arena::Get().Find(memory)) Arena::Retire(*buffer);
}

}  // namespace lanefuzz
