#include "kernels/adapters/acl/library.h"

#include <arm_compute/core/TensorInfo.h>
#include <arm_compute/core/Version.h>
#include <arm_compute/runtime/BlobLifetimeManager.h>
#include <arm_compute/runtime/IAllocator.h>
#include <arm_compute/runtime/MemoryManagerOnDemand.h>
#include <arm_compute/runtime/MemoryRegion.h>
#include <arm_compute/runtime/NEON/functions/NEFloor.h>
#include <arm_compute/runtime/PoolManager.h>
#include <arm_compute/runtime/Scheduler.h>

namespace lanefuzz::acl {
namespace {

using namespace arm_compute;
using recorder::Host;

[[maybe_unused]] Isa held_isa = Isa::kNeon;

// The host takes all memory back after a case.
struct GuardedAllocator : IAllocator {
  void* allocate(size_t size, size_t alignment) override {
    return Host().allocate(&Host(), "the layer's working memory", size, alignment);
  }
  void free(void*) override {}
  std::unique_ptr<IMemoryRegion> make_region(size_t size, size_t alignment) override {
    return std::make_unique<MemoryRegion>(allocate(size, alignment), size);
  }
};

// A reproducer guards that memory as well, or an overrun of it would not show.
constexpr char kPreamble[] = R"(#include <cstdint>
#include <arm_compute/runtime/BlobLifetimeManager.h>
#include <arm_compute/runtime/IAllocator.h>
#include <arm_compute/runtime/MemoryManagerOnDemand.h>
#include <arm_compute/runtime/MemoryRegion.h>
#include <arm_compute/runtime/NEON/NEFunctions.h>
#include <arm_compute/runtime/PoolManager.h>
#include <arm_compute/runtime/Scheduler.h>

using namespace arm_compute;

static struct : IAllocator {
  void* allocate(size_t size, size_t alignment) override { return guarded(size, alignment); }
  void free(void*) override {}
  std::unique_ptr<IMemoryRegion> make_region(size_t size, size_t alignment) override {
    return std::make_unique<MemoryRegion>(allocate(size, alignment), size);
  }
} allocator;)";

}  // namespace

void Initialize() {
  recorder::Record(LF_SECTION_FILE, kPreamble);
  recorder::Record(LF_SECTION_LINK, kIsCurrent
                                        ? "-std=gnu++17 -larm_compute -lstdc++"
                                        : "-std=gnu++17 -larm_compute -larm_compute_core -lstdc++");
  // The library starts its threads as it is loaded, and a forked child would wait for them forever.
  Scheduler::get().set_num_threads(1);
}

std::string Identity() {
  // It starts "arm_compute_version=v20.08 Build options".
  const std::string build = build_information();
  const size_t start = build.find("=v") + 2;
  return "Arm Compute Library " + build.substr(start, build.find(' ') - start);
}

void SetProcessor(int threads, Isa isa) {
  LF_CALL(Scheduler::get().set_num_threads, threads);
#if LF_ACL_CURRENT
  held_isa = isa;
  const auto record = [](const char* function, bool has) {
    recorder::Record(LF_SECTION_FILE,
                     recorder::Join({"bool CPUInfo::", function, "() const { return ",
                                     has ? "true" : "false", "; }"}));
  };
  record("has_dotprod", isa >= Isa::kNeonDot);
  record("has_i8mm", isa >= Isa::kNeonI8mm);
  record("has_sme2", isa >= Isa::kSme2);
#else
  LF_CALL(Scheduler::get().cpu_info().set_dotprod, isa >= Isa::kNeonDot);
#endif
}

bool HasF16() {
  const TensorInfo half(TensorShape(1), 1, DataType::F16);
  return kIsCurrent && static_cast<bool>(NEFloor::validate(&half, &half));
}

// Debian builds without assertions, so `configure` checks nothing itself.
void RequireValid(const Term<Status>& status) {
  recorder::RecordStatement({status.text, ".throw_if_error()"});
  if (status.value) return;
  // The description is "in FUNCTION FILE:LINE: PROBLEM".
  const std::string description = status.value.error_description();
  throw Declined{description.substr(description.rfind('/', description.find(": ")) + 1)};
}

MemoryManager NewMemoryManager() {
  return LF_KEEP("manager", std::make_shared<MemoryManagerOnDemand>,
                 LF_TERM(std::make_shared<BlobLifetimeManager>),
                 LF_TERM(std::make_shared<PoolManager>));
}

void Populate(const MemoryManager& manager) {
  static GuardedAllocator allocator;
  LF_METHOD(manager, populate, LF_NAMED(allocator), 1);
}

}  // namespace lanefuzz::acl

#if LF_ACL_CURRENT
// The library can no longer be told what the processor has. It calls these in place of its own.
__attribute__((visibility("default"))) bool arm_compute::CPUInfo::has_dotprod() const {
  return lanefuzz::acl::held_isa >= lanefuzz::acl::Isa::kNeonDot;
}

__attribute__((visibility("default"))) bool arm_compute::CPUInfo::has_i8mm() const {
  return lanefuzz::acl::held_isa >= lanefuzz::acl::Isa::kNeonI8mm;
}

__attribute__((visibility("default"))) bool arm_compute::CPUInfo::has_sme2() const {
  return lanefuzz::acl::held_isa >= lanefuzz::acl::Isa::kSme2;
}
#endif
