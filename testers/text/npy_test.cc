// The golden files were written by NumPy 1.24, from arange(24).reshape(1, 2, 3, 4).
#include "testers/text/npy.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/case/operator.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"
#include "testers/text/testing.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

namespace fs = std::filesystem;
using reference::MakeShape;
using reference::Shape;

const Shape kShape = MakeShape(1, 2, 3, 4);

fs::path Golden(const std::string& name) { return "testers/text/golden/" + name + ".npy"; }

fs::path Saved(const fs::path& name, const std::string& content) {
  fs::path path = testing::TempDir() / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

std::vector<double> Ramp(double first, double step) {
  std::vector<double> values(kShape.Elements());
  for (size_t i = 0; i < values.size(); ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

std::string Packed(const Format* element, const std::vector<double>& values) {
  std::string bytes(values.size() * element->bytes, '\0');
  element->pack(values, 0, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

std::string WithHeader(int version, const std::string& header, const std::string& data = "") {
  std::string file = "\x93NUMPY";
  file += {static_cast<char>(version), 0, static_cast<char>(header.size()), 0};
  return file + std::string(version > 1 ? 2 : 0, '\0') + header + data;
}

TEST(Npy, ReadsAndWritesWhatNumPyWrites) {
  for (const auto& [name, element, values] :
       {std::tuple("f32", &reference::kF32, Ramp(-3, 0.25)),
        {"f16", &reference::kF16, Ramp(-3, 0.25)},
        {"u8", &reference::kU8, Ramp(0, 11)},
        {"s8", &reference::kS8, Ramp(-128, 11)},
        {"s32", &reference::kS32, Ramp(INT32_MIN, 100000001)}}) {
    EXPECT_EQ(ReadNpy(Golden(name), *element, kShape), values) << name;
    const std::string bytes = Packed(element, values);
    EXPECT_EQ(FormatNpy(*element, kShape, std::as_bytes(std::span(bytes))), ReadFile(Golden(name)));
  }
  EXPECT_EQ(ReadNpy(Golden("f32_v2_big_endian"), reference::kF32, kShape), Ramp(-3, 0.25));
  EXPECT_EQ(ReadNpy(Golden("f16_v3_big_endian_fortran"), reference::kF16, kShape), Ramp(-3, 0.25));
  EXPECT_EQ(ReadNpy(Golden("f32"), reference::kF32, MakeShape(2, 3, 4)), Ramp(-3, 0.25));
}

TEST(Npy, EveryVersionAndOrderGivesTheSameValues) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Format* element = reference::BuiltInFormats()[random.Below(5)];
    Shape shape{1 + static_cast<int>(random.Below(LF_MAX_RANK))};
    for (int axis = 0; axis < shape.rank; ++axis) shape.extents[axis] = 1 + random.Below(3);
    const bool fortran = random.OneIn(2), big_endian = random.OneIn(2);
    std::vector<double> values(shape.Elements()), stored(values.size());
    for (int64_t i = 0; i < shape.Elements(); ++i) {
      int64_t at = 0, rest = i;
      for (int axis = shape.rank; axis-- > 0; rest /= shape[axis])
        at = at * shape[axis] + rest % shape[axis];
      stored[fortran ? at : i] = values[i] = element->Nearest(random.Below(4000) / 8.0 - 200);
    }
    std::string data = Packed(element, stored);
    for (size_t at = 0; big_endian && at < data.size(); at += element->bytes)
      std::reverse(&data[at], &data[at] + element->bytes);
    std::string entries[] = {
        fmt::format("'descr':'{}{}{}'", big_endian ? '>' : '<', "ffuii"[element->element],
                    element -> bytes),
        fmt::format("\"fortran_order\" : {}", fortran ? "True" : "False"),
        fmt::format("'shape': ( {}, )",
                    fmt::join(std::span(shape.extents).first(shape.rank), "L, "))};
    std::swap(entries[0], random.Among(entries));
    const std::string file = WithHeader(1 + static_cast<int>(random.Below(3)),
                                        fmt::format("{{{}}} \n", fmt::join(entries, ",")), data);
    ASSERT_EQ(ReadNpy(Saved("a.npy", file), *element, shape), values) << file;
  }
}

TEST(Npy, AxesMayBeMergedAndThoseOfExtentOneDoNotCount) {
  const auto read = [](const std::string& shape, const std::string& is_fortran = "False") {
    const std::string header =
        "{'descr':'<f4','fortran_order':" + is_fortran + ",'shape':" + shape + "}";
    return ReadNpy(Saved("a.npy", WithHeader(1, header, Packed(&reference::kF32, Ramp(0, 1)))),
                   reference::kF32, kShape);
  };
  for (const char* shape : {"(24,)", "(6, 4)", "(2, 12)", "(2, 1, 1, 3, 1, 1, 4, 1)"})
    EXPECT_EQ(read(shape), Ramp(0, 1)) << shape;
  EXPECT_EQ(read("(6, 1, 1, 1, 1, 1, 4)", "True")[1], 6);
  for (const char* shape : {"(4, 6)", "(3, 8)", "(6,)", "(6, 2, 2)", "(24, 0)"})
    EXPECT_THROW(read(shape), BadInput) << shape;
}

TEST(Npy, DamageIsRefusedOrLeavesAWholeTensor) {
  const std::string good = ReadFile(Golden("f32"));
  for (size_t size = 0; size < good.size(); ++size)
    EXPECT_THROW(ReadNpy(Saved("a.npy", good.substr(0, size)), reference::kF32, kShape), BadInput)
        << size;
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string file = good;
    file[random.Below(80)] =
        random.OneIn(2) ? random.Among("{}(),:'\"-09L ") : static_cast<char>(random.Next());
    try {
      ASSERT_EQ(ReadNpy(Saved("a.npy", file), reference::kF32, kShape).size(), 24);
    } catch (const BadInput&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 800);
}

TEST(Npy, SaysWhatItFoundAndWhatItExpected) {
  const auto expect = [](const fs::path& path, const std::string& cause) {
    ExpectRefused([&] { ReadNpy(path, reference::kF32, kShape); },
                  cause + "; expected float32 of shape (1, 2, 3, 4)");
  };
  const auto of_shape = [](const std::string& shape) {
    return Saved("a.npy",
                 WithHeader(1, "{'descr':'<f4','fortran_order':False,'shape':" + shape + "}"));
  };
  expect(Golden("f64"), "it holds float64 of shape (1, 2, 3, 4)");
  expect(of_shape("(1, 4, 2, 3)"), "it holds float32 of shape (1, 4, 2, 3)");
  expect(of_shape("(4611686018427387904, 8)"), "of shape (4611686018427387904, 8)");
  expect(of_shape("(99999999999999999999,)"), "its header is damaged");
  expect(of_shape("(2, 3, 4)"), "cut short: 0 of 96 bytes of data");
  expect(Saved("a.npy", ReadFile(Golden("f32")) + "x"), "more data than its header says");
  expect(Saved("a.npy", WithHeader(4, "")), "version 4, not 1, 2 or 3");
  expect(Saved("a.npy", WithHeader(2, "").replace(11, 1, "\x7f")), "claims 2130706432 bytes");
  expect(Saved("a.npy", "PK\3\4"), "not one array");
  expect("missing.npy", "No such file or directory");
  const fs::path pipe = testing::TempDir() + "pipe.npy";
  mkfifo(pipe.c_str(), 0600);
  expect(pipe, "not a regular file");
}

TEST(CaseLine, ReadsTensorsFromBesideItsFile) {
  const fs::path tensor = Saved("Some Case/My \"#1\" then.npy", ReadFile(Golden("u8")));
  const std::string layer = "max_pool type=u8 input=2x3 channels=4";
  const std::vector<CaseWithFiles> cases = ReadCasesWithFiles(Saved(
      "Some Case/case.txt", layer + " INPUT_DATA = @'My \"#1\" then.npy' then runs=2 # @x\r\n"));
  ASSERT_EQ(cases.size(), 1);
  const Case typed =
      ParseCase(fmt::format("{} input_data={} then runs=2", layer, fmt::join(Ramp(0, 11), ",")));
  EXPECT_TRUE(cases[0].c == typed);
  EXPECT_EQ(cases[0].files.at({1, 0}), tensor);
  const std::string line = FormatCase(typed, cases[0].files);
  EXPECT_TRUE(line.ends_with("/My \"\"#1\"\" then.npy\" then runs=2")) << line;
  EXPECT_TRUE(ParseCase(line) == typed);
}

TEST(CaseLine, RefusesAFileThatDoesNotFit) {
  const std::string file = "=@" + Golden("f32").string();
  const std::string pool = "max_pool input=2x3 channels=4 input_data";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {pool + file + " then batch=2", "input_data of set-up 2"},
           {pool + file + " type=s8", "expected int8"},
           {pool + file + " batch=9000000", "too large"},
           {pool + "=@", "expected the path"},
           {pool + "=@'a b", "is not closed"},
           {"conv bias=false bias_data" + file, "the case has no bias"},
           {"conv kernel=2x3 input=2x3 input_channels=4 then weight_data" + file, "is fixed"}}) {
    ExpectRefused([text = line] { ParseCase(text); }, cause);
  }
  const Case c = ParseCase(pool + file + " then batch=2 input_data=none");
  EXPECT_TRUE(c.op->FindField("input_data")->IsDefault(c.setups[1]));
}

TEST(CaseLine, AbridgesOnlyALongList) {
  Case c = ParseCase("softmax channels=300 input_data=7:1");
  EXPECT_EQ(AbridgeCase(c), FormatCase(c));
  for (int i = 8; i < 300; ++i)
    c.op->FindField("input_data")->ElementsOf(c.setups[0]).push_back({i, 1});
  EXPECT_EQ(AbridgeCase(c), "softmax type=f32 channels=300 input_data=(293 values)");
}

}  // namespace
}  // namespace lanefuzz
