#include "testers/text/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <numeric>

#include "testers/case/bad_input.h"
#include "testers/tensor/copy.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

static_assert(std::endian::native == std::endian::little);

using Extents = std::span<const int64_t>;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLongestHeader = 1 << 16;
constexpr size_t kHeaderAlignment = 64;

// Those of the formats, and then some that people often have instead.
constexpr struct {
  std::string_view code, name;
} kTypes[] = {{"f4", "float32"}, {"f2", "float16"}, {"u1", "uint8"},
              {"i1", "int8"},    {"i4", "int32"},   {"u2", "uint16"},
              {"f8", "float64"}, {"i8", "int64"},   {"b1", "bool"}};

struct Header {
  std::string code;  // of the type, without its byte order
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<int64_t> shape;
};

Extents ExtentsOf(const reference::Shape& shape) {
  return std::span(shape.extents).first(shape.rank);
}

std::string Tuple(Extents shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

// Whether each axis of `found` is a run of neighbouring axes of `wanted`, which may be of none.
bool Merges(Extents found, Extents wanted) {
  const auto is_empty = [](Extents shape) { return std::ranges::count(shape, 0) > 0; };
  if (is_empty(found) || is_empty(wanted)) return is_empty(found) && is_empty(wanted);
  for (const int64_t extent : found) {
    int64_t merged = 1;
    for (; merged < extent && !wanted.empty(); wanted = wanted.subspan(1)) merged *= wanted[0];
    if (merged != extent) return false;
  }
  return std::ranges::count(wanted, 1) == std::ssize(wanted);
}

double CountElements(Extents shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
}

// Reads the Python dictionary, in any order and spacing.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header Parse() {
    Header header;
    int keys = 0;
    Require(Take("{"));
    List("}", [&] {
      const std::string_view key = String();
      Require(Take(":"));
      if (key == "descr") {
        keys |= 1;
        if (Take("[")) throw BadInput("it holds a structured array");
        std::string_view code = String();
        header.big_endian = code.starts_with('>');
        if (code.find_first_of("<>=|") == 0) code.remove_prefix(1);
        header.code = code;
      } else if (key == "fortran_order") {
        keys |= 2;
        header.fortran_order = Take("True");
        Require(header.fortran_order || Take("False"));
      } else {
        keys |= 4;
        Require(key == "shape" && header.shape.empty() && Take("("));
        List(")", [&] { header.shape.push_back(Extent()); });
        Require(header.shape.size() <= kMostAxes);
      }
    });
    Require(keys == 7 && Trimmed(rest_).empty());
    return header;
  }

 private:
  static constexpr size_t kMostAxes = 64;

  static void Require(bool condition) {
    if (!condition) throw BadInput("its header is damaged");
  }

  bool Take(std::string_view token) {
    rest_ = Trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void List(std::string_view end, const std::function<void()>& item) {
    while (!Take(end)) {
      item();
      if (Take(end)) return;
      Require(Take(","));
    }
  }

  std::string_view String() {
    const char quote = Take("'") ? '\'' : '"';
    Require((quote == '\'' || Take("\"")) && rest_.find(quote) != std::string_view::npos);
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  int64_t Extent() {
    int64_t extent = -1;
    rest_.remove_prefix(std::from_chars(rest_.begin(), rest_.end(), extent).ptr - rest_.begin());
    Require(extent >= 0);
    Take("L");  // as Python 2 wrote it
    return extent;
  }

  std::string_view rest_;
};

std::string ReadBytes(std::istream& file, size_t count, std::string_view part) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), std::ssize(bytes)))
    throw BadInput("it is cut short: {} of {} bytes of {}", file.gcount(), count, part);
  return bytes;
}

Header ReadHeader(std::istream& file) {
  std::string start(kMagic.size() + 2, '\0');
  file.read(start.data(), std::ssize(start));
  if (start.starts_with("PK")) throw BadInput("it is a .npz archive, not one array");
  if (!file || !start.starts_with(kMagic)) throw BadInput("it is not a .npy file");
  const int version = static_cast<uint8_t>(start[kMagic.size()]);
  if (version < 1 || version > 3) throw BadInput("it has version {}, not 1, 2 or 3", version);
  uint32_t length = 0;
  const std::string bytes = ReadBytes(file, version == 1 ? 2 : 4, "its header's length");
  std::memcpy(&length, bytes.data(), bytes.size());
  if (length > kLongestHeader) throw BadInput("its header claims {} bytes", length);
  return HeaderParser(ReadBytes(file, length, "its header")).Parse();
}

std::string TypeName(std::string_view code) {
  for (const auto& type : kTypes) {
    if (type.code == code) return std::string(type.name);
  }
  return "type " + Quoted(code);
}

std::string FromFortranOrder(std::string& bytes, const reference::Format& format,
                             std::vector<int64_t> shape) {
  std::erase(shape, 1);  // which leaves no more axes than a tensor has
  lf_tensor tensor{
      .data = bytes.data(), .rank = shape.size(), .block_elements = 1, .block_bytes = format.bytes};
  for (size_t axis = 0, stride = format.bytes; axis < shape.size(); stride *= shape[axis++]) {
    tensor.shape[axis] = shape[axis];
    tensor.stride[axis] = stride;
  }
  std::string dense(bytes.size(), '\0');
  Gather(tensor, reinterpret_cast<std::byte*>(dense.data()));
  return dense;
}

std::vector<double> Read(const fs::path& path, const reference::Format& format,
                         const reference::Shape& shape, std::string_view order_hint) {
  std::error_code error;
  // Opening a pipe would wait for a writer.
  if (!fs::is_regular_file(path, error))
    throw BadInput("{}", error ? error.message() : "it is not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadInput("{}", std::strerror(errno));
  const Header header = ReadHeader(file);
  const bool fits = Merges(header.shape, ExtentsOf(shape));
  if (header.code != format.numpy || !fits) {
    throw BadInput(
        "it holds {} of shape {}{}", TypeName(header.code), Tuple(header.shape),
        !fits && CountElements(header.shape) == CountElements(ExtentsOf(shape)) ? order_hint : "");
  }
  const size_t size = format.bytes;
  std::string bytes = ReadBytes(file, shape.Elements() * size, "data");
  if (file.peek() != EOF) throw BadInput("it has more data than its header says");
  for (size_t at = 0; header.big_endian && at < bytes.size(); at += size)
    std::reverse(&bytes[at], &bytes[at] + size);
  if (header.fortran_order && shape.Elements() > 1)
    bytes = FromFortranOrder(bytes, format, header.shape);
  std::vector<double> values(shape.Elements());
  format.unpack(reinterpret_cast<const std::byte*>(bytes.data()), values);
  return values;
}

}  // namespace

std::vector<double> ReadNpy(const fs::path& path, const reference::Format& format,
                            const reference::Shape& shape, std::string_view order_hint) {
  try {
    return Read(path, format, shape, order_hint);
  } catch (const BadInput& error) {
    throw BadInput("{}: {}; expected {} of shape {}", path.string(), error.what(),
                   TypeName(format.numpy), Tuple(ExtentsOf(shape)));
  }
}

std::string FormatNpy(const reference::Format& format, const reference::Shape& shape,
                      std::span<const std::byte> elements) {
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                  format.bytes == 1 ? '|' : '<', format.numpy, Tuple(ExtentsOf(shape)));
  const size_t used = kMagic.size() + 4 + header.size() + 1;
  header.append((kHeaderAlignment - used % kHeaderAlignment) % kHeaderAlignment, ' ') += '\n';
  std::string file(kMagic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  file += header;
  file.append(reinterpret_cast<const char*>(elements.data()), elements.size());
  return file;
}

}  // namespace lanefuzz
