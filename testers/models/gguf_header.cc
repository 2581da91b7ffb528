#include "testers/models/gguf_header.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/case/operand.h"

namespace lanefuzz::models {
namespace {

// By ggml's number for each. The gaps are formats that it has withdrawn.
constexpr std::string_view kGgmlFormats[] = {
    "f32",     "f16",   "q4_0",   "q4_1",  "",      "",       "q5_0", "q5_1",    "q8_0",
    "q8_1",    "q2_k",  "q3_k",   "q4_k",  "q5_k",  "q6_k",   "q8_k", "iq2_xxs", "iq2_xs",
    "iq3_xxs", "iq1_s", "iq4_nl", "iq3_s", "iq2_s", "iq4_xs", "i8",   "i16",     "i32",
    "i64",     "f64",   "iq1_m",  "bf16",  "",      "",       "",     "tq1_0",   "tq2_0",
    "",        "",      "",       "mxfp4", "nvfp4", "q1_0"};

constexpr uint64_t kMostEntries = 1 << 20, kLongestKept = 1 << 16, kMostElements = 1ULL << 48;
constexpr uint32_t kString = 8, kArray = 9;

class HeaderReader {
 public:
  explicit HeaderReader(const std::filesystem::path& path)
      : file_(path, std::ios::binary), size_(std::filesystem::file_size(path)) {}

  GgufHeader Read() {
    if (size_ < kGgufMagic.size() || Bytes(kGgufMagic.size()) != kGgufMagic)
      throw BadInput("it is not a GGUF file: it does not start with {}", kGgufMagic);
    const auto version = Take<uint32_t>();
    if (version > 0xffff) throw BadInput("it is big-endian, or its version is damaged");
    if (version != 2 && version != 3) throw BadInput("it has version {}, not 2 or 3", version);
    const uint64_t tensors = Count("tensors", 24, kMostEntries);
    for (uint64_t keys = Count("keys", 13, kMostEntries); keys > 0; --keys) ReadKey();
    for (uint64_t i = 0; i < tensors; ++i) ReadTensor();
    RequireData();
    return std::move(header_);
  }

 private:
  void Advance(uint64_t bytes) {
    if (bytes > size_ - position_) throw BadInput("it is cut short in its header");
    position_ += bytes;
  }

  std::string Bytes(uint64_t count) {
    Advance(count);
    std::string bytes(count, '\0');
    if (!file_.read(bytes.data(), std::ssize(bytes))) throw BadInput("it cannot be read");
    return bytes;
  }

  void Skip(uint64_t bytes) {
    Advance(bytes);
    file_.seekg(static_cast<std::streamoff>(position_));
  }

  template <typename T>
  T Take() {
    T value;
    Bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  uint64_t Count(std::string_view what, uint64_t least_bytes_each, uint64_t most) {
    const auto count = Take<uint64_t>();
    if (count > most) throw BadInput("its header claims {} {}; the limit is {}", count, what, most);
    if (count * least_bytes_each > size_ - position_) {
      throw BadInput("it is cut short: its header claims {} {}, and only {} bytes follow", count,
                     what, size_ - position_);
    }
    return count;
  }

  // Empty if it is very long.
  std::string Text() {
    const uint64_t length = Count("bytes of text", 1, 1 << 30);
    if (length <= kLongestKept) return Bytes(length);
    Skip(length);
    return "";
  }

  double Number(uint32_t type) {
    switch (type) {
        // clang-format off
      case 0: case 7: return Take<uint8_t>();
      case 1: return Take<int8_t>();
      case 2: return Take<uint16_t>();
      case 3: return Take<int16_t>();
      case 4: return Take<uint32_t>();
      case 5: return Take<int32_t>();
      case 6: return Take<float>();
      case 10: return static_cast<double>(Take<uint64_t>());
      case 11: return static_cast<double>(Take<int64_t>());
      case 12: return Take<double>();
      default: throw BadInput("its header has a value of the unknown type {}", type);
        // clang-format on
    }
  }

  void ReadKey() {
    const std::string key = Text();
    auto type = Take<uint32_t>();
    if (type == kString) {
      header_.texts[key] = Text();
      return;
    }
    uint64_t count = 1;
    if (type == kArray) {
      type = Take<uint32_t>();
      count = Count("elements of a list", type == kString ? 8 : 1, 1 << 24);
    }
    for (uint64_t i = 0; i < count; ++i) {
      if (type == kString) {
        Text();
      } else if (const double number = Number(type); count <= 4096) {
        header_.numbers[key].push_back(number);
      }
    }
  }

  void ReadTensor() {
    GgufTensor& tensor = header_.tensors.emplace_back(GgufTensor{Text()});
    const auto rank = Take<uint32_t>();
    if (rank > 4) throw BadInput("its header claims {} axes for {}", rank, Quoted(tensor.name));
    double elements = 1;
    for (uint32_t axis = 0; axis < rank; ++axis) {
      const auto extent = Take<uint64_t>();
      elements *= static_cast<double>(extent);
      if (extent > kMostElements || elements > kMostElements)
        throw BadInput("its header claims over 2^48 elements for {}", Quoted(tensor.name));
      tensor.extents.push_back(static_cast<int64_t>(extent));
    }
    const auto type = Take<uint32_t>();
    const bool is_named = type < std::size(kGgmlFormats) && !kGgmlFormats[type].empty();
    tensor.format = is_named ? std::string(kGgmlFormats[type]) : fmt::format("type_{}", type);
    // No format takes less than a bit for each element.
    double bytes = elements / 8;
    for (const Format* format : Formats()) {
      if (format->name == tensor.format) bytes = elements / format->block * format->bytes;
    }
    data_bytes_ = std::max(data_bytes_, static_cast<double>(Take<uint64_t>()) + bytes);
  }

  void RequireData() const {
    const auto given = header_.numbers.find("general.alignment");
    const double alignment = given != header_.numbers.end() ? given->second[0] : 32;
    if (!(alignment >= 1 && alignment <= 1 << 20))
      throw BadInput("its header claims an alignment of {}", alignment);
    const double there = size_ - std::ceil(position_ / alignment) * alignment;
    if (there > 0 && there < data_bytes_) {
      throw BadInput("it is cut short: its tensors need {:.0f} bytes, and it has {:.0f}",
                     data_bytes_, there);
    }
  }

  std::ifstream file_;
  const uint64_t size_;
  uint64_t position_ = 0;
  double data_bytes_ = 0;
  GgufHeader header_;
};

}  // namespace

GgufHeader ReadGgufHeader(const std::filesystem::path& path) { return HeaderReader(path).Read(); }

}  // namespace lanefuzz::models
