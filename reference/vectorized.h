// Every element of every case goes through a dozen loops of the harness, which is built for any
// CPU of its architecture. This lets those loops use wider vectors where the CPU has them. Nothing
// is fused, so each operation gives the same bits either way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace lanefuzz::reference {

// Loops with vectors of their own take the number of doubles in one as a template's argument.
template <size_t kLanes, typename Loops>
[[gnu::always_inline, gnu::flatten]] inline auto WithLanes(const Loops& loops) {
  const Loops own = loops;  // whose captures no store can alias
  if constexpr (std::is_invocable_v<const Loops>) {
    return own();
  } else {
    return own.template operator()<kLanes>();
  }
}

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] auto WithAvx2(const auto& loops) {
  return WithLanes<4>(loops);
}

[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten,
  clang::min_vector_width(512)]] auto
WithAvx512(const auto& loops) {
  return WithLanes<8>(loops);
}
#endif

// Calls loops(). Only what the compiler inlines into it gains, and what it captures by reference
// has to be loaded again after each store.
auto Vectorized(const auto& loops) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return WithAvx512(loops);  // it implies the others
  if (__builtin_cpu_supports("avx2")) return WithAvx2(loops);
#endif
  return WithLanes<4>(loops);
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
