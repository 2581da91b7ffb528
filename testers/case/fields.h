// The kinds of rows that field tables are made of, and the rows that mean the same to any operator.
//
// Tags are part of the corpus format, one to a slot, and are never reused. Up to kLastUnmarkedTag
// they are spent. Rows that operators share take the next ones, and an operator's own rows have no
// tag: they count on from kFirstOwnTag, in the order in which it lists them.
#pragma once

#include "testers/case/field.h"
#include "testers/case/types.h"

namespace lanefuzz::fields {

inline constexpr int kThenTag = 1, kLastUnmarkedTag = 70, kFirstOwnTag = 128;
inline constexpr int kFirstAlignmentTag = 74;  // one for each operand
inline constexpr int32_t kMaxExtent = 1 << 24;
inline constexpr int kResizable = Field::kPerSetup | Field::kWork;

struct Name {
  std::string_view text;
  int tag = 0;
  int place = tag > 0 ? tag : 3;  // an operator's own rows follow `type`
};

struct Bounds {
  int32_t min, usual, fuzz_max, limit;
  int32_t initial = min;
};

constexpr Field Number(Name name, Field::Syntax syntax, int flags, Bounds b, std::string_view help,
                       std::string_view keyword = "") {
  return {.name = name.text,
          .tag = name.tag,
          .syntax = syntax,
          .flags = flags,
          .min = b.min,
          .usual = b.usual,
          .fuzz_max = b.fuzz_max,
          .limit = b.limit,
          .initial = static_cast<uint32_t>(b.initial),
          .keyword = keyword,
          .place = name.place,
          .help = help};
}

constexpr Field Count(Name name, int32_t usual, int32_t fuzz_max, std::string_view help,
                      int flags = 0) {
  return Number(name, Field::kInteger, Field::kWork | flags, {1, usual, fuzz_max, kMaxExtent},
                help);
}

constexpr Field Real(Name name, float initial, float least, float most, std::string_view help,
                     Field::Syntax syntax = Field::kReal, std::string_view keyword = "") {
  Field field =
      Number(name, syntax, 0, {0, 0, 0, 0, std::bit_cast<int32_t>(initial)}, help, keyword);
  field.least = least;
  field.most = most;
  return field;
}

// The first is the default. Bytes pick one of at least `codes`, and spare ones give the default.
constexpr Field Choice(Name name, std::span<const std::string_view> choices, std::string_view help,
                       int flags = 0, int32_t codes = 0, size_t unmarked = SIZE_MAX) {
  const int32_t last = static_cast<int32_t>(choices.size()) - 1;
  Field field =
      Number(name, Field::kChoice, flags, {0, last, codes > 0 ? codes - 1 : last, last}, help);
  field.choices = choices;
  field.unmarked_choices = std::min(unmarked, choices.size());
  return field;
}

inline constexpr std::string_view kFlagNames[] = {"false", "true"};

constexpr Field Flag(Name name, std::string_view help, bool initial = false) {
  Field field = Choice(name, kFlagNames, help);
  field.initial = initial ? 1 : 0;
  return field;
}

// The keyword names the empty list.
constexpr Field AxisList(Name name, std::string_view help, std::string_view keyword) {
  constexpr int32_t kMost = LF_MAX_RANK - 1;
  return Number(name, Field::kAxes, Field::kPerSetup, {kLastAxis, kMost, kMost, kMost, kNoAxis},
                help, keyword);
}

constexpr Field Resolved(Field field, decltype(Field::resolve) resolve) {
  field.resolve = resolve;
  return field;
}

constexpr Field Stepped(Field field, std::string_view step) {
  field.step = step;
  return field;
}

// ---- Rows about one operand ----

double ResolveFormat(const Field& field, int slot, const Facts& facts);
double ResolveStride(const Field& field, int slot, const Facts& facts);
double ResolveAlignment(const Field& field, int slot, const Facts& facts);
double ResolveBorder(const Field& field, int slot, const Facts& facts);

constexpr Field About(std::string_view operand, Field::Aspect aspect, Field field) {
  field.operand_name = operand;
  field.aspect = aspect;
  return field;
}

// Complete gives it the formats as its choices.
constexpr Field FormatOf(std::string_view operand, Name name) {
  name.place = 3;
  return About(operand, Field::kFormat,
               Resolved(Choice(name, {}, "its format; auto is that of `type`", Field::kOptIn),
                        ResolveFormat));
}

// Repair adds the dense stride to a value below it, so the fuzz range is mostly one of gaps.
constexpr Field StrideOf(std::string_view operand, Name name, std::string_view help,
                         Field::Aspect aspect = Field::kStride) {
  return About(operand, aspect,
               Resolved(Number(name, Field::kInteger, kResizable | Field::kGap,
                               {0, 20, 1 << 18, INT32_MAX}, help, "dense"),
                        ResolveStride));
}

constexpr Field ZeroPointOf(std::string_view operand, Name name) {
  return About(operand, Field::kZeroPoint,
               Number(name, Field::kInteger, 0, {-128, 255, 255, 255, kAutoZeroPoint},
                      "the element that stands for 0; auto is the middle of the type", "auto"));
}

// Scales within this range keep every multiplier made of three of them a normal float.
constexpr Field ScaleOf(std::string_view operand, Name name,
                        std::string_view help = "real value of one step") {
  return About(operand, Field::kStep,
               Real(name, 0, 0x1p-40F, 0x1p40F, help, Field::kScale, "auto"));
}

// Complete adds this row for an operand that has none.
constexpr Field DataOf(std::string_view operand, Name name) {
  name.place += 1000;
  return About(operand, Field::kData,
               Number(name, Field::kElements, 0, {},
                      "every element in row-major order, or some as index:value", "none"));
}

// Repair makes a power of two of any value.
constexpr Field Alignment(Name name, std::string_view help) {
  name.place = 49;
  return Number(name, Field::kInteger, Field::kOfHost, {0, 64, 64, 4096}, help, "auto");
}

// Complete adds this row for every operand.
constexpr Field AlignmentOf(std::string_view operand, Name name) {
  return About(operand, Field::kAlignment,
               Resolved(Alignment(name, "bytes to which its buffer is aligned, and no further"),
                        ResolveAlignment));
}

// ---- Rows for any operator. One that an operator lacks holds its default. ----

inline constexpr auto kTypeNames = [] {
  std::array<std::string_view, std::size(kPresets)> names;
  std::ranges::transform(kPresets, names.begin(), &Preset::name);
  return names;
}();
inline constexpr std::string_view kBuffersNames[] = {"fresh", "reused"};
inline constexpr std::string_view kDataNames[] = {"varied",   "exact",    "sparse", "positive",
                                                  "negative", "extremes", "wide",   "tiny",
                                                  "special",  "huge"};

// clang-format off
inline constexpr FieldOf<Type> kType =
    Choice({"type", 2}, kTypeNames, "element types", 0, 8, kUnmarkedTypes);
inline constexpr FieldOf<Sides> kBorder = Resolved(
    Number({"border", 31}, Field::kSides, kResizable | Field::kGap, {0, 3, 40, 1024},
           "allocated around each plane of input and output", "auto"), ResolveBorder);
inline constexpr FieldOf<float>
    kOutputMin = Real({"output_min", 48}, -kInf, -kInf, kInf,
                      "lower clamp, as an output element; auto binds on part of the output",
                      Field::kClamp, "none"),
    kOutputMax = Real({"output_max", 49}, kInf, -kInf, kInf, "upper clamp, as an output element",
                      Field::kClamp, "none");
inline constexpr FieldOf<int32_t>
    kThreads = Number({"threads", 50}, Field::kInteger, 0, {1, 1, 4, 64},
                      "threads that a library may use"),
    kRuns = Number({"runs", 51}, Field::kInteger, kResizable, {1, 2, 3, 16},
                   "times that the set-up is run"),
    kSeed = Number({"seed", 54}, Field::kInteger, 0, {0, (1 << 16) - 1, (1 << 16) - 1, INT32_MAX},
                   "of the generated values");
inline constexpr FieldOf<Buffers> kBuffers =
    Choice({"buffers", 52}, kBuffersNames,
           "whether a later set-up gets the memory of the one before", Field::kPerSetup);
inline constexpr FieldOf<Data> kData =
    Choice({"data", 53}, kDataNames, "the kind of generated values", 0, 12, 9);
inline constexpr FieldOf<int32_t>
    kScratchAlignment = Alignment({"scratch_alignment", 82},
                                  "bytes to which scratch is aligned, and what a kernel allocates"),
    kFailAllocations = Choice({"fail_allocations", 83}, kFlagNames,
                              "each allocation fails in turn, if the contract allows",
                              Field::kOfHost, 8),
    kSampled = Choice({"sampled", 84}, kFlagNames,
                      "only some rows of a large output are compared", Field::kOfHost);
// clang-format on

}  // namespace lanefuzz::fields
