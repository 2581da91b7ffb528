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
constexpr size_t kHugePage = size_t{2} << 20;

size_t PageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

std::byte* AlignDown(std::byte* address, size_t alignment) {
  return address - (reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

size_t PagesFor(const BufferSpec& spec) {
  const size_t shift = spec.is_exact ? 2 * spec.alignment : spec.alignment;
  return std::max(std::bit_ceil(spec.size + spec.slack + shift + kMarginBytes), PageSize());
}

// Those of a sparse buffer also catch an offset that has wrapped around.
size_t GuardBytes(const Buffer& b) { return b.stretches.empty() ? kGuardBytes : b.pages_size; }

void Protect(std::byte* begin, size_t size, int access) {
  if (mprotect(begin, size, access) != 0)
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot map {} bytes", size));
}

// Gives each stretch whole pages, with its slack and margins, and widens it to them.
void OpenStretches(Buffer& b) {
  for (Stretch& part : b.stretches) {
    const size_t room = b.slack + kMarginBytes + PageSize() - 1;
    std::byte* begin = std::max(AlignDown(b.data + part.begin - kMarginBytes, PageSize()), b.pages);
    std::byte* end =
        std::min(AlignDown(b.data + part.end + room, PageSize()), b.pages + b.pages_size);
    Protect(begin, end - begin, PROT_READ | PROT_WRITE);
    part = {std::max(begin, b.data) - b.data, std::min(end, b.end()) - b.data};
  }
}

bool IsInPages(const Buffer& b, const void* address) {
  return address >= b.pages && address < b.pages + b.pages_size;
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
  const Side inside = buffer.retired ? Side::kRetired : Side::kGap;
  const auto [side, bytes] = address < buffer.data ? std::pair(Side::kBefore, buffer.data - address)
                             : address < buffer.end()
                                 ? std::pair(inside, address - buffer.data)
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

void Buffer::FillWithPattern() const {
  ForEachPart([&](std::byte* begin, std::byte* end) { pattern.Fill(begin, end); });
}

const std::byte* Buffer::FindChange() const {
  const std::byte* change = nullptr;
  ForEachPart([&](const std::byte* begin, const std::byte* end) {
    if (change == nullptr) change = pattern.FindChange(begin, end);
  });
  return change;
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
      munmap(buffer.pages - GuardBytes(buffer), buffer.pages_size + 2 * GuardBytes(buffer));
    }
  }
  buffers_.clear();
  placement_ = placement;
}

void Arena::TakePages(Buffer& b) {
  b.pages_size = PagesFor(b);
  std::vector<std::byte*>& spare = spare_[std::countr_zero(b.pages_size)];
  if (!spare.empty()) {
    b.pages = spare.back();
    return spare.pop_back();
  }
  void* mapping = mmap(nullptr, b.pages_size + 2 * GuardBytes(b), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot map {} bytes", b.pages_size));
  }
  b.pages = static_cast<std::byte*>(mapping) + GuardBytes(b);
  Protect(b.pages, b.pages_size, b.stretches.empty() ? PROT_READ | PROT_WRITE : PROT_READ);
  // Faulting in small pages would take much of a large case's time.
  if (b.stretches.empty() && b.pages_size >= kHugePage)
    madvise(b.pages, b.pages_size, MADV_HUGEPAGE);
}

void Arena::Place(Buffer& b) const {
  const bool at_start = placement_ == Placement::kStart;
  b.data = at_start ? b.pages : AlignDown(b.pages + b.pages_size - b.slack - b.size, b.alignment);
  if (b.is_exact && b.data == AlignDown(b.data, 2 * b.alignment))
    b.data = at_start ? b.data + b.alignment : b.data - b.alignment;
  OpenStretches(b);
  b.pattern.Fill(MarginBegin(b), b.data);
  b.pattern.Fill(b.end(), MarginEnd(b));
}

Buffer& Arena::Allocate(const BufferSpec& spec) {
  Buffer buffer{spec};
  TakePages(buffer);
  Place(buffer);
  return buffers_.emplace_back(std::move(buffer));
}

Buffer& Arena::Reuse(Buffer& old, const BufferSpec& spec) {
  Retire(old);
  if (PagesFor(spec) > old.pages_size || !spec.stretches.empty() || !old.stretches.empty())
    return Allocate(spec);
  old = Buffer{spec, nullptr, old.pages, old.pages_size};
  Place(old);
  return old;
}

void Arena::Retire(Buffer& buffer) {
  buffer.retired = true;
  buffer.FillWithPattern();
}

Buffer* Arena::Find(const void* address) {
  for (Buffer& b : buffers_) {
    if (address >= b.pages - GuardBytes(b) && address < b.pages + b.pages_size + GuardBytes(b))
      return &b;
  }
  return nullptr;
}

bool Arena::OpenGuard(void* address, void* instruction) {
  const Buffer* buffer = Find(address);
  if (buffer == nullptr || (buffer->stretches.empty() && IsInPages(*buffer, address))) return false;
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
    const bool is_write = change != nullptr || IsInPages(*touch.buffer, page);  // holes can be read
    const Kind kind = is_write ? Kind::kBadWrite : Kind::kBadRead;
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
    const std::byte* change = b.pattern.FindChange(MarginBegin(b), b.data);
    if (change == nullptr && b.retired) change = b.FindChange();
    if (change == nullptr) change = b.pattern.FindChange(b.end(), MarginEnd(b));
    if (change != nullptr) return StrayAccess(Kind::kBadWrite, b, change);
  }
  return touched;
}

}  // namespace lanefuzz
