/* The checker's guarded memory and its checks, for a standalone file. Beside base_runtime.h, it
 * uses two names that depend on the placement:
 *   GUARD_FIRST  whether the data touches the guard before it, or the one after it
 *   DIRT         the poison of what the library allocates */
#pragma once

#include "fuzz/reproducer/base_runtime.h"

static int failures;

#define FAIL(...) (failures++ < 10 ? fprintf(stderr, "FAILED: " __VA_ARGS__) : 0)

/* A buffer has pages of its own, between two guards. What its data leaves of them is poison. */
struct buffer {
  const char* name;
  uint32_t poison;
  int writable;           /* the library may do as it likes with the data */
  char *pages, *expected; /* and what they should hold */
  size_t length;          /* of both */
  char* data;
  size_t size;
  struct buffer* next;
};
static struct buffer* buffers;
enum { GUARD = 4 << 20 };

static struct buffer* find(const void* address) {
  struct buffer* b = buffers;
  while (b && (uintptr_t)address - (uintptr_t)b->pages + GUARD >= b->length + GUARD + GUARD)
    b = b->next;
  return b;
}

static void wipe(void* data) {
  struct buffer* b = find(data);
  for (size_t i = 0; i < b->length; i += 4) memcpy(b->pages + i, &b->poison, 4);
  memcpy(b->expected, b->pages, b->length);
}

/* If not 0, what is laid out next is aligned to this or to what it asks for, and no further. */
static size_t exact_alignment;

/* The `slack` bytes after the data may be read. */
static void* lay_out(struct buffer* b, size_t size, size_t alignment, size_t slack) {
  if (alignment < exact_alignment) alignment = exact_alignment;
  b->size = size;
  b->data = b->pages + (GUARD_FIRST ? 0 : (b->length - slack - size) / alignment * alignment);
  if (exact_alignment && (uintptr_t)b->data % (2 * alignment) == 0)
    b->data = GUARD_FIRST ? b->data + alignment : b->data - alignment;
  wipe(b->data);
  return b->data;
}

static void* place(const char* name, size_t size, size_t alignment, size_t slack, uint32_t poison) {
  size_t length = sysconf(_SC_PAGESIZE);
  const size_t widest = alignment > exact_alignment ? alignment : exact_alignment;
  while (length < size + slack + (exact_alignment ? 2 : 1) * widest + 64) length *= 2;
  char* guard = (char*)mmap(0, GUARD + length + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (guard == MAP_FAILED || mprotect(guard + GUARD, length, PROT_READ | PROT_WRITE)) abort();
  struct buffer* b = (struct buffer*)malloc(sizeof *b);
  char* expected = (char*)malloc(length);
  *b = (struct buffer){name, poison, 0, guard + GUARD, expected, length, NULL, 0, buffers};
  return lay_out(buffers = b, size, alignment, slack);
}

static void* reuse(void* old, size_t size, size_t alignment, size_t slack) {
  return lay_out(find(old), size, alignment, slack);
}

static void* guarded(size_t size, size_t alignment) {
  void* data = place("the library's buffer", size, alignment ? alignment : 1, 0, DIRT);
  buffers->writable = 1;
  return data;
}

static size_t size_of(void* data) { return find(data)->size; }

/* Stands for free: from now on the buffer is all poison. */
static void retire(void* data) {
  find(data)->name = "a freed buffer";
  find(data)->writable = 0;
  wipe(data);
}

static void check_memory(void) {
  for (struct buffer* b = buffers; b; b = b->next) {
    if (b->writable) memcpy(b->expected + (b->data - b->pages), b->data, b->size);
    size_t i = 0;
    while (i < b->length && b->pages[i] == b->expected[i]) i++;
    if (i == b->length) continue;
    FAIL("stray write at offset %td of %s (%zu bytes)\n", b->pages + i - b->data, b->name, b->size);
    memcpy(b->expected, b->pages, b->length);
  }
}

static void on_signal(int number, siginfo_t* info, void* context) {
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
}

static void accept_change(char* address, size_t size) {
  struct buffer* b = find(address);
  memcpy(b->expected + (address - b->pages), address, size);
}

static void store(struct tensor t, const void* values) {
  for (size_t i = 0; element(t, i); i++) {
    memcpy(element(t, i), (const char*)values + i * t.element_size, t.element_size);
    accept_change(element(t, i), t.element_size);
  }
}

/* The library may write in the border of `t`, which is the rest of `whole`. */
static void accept_border(struct tensor t, struct tensor whole) {
  struct buffer* b = find(t.data);
  char* before = (char*)memcpy(malloc(b->length), b->expected, b->length);
  for (size_t i = 0; element(whole, i); i++) accept_change(element(whole, i), t.element_size);
  for (size_t i = 0; element(t, i); i++) {
    const size_t offset = element(t, i) - b->pages;
    memcpy(b->expected + offset, before + offset, t.element_size);
  }
  free(before);
}
