#include "fuzz/reproducer/c_helpers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "testers/check/poison.h"

namespace lanefuzz {
namespace {

constexpr char kFail[] = R"(static int failures;
#define FAIL(...) (failures++ < 10 ? fprintf(stderr, "FAILED: " __VA_ARGS__) : 0))";

constexpr char kFind[] =
    R"(/* A buffer has pages of its own, between two guards. What its data leaves of them is poison. */
enum { GUARD = 4 << 20 };
static struct buffer {
  const char* name;
  uint32_t poison;
  int writable;           /* the library may do as it likes with the data */
  char *pages, *expected; /* and what they should hold */
  size_t length;          /* of both */
  char* data;
  size_t size;
  struct buffer* next;
} *buffers;

static struct buffer* find(const void* address) {
  struct buffer* b = buffers;
  while (b && (uintptr_t)address - (uintptr_t)b->pages + GUARD >= b->length + 2 * GUARD)
    b = b->next;
  return b;
})";

constexpr char kWipe[] = R"(static void wipe(void* data) {
  struct buffer* b = find(data);
  for (size_t i = 0; i < b->length; i += 4) memcpy(b->pages + i, &b->poison, 4);
  memcpy(b->expected, b->pages, b->length);
})";

// By Placement.
constexpr const char* kLayOut[] = {
    R"(/* The data ends `slack` bytes, which may be read, before the guard. */
static void* lay_out(struct buffer* b, size_t size, size_t alignment, size_t slack) {
  b->size = size;
  b->data = b->pages + (b->length - slack - size) / alignment * alignment;
  wipe(b->data);
  return b->data;
})",
    R"(/* The data starts right after the guard, which suits any alignment and slack. */
static void* lay_out(struct buffer* b, size_t size, size_t alignment, size_t slack) {
  b->size = size;
  b->data = b->pages;
  wipe(b->data);
  return b->data;
})"};

constexpr char kPlace[] =
    R"(static void* place(const char* name, size_t size, size_t alignment, size_t slack, uint32_t poison) {
  size_t length = sysconf(_SC_PAGESIZE);
  while (length < size + slack + alignment + 64) length *= 2;
  char* guard = (char*)mmap(0, length + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (guard == MAP_FAILED || mprotect(guard + GUARD, length, PROT_READ | PROT_WRITE)) abort();
  struct buffer* b = (struct buffer*)malloc(sizeof *b);
  char* expected = (char*)malloc(length);
  *b = (struct buffer){name, poison, 0, guard + GUARD, expected, length, NULL, 0, buffers};
  return lay_out(buffers = b, size, alignment, slack);
})";

constexpr char kReuse[] =
    R"(static void* reuse(void* old, size_t size, size_t alignment, size_t slack) {
  return lay_out(find(old), size, alignment, slack);
})";

constexpr char kGuarded[] = R"(static void* guarded(size_t size, size_t alignment) {{
  void* data = place("the library's buffer", size, alignment ? alignment : 1, 0, {:#x});
  buffers->writable = 1;
  return data;
}})";

constexpr char kSizeOf[] = "static size_t size_of(void* data) { return find(data)->size; }";

constexpr char kRetire[] = R"(/* Stands for free: from now on the buffer is all poison. */
static void retire(void* data) {
  find(data)->name = "a freed buffer";
  find(data)->writable = 0;
  wipe(data);
})";

constexpr char kCheckMemory[] = R"(static void check_memory(void) {
  for (struct buffer* b = buffers; b; b = b->next) {
    if (b->writable) memcpy(b->expected + (b->data - b->pages), b->data, b->size);
    size_t i = 0;
    while (i < b->length && b->pages[i] == b->expected[i]) i++;
    if (i == b->length) continue;
    FAIL("stray write at offset %td of %s (%zu bytes)\n", b->pages + i - b->data, b->name, b->size);
    memcpy(b->expected, b->pages, b->length);
  }
})";

constexpr char kWatch[] = R"(static void on_signal(int number, siginfo_t* info, void* context) {
  struct buffer* b = number == SIGSEGV ? find(info->si_addr) : NULL;
  if (b) {
    FAIL("stray access at offset %td of %s (%zu bytes)\n", (char*)info->si_addr - b->data, b->name,
         b->size);
  } else {
    FAIL("%s\n", number == SIGALRM ? "the library hangs" : strsignal(number));
  }
  _exit(1);
}

static void watch(unsigned seconds) {
  static struct sigaction action;
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM};
  for (int i = 0; i < 6; i++) sigaction(signals[i], &action, NULL);
  alarm(seconds);
})";

constexpr char kTensor[] = R"(struct tensor {
  void* data;
  size_t element_size, rank, shape[6], stride[6]; /* strides are in bytes */
};

/* By row-major index; null past the last. */
static char* element(struct tensor t, size_t index) {
  char* address = (char*)t.data;
  for (size_t axis = t.rank; axis-- > 0; index /= t.shape[axis])
    address += index % t.shape[axis] * t.stride[axis];
  return index == 0 ? address : NULL;
}

static void accept_change(char* address, size_t size) {
  struct buffer* b = find(address);
  memcpy(b->expected + (address - b->pages), address, size);
})";

constexpr char kStore[] = R"(static void store(struct tensor t, const void* values) {
  for (size_t i = 0; element(t, i); i++) {
    memcpy(element(t, i), (const char*)values + i * t.element_size, t.element_size);
    accept_change(element(t, i), t.element_size);
  }
})";

constexpr char kAcceptBorder[] =
    R"(/* The library may write in the border of `t`, which is the rest of `whole`. */
static void accept_border(struct tensor t, struct tensor whole) {
  struct buffer* b = find(t.data);
  char* before = (char*)memcpy(malloc(b->length), b->expected, b->length);
  for (size_t i = 0; element(whole, i); i++) accept_change(element(whole, i), t.element_size);
  for (size_t i = 0; element(t, i); i++) {
    const size_t offset = element(t, i) - b->pages;
    memcpy(b->expected + offset, before + offset, t.element_size);
  }
  free(before);
})";

// By lf_element.
constexpr const char* kLoad[] = {
    "static float load(const void* address) { return *(const float*)address; }",
    R"(static float load(const void* address) {
  const int half = *(const uint16_t*)address, exponent = half >> 10 & 31, fraction = half & 1023;
  const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                     : exponent == 0 ? ldexpf(fraction, -24)
                                     : ldexpf(1024 + fraction, exponent - 25);
  return half >> 15 ? -size : size;
})",
    "static float load(const void* address) { return *(const uint8_t*)address; }",
    "static float load(const void* address) { return *(const int8_t*)address; }"};

// Comments and strings are skipped, since their words are not uses.
void AddIdentifiers(std::string_view code, std::set<std::string_view>& identifiers) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  while (!code.empty()) {
    size_t length = std::find_if_not(code.begin(), code.end(), in_word) - code.begin();
    if (length > 0) identifiers.insert(code.substr(0, length));
    if (code.starts_with("/*")) length = code.find("*/");
    if (code.starts_with('"')) length = std::min(code.find_first_of("\"\n", 1), code.size()) + 1;
    code.remove_prefix(std::clamp<size_t>(length, 1, code.size()));
  }
}

}  // namespace

std::vector<Definition> CHelpers(Placement placement, lf_element output) {
  return {{"FAIL", kFail},
          {"find", kFind},
          {"wipe", kWipe},
          {"lay_out", kLayOut[static_cast<int>(placement)]},
          {"place", kPlace},
          {"reuse", kReuse},
          {"guarded", fmt::format(kGuarded, DirtPattern(placement).word)},
          {"size_of", kSizeOf},
          {"retire", kRetire},
          {"check_memory", kCheckMemory},
          {"watch", kWatch},
          {"tensor", kTensor},
          {"store", kStore},
          {"accept_border", kAcceptBorder},
          {"load", kLoad[output]}};
}

std::string UsedDefinitions(const std::vector<Definition>& definitions, std::string_view code) {
  std::set<std::string_view> used;
  AddIdentifiers(code, used);
  std::string text;
  for (auto definition = definitions.rbegin(); definition != definitions.rend(); ++definition) {
    if (!used.contains(definition->name)) continue;
    AddIdentifiers(definition->text, used);
    text.insert(0, definition->text + "\n\n");
  }
  return text;
}

}  // namespace lanefuzz
