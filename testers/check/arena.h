// Guarded memory. Each buffer lies against a guard page at one end, and a checked margin at the
// other. A touched guard page is opened and noted, so the kernel finishes and the process lives.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "testers/check/verdict.h"
#include "testers/tensor/descriptor.h"

namespace lanefuzz {

// The end of each buffer that touches its guard page.
enum class Placement { kEnd, kStart };

// Four bytes that repeat through memory, in step with the address.
struct Pattern {
  uint32_t word;

  void Fill(std::byte* begin, std::byte* end) const;
  // The first byte that differs, or null.
  const std::byte* FindChange(const std::byte* begin, const std::byte* end) const;
};

struct BufferSpec {
  const char* name;
  size_t size;
  size_t alignment;
  size_t slack;  // bytes past the end that may be read
  Pattern pattern;
  bool is_exact = false;  // it is aligned no further than `alignment`
  // Of a sparse buffer, which has memory only around these. The holes between read as zeros, and
  // writing there is like touching a guard page.
  std::vector<Stretch> stretches = {};
};

struct Buffer : BufferSpec {
  std::byte* data;
  std::byte* pages;  // the accessible memory around it
  size_t pages_size;
  bool retired = false;

  std::byte* end() const { return data + size; }

  // Calls visit(begin, end) on all of it that is not a hole.
  void ForEachPart(auto visit) const {
    if (stretches.empty()) visit(data, end());
    for (const Stretch& part : stretches) visit(data + part.begin, data + part.end);
  }
  void FillWithPattern() const;
  // The first byte that differs from the pattern, or null.
  const std::byte* FindChange() const;
};

class Arena {
 public:
  // Signal handlers and the ABI's callbacks need it, so there is one per process.
  static Arena& Get();

  // Takes back every buffer.
  void Reset(Placement placement);
  Placement placement() const { return placement_; }

  // The margins hold the pattern; the buffer itself is for the caller to fill.
  Buffer& Allocate(const BufferSpec& spec);
  // Lays a new buffer out in the same pages, if they are large enough.
  Buffer& Reuse(Buffer& old, const BufferSpec& spec);
  // Fills the buffer with its pattern, which must then stay.
  static void Retire(Buffer& buffer);

  // The buffer that holds `address`, its guard pages included, or null.
  Buffer* Find(const void* address);

  // For a signal handler: opens the guard page at `address`. False if it is none, or if so many
  // are open that the kernel must have run away.
  bool OpenGuard(void* address, void* instruction);

  // The first stray access since the last call: to a guard page, a margin or a retired buffer.
  std::optional<Verdict> Inspect();

 private:
  struct Touch {
    const Buffer* buffer;
    std::byte* address;
    void* instruction;
  };

  void TakePages(Buffer& buffer);
  void Place(Buffer& buffer) const;
  std::optional<Verdict> CloseGuards();

  Placement placement_ = Placement::kEnd;
  std::deque<Buffer> buffers_;
  std::vector<std::byte*> spare_[64];  // by the logarithm of their size
  std::atomic_flag touching_;
  Touch touches_[64];
  size_t touch_count_ = 0;
};

}  // namespace lanefuzz
