/* What every standalone file stands on, in C that is also C++: its includes, and tensors. One of
 * runtime.h and brief_runtime.h follows. A file gets only the paragraphs that it uses. A paragraph
 * is known by the first name that it defines, and may use those above it. */
#pragma once

#define _DEFAULT_SOURCE 1
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Strides are in bytes. In a format that stores blocks, each block counts as one element. */
struct tensor {
  void* data;
  size_t element_size, rank, shape[6], stride[6];
};

/* By row-major index; null past the last. */
static char* element(struct tensor t, size_t index) {
  char* address = (char*)t.data;
  for (size_t axis = t.rank; axis-- > 0; index /= t.shape[axis]) {
    if (t.shape[axis] == 0) return NULL;
    address += index % t.shape[axis] * t.stride[axis];
  }
  return index == 0 ? address : NULL;
}

static double load_f32(const void* address) { return *(const float*)address; }

static double load_f16(const void* address) {
  const int half = *(const uint16_t*)address, exponent = half >> 10 & 31, fraction = half & 1023;
  const double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? ldexp(fraction, -24)
                                      : ldexp(1024 + fraction, exponent - 25);
  return half >> 15 ? -size : size;
}

static double load_bf16(const void* address) {
  const uint32_t bits = (uint32_t)((const uint16_t*)address)[0] << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static double load_u8(const void* address) { return *(const uint8_t*)address; }

static double load_s8(const void* address) { return *(const int8_t*)address; }

static double load_s32(const void* address) { return *(const int32_t*)address; }
