#include "kernels/adapters/xnnpack/library.h"

#include <dlfcn.h>
#include <link.h>
#include <xnnpack.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <map>
#include <span>

namespace lanefuzz::xnnpack {
namespace {

using recorder::Host;
using recorder::Record;
using recorder::Term;

const Isa* held_isa = nullptr;

// Sizes of the blocks in use, which `reallocate` needs. XNNPACK allocates only while it creates or
// sets up an operator, on the calling thread, and frees all of it with the operator.
std::map<void*, size_t> block_sizes;

void* AllocateAligned(void*, size_t alignment, size_t bytes) {
  void* block = Host().allocate(&Host(), "XNNPACK's own buffer", bytes, alignment);
  if (block != nullptr) block_sizes[block] = bytes;
  return block;
}

void* Allocate(void*, size_t bytes) {
  return AllocateAligned(nullptr, alignof(std::max_align_t), bytes);
}

void Release(void*, void* block) {
  if (block == nullptr) return;
  if (block_sizes.erase(block) == 0) recorder::Abort("XNNPACK", "freed a block that is not in use");
  Host().release(&Host(), block);
}

// Always moves the block, so that a pointer kept into the old one shows.
void* Reallocate(void*, void* old, size_t bytes) {
  void* block = Allocate(nullptr, bytes);
  if (block == nullptr) return nullptr;
  if (const auto found = block_sizes.find(old); found != block_sizes.end()) {
    std::memcpy(block, old, std::min(bytes, found->second));
  }
  Release(nullptr, old);
  return block;
}

constexpr xnn_allocator kAllocator = {nullptr, Allocate,        Reallocate,
                                      Release, AllocateAligned, Release};

// A reproducer guards the library's own buffers as well, or an overrun of one would not show.
constexpr char kPreamble[] = R"(#include <cpuinfo.h>
#include <xnnpack.h>

static void* allocate(void* _, size_t size) { return guarded(size, 16); }
static void* aligned(void* _, size_t alignment, size_t size) { return guarded(size, alignment); }
static void release(void* _, void* block) { if (block) retire(block); }
static void* reallocate(void* _, void* old, size_t size) {
  void* block = allocate(_, size);
  if (old) memcpy(block, old, size < size_of(old) ? size : size_of(old)), retire(old);
  return block;
}
static const struct xnn_allocator allocator = {0, allocate, reallocate, release, aligned, release};)";

std::span<const uint8_t> BuildId(const char* image) {
  const auto* elf = reinterpret_cast<const ElfW(Ehdr)*>(image);
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(image + elf->e_phoff);
  const auto padded = [](size_t bytes) { return (bytes + 3) / 4 * 4; };
  for (const auto& segment : std::span(segments, elf->e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const char* next = image + segment.p_vaddr;
    for (const char* end = next + segment.p_memsz; next < end;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(next);
      const char* data = next + sizeof *note + padded(note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID) {
        return {reinterpret_cast<const uint8_t*>(data), note->n_descsz};
      }
      next = data + padded(note->n_descsz);
    }
  }
  return {};
}

}  // namespace

void Initialize(const Isa& isa) {
  Record(LF_SECTION_FILE, kPreamble);
  Record(LF_SECTION_LINK, "-lXNNPACK -lcpuinfo -lpthreadpool");
  held_isa = &isa;
  HoldTo(isa);
  if (LF_CALL(xnn_initialize, Term(&kAllocator, "&allocator")) != xnn_status_success) {
    recorder::Abort("xnn_initialize", "failed");
  }
}

const Isa& HeldIsa() { return *held_isa; }

void RequireAccepted(xnn_status status, std::string_view function) {
  switch (status) {
    case xnn_status_success:
      return;
    case xnn_status_invalid_parameter:
      throw Declined{"xnn_status_invalid_parameter"};
    case xnn_status_unsupported_parameter:
      throw Declined{"xnn_status_unsupported_parameter"};
    case xnn_status_unsupported_hardware:
      throw Declined{"xnn_status_unsupported_hardware"};
    case xnn_status_out_of_memory:
      throw Declined{"xnn_status_out_of_memory"};
    default:
      recorder::Abort(function, "failed with status " + std::to_string(status));
  }
}

const Term<pthreadpool_t>& ThreadPool(int threads) {
  static std::map<int, Term<pthreadpool_t>> pools;
  Term<pthreadpool_t>& pool = pools[threads];
  if (threads > 1 && pool.value == nullptr) {
    pool = LF_KEEP("pool", pthreadpool_create, threads);
    if (pool.value == nullptr) recorder::Abort("pthreadpool_create", "failed");
    LetSleep(threads);  // they spin until their first job, and a small case may have none for them
  }
  return pool;
}

void LetSleep(int threads) {
  pthreadpool_parallelize_1d(
      ThreadPool(threads).value, [](void*, size_t) {}, nullptr, threads,
      PTHREADPOOL_FLAG_YIELD_WORKERS);
}

std::string Identity() {
  Dl_info object;
  dladdr(reinterpret_cast<void*>(xnn_initialize), &object);
  const auto id = BuildId(static_cast<const char*>(object.dli_fbase));
  if (id.size() < 4) return std::string("XNNPACK at ") + object.dli_fname;
  char text[32];
  std::snprintf(text, sizeof text, "XNNPACK build %02x%02x%02x%02x", id[0], id[1], id[2], id[3]);
  return text;
}

}  // namespace lanefuzz::xnnpack
