// Rotary position embedding. Input and output are [batch, token, head, size].

#include "reference/transformer.h"
#include "testers/case/facts.h"
#include "testers/operators/pytorch_order.h"
#include "testers/operators/views.h"

namespace lanefuzz::operators {
namespace rope {
namespace {

using namespace fields;
using reference::MakeShape;

constexpr Name Own(std::string_view name, int slot) { return {name, kFirstOwnTag + slot, 4}; }

constexpr std::string_view kPairingNames[] = {"adjacent", "halves"};

double ResolveRotaryDim(const Field& field, int slot, const Facts& facts);

// clang-format off
constexpr FieldOf<int32_t>
    kSequences = Count({"batch", 3}, 2, 20, "sequences", Field::kPerSetup | Field::kMayBeEmpty),
    kTokens = Count(Own("tokens", 0), 7, 600, "in each sequence", Field::kPerSetup | Field::kMayBeEmpty),
    kHeads = Count(Own("heads", 1), 4, 70, "of each token"),
    kHeadSize = Number(Own("head_size", 2), Field::kInteger, Field::kWork, {2, 70, 600, kMaxExtent},
                       "elements of a head"),
    kRotaryDim = Resolved(Number(Own("rotary_dim", 3), Field::kInteger, 0, {0, 40, 600, kMaxExtent},
                                 "elements of a head that turn; the others are copied", "all"),
                          ResolveRotaryDim),
    kRotaryOffset = Number(Own("rotary_offset", 4), Field::kInteger, Field::kOptIn,
                           {0, 20, 300, kMaxExtent}, "elements before those that turn"),
    kPairing = Choice(Own("pairing", 5), kPairingNames,
                      "element 2i turns with 2i + 1, or i with i + rotary_dim / 2"),
    kPosition = Number(Own("position", 6), Field::kInteger, Field::kPerSetup,
                       {0, 2048, 1 << 20, kMaxExtent}, "of the first token"),
    kScattered = Flag(Own("scattered", 7),
                      "positions are in any order, and negative too, as when a cache is shifted"),
    kHasFactors = Flag(Own("frequency_factors", 8), "each pair's angle has a divisor of its own")
                      .With(Field::kOptIn);
constexpr FieldOf<float>
    kBase = Real(Own("base", 9), 10000, 2, 1e9F, "pair i turns by position / base^(2i / rotary_dim)"),
    kFrequencyScale = Real(Own("frequency_scale", 10), 1, 0x1p-7F, 2, "multiplies every angle")
                          .With(Field::kOptIn),
    kGain = Real(Own("gain", 11), 1, 0.25F, 4, "multiplies what turns").With(Field::kOptIn);
// clang-format on

int32_t RotaryDim(const Settings& s) { return s[kRotaryDim] != 0 ? s[kRotaryDim] : s[kHeadSize]; }

double ResolveRotaryDim(const Field&, int, const Facts& f) {
  return f.setup[kRotaryDim] == f.setup[kHeadSize] ? 0 : f.setup[kRotaryDim];
}

void PaintPositions(const Settings& s, const Generated& positions) {
  const std::span values = positions.values;
  for (size_t token = 0; token < values.size(); ++token) {
    const uint64_t position = s[kPosition] + token, bits = Mix(positions.bits, token);
    const auto any = static_cast<int64_t>(bits / 4 % (position + 2));
    values[token] = s[kScattered] == 0 ? position : static_cast<double>(bits % 4 == 0 ? -any : any);
  }
}

void PaintFactors(const Settings&, const Generated& factors) {
  for (size_t i = 0; i < factors.values.size(); ++i)
    factors.values[i] = 1 + static_cast<double>(Mix(factors.bits, i) % 4096) / 256;
}

Geometry Shapes(const Settings& s) {
  const Shape shape = MakeShape(s[kSequences], s[kTokens], s[kHeads], s[kHeadSize]);
  const Shape factors = s[kHasFactors] != 0 ? MakeShape(RotaryDim(s) / 2) : Shape{};
  // Each token's sines and cosines cost about 32 operations for each element of one head.
  Geometry g{.shapes = {shape, MakeShape(s[kTokens]), factors, shape},
             .orders = {MemoryOrder(s[kInputOrder], shape.rank)},
             .work_per_output = 2 + 32 / s[kHeads]};
  if (s[kOverwrite] != InPlace::no) g.overwritten = 0;
  return g;
}

void Constrain(Settings& s, const Rules& rules) {
  const FieldOf<int32_t>& turning = s[kRotaryDim] != 0 ? kRotaryDim : kHeadSize;
  for (const FieldOf<int32_t>* field : {&turning, &kRotaryOffset}) {
    rules.Require(
        s[*field] % 2 == 0, [&] { s.Set(*field, s[*field] + 1); },
        "{}={} is odd, and elements turn in pairs", field->name, s[*field]);
  }
  rules.Require(
      s[kRotaryDim] != 0 || s[kRotaryOffset] == 0, [&] { kRotaryOffset.Reset(s); },
      "rotary_offset needs a rotary_dim");
  const int32_t end = s[kRotaryOffset] + RotaryDim(s);
  rules.Require(
      end <= s[kHeadSize],
      [&] {
        s.Set(kRotaryDim, 2 + s[kRotaryDim] % (s[kHeadSize] & ~1));
        s.Set(kRotaryOffset, s[kRotaryOffset] % ((s[kHeadSize] & ~1) - s[kRotaryDim] + 2));
      },
      "the elements that turn end at {}, and head_size is {}", end, s[kHeadSize]);
  RequirePermutation(kInputOrder, 4, false, s, rules);
  ConstrainOverwrite(s, rules);
}

}  // namespace
}  // namespace rope

Operator Rope() {
  using namespace rope;
  constexpr std::string_view kRowHelp = "elements from one row in memory to the next";
  constexpr std::string_view kSequenceHelp = "elements along the outermost axis in memory";
  return WithChannels({
      .name = "rope",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = {kInput,
                   {.name = "positions", .format = &reference::kS32, .adapt = PaintPositions},
                   {.name = "factors",
                    .use = Operand::kConstant,
                    .format = &reference::kF32,
                    .least = 0x1p-10,
                    .most = 0x1p20,
                    .adapt = PaintFactors},
                   {.name = "output", .use = Operand::kOutput, .axes = "nthd", .stream = 4}},
      .fields = {rope::kSequences, kTokens, rope::kHeads, rope::kHeadSize, kRotaryDim,
                 kRotaryOffset, kPairing, kBase, kPosition, kScattered, kFrequencyScale,
                 kHasFactors, kGain, kOverwrite, kInputOrder,
                 StrideOf("input", {"input_stride", 36}, kRowHelp),
                 StrideOf("output", {"output_stride", 37}, kRowHelp),
                 StrideOf("input", {"input_batch_stride", 38}, kSequenceHelp, Field::kBatchStride),
                 StrideOf("output", {"output_batch_stride", 39}, kSequenceHelp,
                          Field::kBatchStride)},
      .constrain = rope::Constrain,
      .geometry = rope::Shapes,
      .reference = reference::Rope(),
      .derived = {{"pairs",
                   [](const Term&, const Facts& f) { return RotaryDim(f.setup) / 2.0; },
                   {"head_size"},
                   0,
                   true}},
      .traits = {{"halves", "pairing == halves"},
                 {"part of a head", "rotary_dim != all"},
                 {"rotary offset", "rotary_offset >= 1"},
                 {"far position", "position >= 32768"},
                 {"scattered positions", "scattered == true"},
                 {"frequency factors", "frequency_factors == true"},
                 {"several sequences", "batch >= 2"}},
      .in_pytorch = HeadsFirst,
  });
}

}  // namespace lanefuzz::operators
