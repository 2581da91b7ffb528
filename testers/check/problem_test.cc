#include "testers/check/problem.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "testers/case/bytes.h"
#include "testers/case/edit.h"
#include "testers/case/fields.h"
#include "testers/case/layout.h"
#include "testers/check/verdict.h"
#include "testers/operators/registry.h"
#include "testers/portability/tensor_hash.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

using reference::MakeShape;

const Operand& OfConv(size_t index) { return FindOperator("conv").operands[index]; }

void ForEachSource(const std::function<void(const Settings&, const TensorSource&)>& visit) {
  constexpr int kTypes = std::size(kPresets);
  for (int i = 0; i < kTypes * std::ssize(fields::kDataNames) * 8; ++i) {
    Settings setup;
    setup.Set(fields::kType, static_cast<Type>(i % kTypes));
    setup.Set(fields::kData, static_cast<Data>(i / kTypes / 8));
    setup.Set(fields::kSeed, i);
    for (const size_t operand : {0, 1, 2}) {
      const Format& format = OfConv(operand).FormatIn(setup);
      const int steps = std::array{0, 1, 128, 255}[i / kTypes % 4];
      const int zero_point = format.bytes == 1 ? static_cast<int>(format.lowest) + steps : 0;
      SCOPED_TRACE(i);
      visit(setup, {OfConv(operand), format, 0, zero_point});
    }
  }
}

std::vector<double> Generate(const Settings& setup, const TensorSource& source,
                             const Shape& shape) {
  std::vector<double> values;
  GenerateValues(setup, source, shape, values);
  return values;
}

bool Same(double a, double b) { return Element{0, a} == Element{0, b}; }

TEST(Data, IsExactInItsType) {
  ForEachSource([](const Settings& setup, const TensorSource& source) {
    for (const double value : Generate(setup, source, MakeShape(8, 64))) {
      const double stored = value + source.zero_point;
      ASSERT_TRUE(std::isnan(stored) || source.format.Nearest(stored) == stored) << stored;
    }
  });
}

TEST(Data, StaysInAKernelsRangeOfWeights) {
  ForEachSource([](const Settings& setup, TensorSource source) {
    if (source.format.element != LF_S8 || !source.operand.is_factor) return;
    source.zero_point = 0;
    source.range = {-64, 63, 2};
    for (const double value : Generate(setup, source, MakeShape(8, 64)))
      ASSERT_TRUE(source.range.Contains(value)) << value;
  });
}

TEST(Data, DependsOnCoordinatesAndNotOnTheShape) {
  ForEachSource([](const Settings& setup, const TensorSource& source) {
    const auto small = Generate(setup, source, MakeShape(2, 3, 4));
    const auto large = Generate(setup, source, MakeShape(2, 3, 5, 7));
    for (int i = 0; i < 24; ++i)
      ASSERT_TRUE(Same(small[i], large[(i / 12 * 5 + i / 4 % 3) * 7 + i % 4]));
  });
}

TEST(Data, DiffersBetweenSeedsTensorsAndSetups) {
  const Shape shape = MakeShape(8);
  Settings seeded;
  seeded.Set(fields::kSeed, 1);
  const auto first = Generate({}, {OfConv(0), reference::kF32}, shape);
  EXPECT_NE(first, Generate(seeded, {OfConv(0), reference::kF32}, shape));
  EXPECT_NE(first, Generate({}, {OfConv(1), reference::kF32}, shape));
  EXPECT_NE(first, Generate({}, {OfConv(0), reference::kF32, 1}, shape));
}

bool IsWeak(Problem& problem, const Case& c) {
  problem.Prepare(c);
  for (size_t setup = 0; setup < c.setups.size(); ++setup) {
    if (!problem.Expect(setup, {.empty_window = LF_EMPTY_IDENTITY}).weak) return false;
  }
  return true;
}

TEST(Problem, DefaultDataIsNeverWeakAtOrdinarySizes) {
  const std::pair<const char*, const char*> sizes[] = {
      {"input", "7x5"},  {"channels", "17"}, {"input_channels", "19"}, {"output_channels", "9"},
      {"kernel", "3x3"}, {"shape", "17x17"}, {"shape2", "17x17"}};
  Problem problem;
  for (const Operator& op : Operators()) {
    for (const Type type : op.types) {
      std::string line =
          fmt::format("{} type={}", op.name, fields::kTypeNames[static_cast<int>(type)]);
      for (const auto& [name, value] : sizes) {
        if (op.FindField(name) != nullptr) line += fmt::format(" {}={}", name, value);
      }
      for (int seed = 0; seed < 16; ++seed)
        EXPECT_FALSE(IsWeak(problem, ParseCase(fmt::format("{} seed={}", line, seed))))
            << line << " seed=" << seed;
    }
  }
}

TEST(Problem, FewRandomCasesAreWeakAndTheyReachTiesClampsAndSpecialValues) {
  constexpr int kCases = 600;
  Problem problem;
  for (const Operator& op : Operators()) {
    uint32_t observations = 0;
    for (const Type type : op.types) {
      Random random(1);
      int weak = 0;
      for (int i = 0; i < kCases; ++i) {
        weak += IsWeak(problem, Fit(RandomCase(op, random), Domain(type, {}, {}))) ? 1 : 0;
        observations |= problem.Expect(0, {}).observations;
      }
      const std::string name =
          fmt::format("{} {}", op.name, fields::kTypeNames[static_cast<int>(type)]);
      fmt::print("{}: {:.1f}% weak\n", name, 100.0 * weak / kCases);
      // Windows that hold only padding, and a softmax of one channel, are weak whatever the data.
      EXPECT_LT(100 * weak / kCases, op.FindField("bias") != nullptr ? 12 : 25) << name;
    }
    const bool rounds = op.FindField("weight_scale") != nullptr;
    const uint32_t expected = (op.FindField("output_min") != nullptr ? kClampBindsOnPart : 0) |
                              kNonFiniteInTail | (rounds ? kExactTie : 0);
    EXPECT_EQ(observations & expected, expected) << op.name;
  }
}

// Calls `visit` on the first word of each line, and the rest.
void ForEachGolden(const std::string& name,
                   const std::function<void(std::string_view, std::string_view)>& visit) {
  const std::string path = "testers/check/golden/" + name;
  int lines = 0;
  ForEachLine(ReadFile(path), path, [&](std::string_view line) {
    visit(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
    ++lines;
  });
  EXPECT_GE(lines, 16);
}

TEST(Golden, BytesKeepTheirCase) {
  ForEachGolden("bytes.txt", [](std::string_view hex, std::string_view line) {
    std::string bytes;
    for (size_t i = 0; i < hex.size(); i += 2)
      bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
    EXPECT_EQ(FormatCase(Fit(Decode(FindOperator(Words(line)[0]), bytes), {})), line);
  });
}

TEST(Golden, CasesKeepTheirTensors) {
  ForEachGolden("tensors.txt", [](std::string_view hash, std::string_view line) {
    EXPECT_EQ(fmt::format("{:016x}", HashOfTensors(ParseCase(line))), hash) << line;
  });
}

}  // namespace
}  // namespace lanefuzz
