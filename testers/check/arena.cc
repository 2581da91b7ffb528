#include "testers/check/arena.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <system_error>
#include <utility>

#include "testers/check/sanitizer.h"
#include "testers/check/site.h"

namespace lanefuzz {
namespace {

constexpr size_t kGuardBytes = size_t{4} << 20;  // address space only: a stray row lands in it too
constexpr size_t kMarginBytes = 64;
constexpr size_t kLargestSpare = size_t{256} << 10;

size_t PageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

std::byte* AlignDown(std::byte* address, size_t alignment) {
  return address - (reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

size_t PagesFor(const BufferSpec& spec) {
  return std::max(std::bit_ceil(spec.size + spec.slack + spec.alignment + kMarginBytes),
                  PageSize());
}

std::byte* MarginBegin(const Buffer& b) {
  return b.data - std::min<size_t>(b.data - b.pages, kMarginBytes);
}
std::byte* MarginEnd(const Buffer& b) {
  return std::min(b.end() + b.slack + kMarginBytes, b.pages + b.pages_size);
}

uint64_t WordAt(Pattern pattern, const std::byte* address) {
  const uint64_t word = pattern.word | uint64_t{pattern.word} << 32;
  return std::rotr(word, static_cast<int>(reinterpret_cast<uintptr_t>(address) % 4 * 8));
}

Verdict StrayAccess(Kind kind, const Buffer& buffer, const std::byte* address) {
  const auto [side, bytes] = address < buffer.data ? std::pair(Side::kBefore, buffer.data - address)
                             : address < buffer.end()
                                 ? std::pair(Side::kRetired, address - buffer.data)
                                 : std::pair(Side::kAfter, address - buffer.end() + 1);
  return Failed(
      kind, {buffer.name, side},
      {bytes, buffer.end() - buffer.data, static_cast<int64_t>(buffer.slack), buffer.retired});
}

}  // namespace

void Pattern::Fill(std::byte* begin, std::byte* end) const {
  uint64_t bytes = WordAt(*this, begin);
  for (; end - begin >= 8; begin += 8) std::memcpy(begin, &bytes, 8);
  for (; begin != end; bytes >>= 8) *begin++ = static_cast<std::byte>(bytes);
}

const std::byte* Pattern::FindChange(const std::byte* begin, const std::byte* end) const {
  uint64_t bytes = WordAt(*this, begin);
  // There is almost never a change, so first ask whether there is one, without branches.
  const size_t words = (end - begin) / 8;
  uint64_t difference = 0;
  for (size_t i = 0; i < words; ++i) {
    uint64_t found = 0;
    std::memcpy(&found, begin + 8 * i, 8);
    difference |= found ^ bytes;
  }
  for (begin += difference == 0 ? 8 * words : 0; begin != end;
       ++begin, bytes = std::rotr(bytes, 8)) {
    if (*begin != static_cast<std::byte>(bytes)) return begin;
  }
  return nullptr;
}

Arena& Arena::Get() {
  static Arena& arena = *new Arena;
  return arena;
}

void Arena::Reset(Placement placement) {
  CloseGuards();
  for (const Buffer& buffer : buffers_) {
    if (buffer.pages_size <= kLargestSpare) {
      spare_[std::countr_zero(buffer.pages_size)].push_back(buffer.pages);
    } else {
      munmap(buffer.pages - kGuardBytes, buffer.pages_size + 2 * kGuardBytes);
    }
  }
  buffers_.clear();
  placement_ = placement;
}

std::byte* Arena::TakePages(size_t size) {
  std::vector<std::byte*>& spare = spare_[std::countr_zero(size)];
  if (!spare.empty()) {
    std::byte* pages = spare.back();
    spare.pop_back();
    return pages;
  }
  void* mapping = mmap(nullptr, size + 2 * kGuardBytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  std::byte* pages = static_cast<std::byte*>(mapping) + kGuardBytes;
  if (mapping == MAP_FAILED || mprotect(pages, size, PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot map {} bytes", size));
  }
  return pages;
}

void Arena::Place(Buffer& b) const {
  b.data = placement_ == Placement::kStart
               ? b.pages
               : AlignDown(b.pages + b.pages_size - b.slack - b.size, b.alignment);
  b.pattern.Fill(MarginBegin(b), b.data);
  b.pattern.Fill(b.end(), MarginEnd(b));
}

Buffer& Arena::Allocate(const BufferSpec& spec) {
  const size_t size = PagesFor(spec);
  Buffer& buffer = buffers_.emplace_back(Buffer{spec, nullptr, TakePages(size), size});
  Place(buffer);
  return buffer;
}

Buffer& Arena::Reuse(Buffer& old, const BufferSpec& spec) {
  Retire(old);
  if (PagesFor(spec) > old.pages_size) return Allocate(spec);
  old = Buffer{spec, nullptr, old.pages, old.pages_size};
  Place(old);
  return old;
}

void Arena::Retire(Buffer& buffer) {
  buffer.retired = true;
  buffer.pattern.Fill(buffer.data, buffer.end());
}

Buffer* Arena::Find(const void* address) {
  for (Buffer& b : buffers_) {
    if (address >= b.pages - kGuardBytes && address < b.pages + b.pages_size + kGuardBytes)
      return &b;
  }
  return nullptr;
}

bool Arena::OpenGuard(void* address, void* instruction) {
  const Buffer* buffer = Find(address);
  if (buffer == nullptr ||
      (address >= buffer->pages && address < buffer->pages + buffer->pages_size))
    return false;
  std::byte* page = AlignDown(static_cast<std::byte*>(address), PageSize());
  while (touching_.test_and_set()) {
  }
  // Another of the kernel's threads may have opened it meanwhile.
  bool open = std::any_of(touches_, touches_ + touch_count_,
                          [&](const Touch& t) { return AlignDown(t.address, PageSize()) == page; });
  if (!open && touch_count_ < std::size(touches_) &&
      mprotect(page, PageSize(), PROT_READ | PROT_WRITE) == 0) {
    buffer->pattern.Fill(page, page + PageSize());
    touches_[touch_count_++] = {buffer, static_cast<std::byte*>(address), instruction};
    open = true;
  }
  touching_.clear();
  return open;
}

std::optional<Verdict> Arena::CloseGuards() {
  std::optional<Verdict> worst;
  for (const Touch& touch : std::span(touches_, std::exchange(touch_count_, 0))) {
    std::byte* page = AlignDown(touch.address, PageSize());
    const std::byte* change = touch.buffer->pattern.FindChange(page, page + PageSize());
    const Kind kind = change != nullptr ? Kind::kBadWrite : Kind::kBadRead;
    if (!worst || kind > worst->kind) {
      worst = StrayAccess(kind, *touch.buffer, change != nullptr ? change : touch.address);
      worst->symptom.site = SiteOf(touch.instruction);
      worst->detail = Locate(touch.instruction);
    }
    // A new mapping gives the memory back as well as closing the page.
    constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (mmap(page, PageSize(), PROT_NONE, kFlags, -1, 0) == MAP_FAILED) throw std::bad_alloc();
  }
  return worst;
}

std::optional<Verdict> Arena::Inspect() {
  std::optional<Verdict> touched = CloseGuards();
  if (touched && touched->kind == Kind::kBadWrite) return touched;
  for (const Buffer& b : buffers_) {
    const std::byte* change = b.pattern.FindChange(MarginBegin(b), b.retired ? b.end() : b.data);
    if (change == nullptr) change = b.pattern.FindChange(b.end(), MarginEnd(b));
    if (change != nullptr) return StrayAccess(Kind::kBadWrite, b, change);
  }
  return touched;
}

}  // namespace lanefuzz
