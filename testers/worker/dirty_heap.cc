// For a program without ASan. As there, the start of each fresh block is dirty. glibc's own
// M_PERTURB would fill all of it, and a library may ask for gigabytes that it never touches.

#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#if !__has_feature(address_sanitizer)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*)
extern "C" void* __libc_malloc(size_t size);
extern "C" void* __libc_memalign(size_t alignment, size_t size);

namespace {

void* Dirtied(void* block, size_t size) {
  constexpr size_t kMostDirty = 4096;
  return block != nullptr ? std::memset(block, 0xbe, std::min(size, kMostDirty)) : nullptr;
}

// What one case frees is kept for the next.
[[gnu::constructor]] void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace

#define LF_REPLACES extern "C" [[gnu::visibility("default")]]

LF_REPLACES void* malloc(size_t size) { return Dirtied(__libc_malloc(size), size); }

LF_REPLACES void* aligned_alloc(size_t alignment, size_t size) {
  return Dirtied(__libc_memalign(alignment, size), size);
}

LF_REPLACES void* memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

LF_REPLACES int posix_memalign(void** result, size_t alignment, size_t size) {
  void* block = aligned_alloc(alignment, size);
  if (block == nullptr) return errno;
  *result = block;
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-*)

#endif
