// Our own hash and generator, which give the same numbers on every machine.
#pragma once

#include <cstdint>
#include <string_view>

namespace lanefuzz {

// SplitMix64's finalizer, over a running hash and one more value.
constexpr uint64_t Mix(uint64_t hash, uint64_t value) {
  uint64_t x = hash + (value + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// FNV-1a, mixed so that every bit is usable.
constexpr uint64_t Hash(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return Mix(hash, bytes.size());
}

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(Mix(seed, 0)) {}

  uint32_t Next() { return static_cast<uint32_t>(Mix(seed_, count_++)); }
  uint32_t Below(size_t bound) { return Next() % bound; }
  bool OneIn(size_t n) { return Below(n) == 0; }
  auto& Among(auto& items) { return items[Below(std::size(items))]; }

 private:
  uint64_t seed_;
  uint64_t count_ = 0;
};

}  // namespace lanefuzz
