// Scaled dot-product attention. Query, key, value and output are [batch, token, head, size].

#include "reference/transformer.h"
#include "testers/case/facts.h"
#include "testers/operators/moderate.h"
#include "testers/operators/pytorch_order.h"
#include "testers/operators/scores.h"

namespace lanefuzz::operators {
namespace attention {
namespace {

using namespace fields;
using reference::MakeShape;

constexpr size_t kMaskOperand = 3;
constexpr int kAnyCount = Field::kPerSetup | Field::kMayBeEmpty;
// From these lengths on, libraries split the keys among threads, and take queries in tiles.
constexpr int32_t kManyKeys = 512, kManyQueries = 64;

constexpr Name Own(std::string_view name, int slot, int place = 4) {
  return {name, kFirstOwnTag + slot, place};
}

template <const FieldOf<int32_t>& kOther>
double ResolveSame(const Field& field, int, const Facts& f) {
  return field.Get(f.setup) == f.setup[kOther] ? 0 : field.Get(f.setup);
}

constexpr std::string_view kRowHelp = "elements or blocks from one row in memory to the next";
constexpr std::string_view kBatchHelp = "elements or blocks from one sequence to the next";

// clang-format off
constexpr FieldOf<int32_t>
    kSequences = Count({"batch", 3}, 2, 20, "sequences", kAnyCount),
    kQueries = Count(Own("queries", 0), 9, 300, "in each sequence", kAnyCount),
    kKeys = Count(Own("keys", 1), 70, 4200, "in each sequence", kAnyCount),
    kHeads = Count(Own("heads", 2), 4, 70, "of the queries"),
    kKvHeads = Resolved(Number(Own("kv_heads", 3), Field::kInteger, Field::kWork,
                               {0, 3, 16, kMaxExtent}, "each serves a group of neighbouring heads",
                               "same"), ResolveSame<kHeads>),
    kHeadSize = Count(Own("head_size", 4), 40, 600, "elements of a query or a key"),
    kValueSize = Resolved(Number(Own("value_size", 5), Field::kInteger, Field::kWork | Field::kOptIn,
                                 {0, 40, 600, kMaxExtent}, "elements of a value or an output",
                                 "same"), ResolveSame<kHeadSize>),
    kKeyType = FormatOf("key", Own("key_type", 6)),
    kValueType = FormatOf("value", Own("value_type", 7)),
    kHeadMajor = Flag(Own("head_major", 8, 30),
                      "in the memory of query, key and value, a head's tokens are neighbours");
constexpr FieldOf<float> kSoftcap =
    Real(Own("softcap", 9, 13), 0, 0.5F, 128, "a score s becomes softcap * tanh(s / softcap)",
         Field::kReal, "none").With(Field::kOptIn);
constexpr Field kStrides[] = {
    StrideOf("query", Own("query_stride", 10, 36), kRowHelp),
    StrideOf("key", Own("key_stride", 11, 36), kRowHelp),
    StrideOf("value", Own("value_stride", 12, 36), kRowHelp),
    StrideOf("output", {"output_stride", 37}, kRowHelp),
    StrideOf("query", Own("query_batch_stride", 13, 38), kBatchHelp, Field::kBatchStride),
    StrideOf("key", Own("key_batch_stride", 14, 38), kBatchHelp, Field::kBatchStride),
    StrideOf("value", Own("value_batch_stride", 15, 38), kBatchHelp, Field::kBatchStride)};
// clang-format on

int32_t KvHeads(const Settings& s) { return s[kKvHeads] != 0 ? s[kKvHeads] : s[kHeads]; }
int32_t ValueSize(const Settings& s) { return s[kValueSize] != 0 ? s[kValueSize] : s[kHeadSize]; }

Geometry Shapes(const Settings& s) {
  const int32_t batch = s[kSequences], queries = s[kQueries], keys = s[kKeys], heads = s[kHeads];
  const AxisOrder order = s[kHeadMajor] != 0 ? AxisOrder{0, 2, 1, 3} : AxisOrder{};
  const int64_t size = ValueSize(s);
  // A score costs its products, and about 16 more for its exponential.
  const int64_t work = keys * (size + s[kHeadSize] + 16) / size;
  return {.shapes = {MakeShape(batch, queries, heads, s[kHeadSize]),
                     MakeShape(batch, keys, KvHeads(s), s[kHeadSize]),
                     MakeShape(batch, keys, KvHeads(s), size),
                     MaskShape(s, batch, heads, queries, keys), SinksShape(s, heads),
                     MakeShape(batch, queries, heads, size)},
          .orders = {order, order, order},
          .work_per_output = work};
}

void RequireMultiple(const FieldOf<int32_t>& field, int32_t step, std::string_view of_what,
                     Settings& s, const Rules& rules) {
  rules.Require(
      s[field] % step == 0, [&] { s.Set(field, (s[field] / step + 1) * step); },
      "{}={} is not a multiple of {}, {}", field.name, s[field], of_what, step);
}

void RequireCacheFormat(const FieldOf<int32_t>& type, const FieldOf<int32_t>& size, Settings& s,
                        const Rules& rules) {
  if (s[type] == 0) return;
  const Format& format = *Formats()[s[type] - 1];
  const bool suits = format.is_float() || (format.scales == Format::kInBlocks &&
                                           format.block_scales[0].format && !format.holds_sums);
  rules.Require(
      suits, [&] { type.Reset(s); }, "{} is a float or a format of scaled blocks, not {}",
      type.name, format.name);
  if (suits) RequireMultiple(size, static_cast<int32_t>(format.block), "its block", s, rules);
}

void Constrain(Settings& s, const Rules& rules) {
  RequireMultiple(kHeads, KvHeads(s), "kv_heads", s, rules);
  RequireCacheFormat(kKeyType, kHeadSize, s, rules);
  RequireCacheFormat(kValueType, s[kValueSize] != 0 ? kValueSize : kHeadSize, s, rules);
  ConstrainMask(kMaskOperand, s, rules);
  rules.Require(
      s[kMask] != Mask::causal || s[kKeys] >= s[kQueries],
      [&] { s.Set(kKeys, s[kQueries] + std::max(s[kKeys] - 1, 0)); },
      "mask=causal needs a key for each query, and there are {} for {}", s[kKeys], s[kQueries]);
}

// Codes reach 127, and with such keys one score is so far ahead that errors in the others would not
// show. So a block's scales come down, by a power of two, until it is as small as float keys are.
void ModerateKeys(const Settings& s, const Generated& keys) {
  constexpr int kExponent = 2;
  const Format& format = keys.format;
  if (format.decode == nullptr) return Moderate<kExponent, 128>(s, keys);
  std::vector<std::byte> block(format.bytes);
  std::vector<double> values(format.block), magnitudes(format.block);
  for (size_t at = 0; at < keys.values.size(); at += format.bytes) {
    const std::span bytes = keys.values.subspan(at, format.bytes);
    reference::kU8.pack(bytes, 0, block.data());
    format.decode(block.data(), values.data(), magnitudes.data());
    int exponent = 0;
    std::frexp(std::ranges::max(magnitudes), &exponent);
    for (const auto& [of_scale, offset] : format.block_scales) {
      if (of_scale == nullptr || exponent <= kExponent) break;
      double scale = 0;
      of_scale->unpack(&block[offset], {&scale, 1});
      scale = std::ldexp(scale, kExponent - exponent);
      of_scale->pack({&scale, 1}, 0, &block[offset]);
    }
    reference::kU8.unpack(block.data(), bytes);
  }
}

// A model generates one token against a long cache.
void TakeOneQuery(Case& c, Random& random) {
  Settings& s = random.Among(c.setups);
  s.Set(kSequences, 1);
  s.Set(kQueries, 1);
  s.Set(kKeys, kManyKeys - 1 + static_cast<int32_t>(random.Below(random.OneIn(2) ? 10 : 600)));
}

// A model reads a prompt.
void TakeManyQueries(Case& c, Random& random) {
  Settings& s = random.Among(c.setups);
  s.Set(kQueries, kManyQueries - 1 + static_cast<int32_t>(random.Below(random.OneIn(2) ? 4 : 70)));
  s.Set(kKeys, 1 + static_cast<int32_t>(random.Below(140)));
}

Permuted OperandInPytorch(const Settings& s, const Geometry& g, size_t operand,
                          const Shape& shape) {
  return operand == kMaskOperand ? Permuted{shape} : HeadsFirst(s, g, operand, shape);
}

}  // namespace
}  // namespace attention

Operator Attention() {
  using namespace attention;
  Operator op = {
      .name = "attention",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = {{.name = "query", .adapt = Moderate<2, 8>},
                   {.name = "key", .adapt = ModerateKeys},
                   {.name = "value", .adapt = Moderate<116, 64>},
                   MaskOperand(),
                   SinksOperand(),
                   {.name = "output", .use = Operand::kOutput, .axes = "nqhd", .stream = 4}},
      .fields = Table(
          {{kSequences, kQueries, kKeys, attention::kHeads, kKvHeads, attention::kHeadSize,
            kValueSize, kKeyType, kValueType, kHeadMajor},
           {ScoreScale(0, "of the scores; auto is 1 / sqrt(head_size)", "auto"), kMask, kSoftcap},
           MaskFields(),
           {std::begin(attention::kStrides), std::end(attention::kStrides)}}),
      .constrain = attention::Constrain,
      .geometry = attention::Shapes,
      .reference = reference::Attention(),
      .derived = {{"group_size",
                   [](const Term&, const Facts& f) {
                     return 1.0 * f.setup[attention::kHeads] / KvHeads(f.setup);
                   },
                   {"heads"}},
                  {"output.c",
                   [](const Term&, const Facts& f) { return 1.0 * ValueSize(f.setup); },
                   {"head_size"},
                   0,
                   true}},
      .traits = {{"one query, many keys", fmt::format("queries == 1 and keys >= {}", kManyKeys)},
                 {"many queries", fmt::format("queries >= {}", kManyQueries)},
                 {"over 64 keys", "keys >= 65"},
                 {"several sequences", "batch >= 2"},
                 {"grouped heads", "group_size >= 2"},
                 {"own value size", "value_size != same"},
                 {"softcap", "softcap != none"},
                 {"head major", "head_major == true"},
                 {"key gaps", "key_stride != dense"}},
      .mutations = {TakeOneQuery, TakeManyQueries},
      .budget = 16,
      .in_pytorch = OperandInPytorch,
  };
  std::ranges::copy(MaskTraits(), std::back_inserter(op.traits));
  return op;
}

}  // namespace lanefuzz::operators
