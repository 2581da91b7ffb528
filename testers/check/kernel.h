// A kernel and its contract, as its plug-in declared them.
#pragma once

#include <string>
#include <vector>

#include "testers/case/domain.h"
#include "testers/check/data.h"

namespace lanefuzz {

struct Tile {
  const Term* term;
  int size;
};
inline constexpr size_t kMaxTiles = 4;
inline constexpr int kMaxTileSize = 64, kMaxScalingTileSize = 1024;

// Plain data, which crosses from a worker to its supervisor.
struct KernelDeclaration {
  std::string name, op, isa;
  Type type;
  std::string domain, fixed, tiles, cpu;
  std::string missing_cpu;  // the features that this CPU lacks
  lf_contract contract;     // with its strings null
  lf_vectors vectors = LF_VECTORS_FIXED;

  int MaxTileSize() const {
    return vectors == LF_VECTORS_FIXED ? kMaxTileSize : kMaxScalingTileSize;
  }
};

struct Kernel {
  // Throws BadInput if the declaration is impossible.
  explicit Kernel(KernelDeclaration declaration);

  const std::string& name() const { return declared.name; }
  bool runnable() const { return declared.missing_cpu.empty(); }

  // Whether the case has its operator, its type and the formats that it asks for.
  bool IsFor(const Case& c) const;
  // Why the kernel does not take a valid case of its operator and type; empty if it does.
  std::string Exclusion(const Case& c) const;
  // A decoded case, brought inside the kernel's domain and data ranges.
  Case Fit(const Case& decoded) const;

  KernelDeclaration declared;
  const Operator* op;
  Domain domain;
  IntegerRange weight_range;
  std::vector<Tile> tiles;
  std::string variant;    // of the worker that runs it
  lf_kernel functions{};  // only in the process that loaded the plug-in
};

}  // namespace lanefuzz
