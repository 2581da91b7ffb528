/* As runtime.h, but only what it takes to show one failure in one run. It keeps no list of buffers,
 * so it sees a stray write only in a guard, or around the output. */
#pragma once

#include "fuzz/reproducer/base_runtime.h"

#define FAIL(...) (fprintf(stderr, "FAILED: " __VA_ARGS__), _exit(1))

/* Poisoned memory, which starts or ends at a guard page. The `slack` after it may be read. */
static void* place(const char* name, size_t size, size_t alignment, size_t slack, uint32_t poison) {
  const size_t guard = 4 << 20, length = (size + slack + alignment + 0x10000) / 0x10000 * 0x10000;
  char* pages =
      (char*)mmap(0, length + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) + guard;
  mprotect(pages, length, PROT_READ | PROT_WRITE);
  for (size_t i = 0; i < length; i += 4) memcpy(pages + i, &poison, 4);
  return pages + (GUARD_FIRST ? 0 : (length - slack - size) / alignment * alignment);
}

static size_t sizes[1 << 16]; /* by address: the guards keep buffers megabytes apart */

static void* guarded(size_t size, size_t alignment) {
  void* data = place("the library's buffer", size, alignment ? alignment : 1, 0, DIRT);
  sizes[(uint16_t)((uintptr_t)data >> 22)] = size;
  return data;
}

static size_t size_of(void* data) { return sizes[(uint16_t)((uintptr_t)data >> 22)]; }

static void retire(void* data) { memset(data, DIRT & 0xff, size_of(data)); }

static void on_signal(int number) { FAIL("%s\n", strsignal(number)); }

static void watch(unsigned seconds) {
  for (int number = SIGILL; number <= SIGALRM; number++) signal(number, on_signal);
  alarm(seconds);
}

static void store(struct tensor t, const void* values) {
  for (size_t i = 0; element(t, i); i++)
    memcpy(element(t, i), (const char*)values + i * t.element_size, t.element_size);
}

/* With its elements poisoned again, all that differs on a tensor's pages was written astray. */
static void check_around(struct tensor t, uint32_t poison) {
  char *end = (char*)t.data, *at = end - (uintptr_t)end % 4096;
  for (size_t i = 0; element(t, i); i++) {
    memcpy(element(t, i), (char*)&poison + (uintptr_t)element(t, i) % 4, t.element_size);
    if (element(t, i) > end) end = element(t, i);
  }
  for (; at <= end + (GUARD_FIRST ? 64 : 0) || (uintptr_t)at % 4096 != 0; at++) {
    if (*at != ((char*)&poison)[(uintptr_t)at % 4])
      FAIL("stray write at offset %td of the output\n", at - (char*)t.data);
  }
}
