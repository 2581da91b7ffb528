// Every element of every case goes through a dozen loops of the harness, which is built for any
// CPU of its architecture. This lets those loops use wider vectors where the CPU has them. Nothing
// is fused, so each operation gives the same bits either way.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lanefuzz::reference {

#ifdef __x86_64__
template <typename Loops>
[[gnu::target("avx2"), gnu::flatten]] auto WithAvx2(const Loops& loops) {
  const Loops own = loops;  // whose captures no store can alias
  return own();
}
#endif

// Calls loops(). Only what the compiler inlines into it gains, and what it captures by reference
// has to be loaded again after each store.
template <typename Loops>
auto Vectorized(const Loops& loops) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return WithAvx2(loops);
#endif
  return loops();
}

// Whether test(i) holds for some i below `count`. It is for what seldom does, and asks them all.
template <typename Test>
bool Any(size_t count, const Test& test) {
  return Vectorized([=] {
    int64_t any = 0;
    for (size_t i = 0; i < count; ++i) any |= test(i) ? -1 : 0;
    return any != 0;
  });
}

}  // namespace lanefuzz::reference
