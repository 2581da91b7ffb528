// What a GGUF file says before its tensors' data.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lanefuzz::models {

inline constexpr std::string_view kGgufMagic = "GGUF";

struct GgufTensor {
  std::string name;
  std::vector<int64_t> extents;  // the innermost first
  std::string format;            // by ggml's name for it
};

struct GgufHeader {
  // A single number is a list of one. Long lists, such as a vocabulary's, are left out.
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::string> texts;
  std::vector<GgufTensor> tensors;
};

// Throws BadInput if the file is foreign, damaged or cut short. A header with no data at all is
// taken, since ggml's writer makes such files.
GgufHeader ReadGgufHeader(const std::filesystem::path& path);

}  // namespace lanefuzz::models
