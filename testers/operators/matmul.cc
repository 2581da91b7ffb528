// Batches of matrix products. The fields give the matrices as they are multiplied, M x K by K x N.
// The operand `weights` is N x K, as that of fully_connected is, so that blocks lie along its rows.

#include <algorithm>
#include <numeric>
#include <utility>

#include "reference/operators.h"
#include "testers/case/facts.h"
#include "testers/operators/extents.h"
#include "testers/operators/products.h"
#include "testers/operators/pytorch_order.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

// From outer to inner in memory. With b, the last batch axis lies between the two, as heads do.
constexpr std::string_view kOrderNames[] = {"mk", "mbk", "km"},
                           kOrder2Names[] = {"kn", "nk", "nbk"};
constexpr std::string_view kBroadcastNames[] = {"ones", "groups"};

constexpr Field Reworded(Field field, std::string_view help) {
  field.help = help;
  return field;
}

// clang-format off
constexpr FieldOf<Extents>
    kLeft = Reworded(kShape, "of the input: up to four batch extents, M and K")
                .With(Field::kMayBeEmpty),
    kRight = Reworded(kShape2, "of the weights: up to four batch extents, K and N")
                 .With(Field::kMayBeEmpty);
constexpr FieldOf<int32_t>
    kOrder = Choice({"order", 91, 6}, kOrderNames, "of the input's last two axes in memory"),
    kOrder2 = Choice({"order2", 92, 6}, kOrder2Names, "of the weights' last two axes in memory"),
    kBroadcast = Choice({"broadcast", 93, 6}, kBroadcastNames,
                        "with groups, each batch extent of the weights divides the input's",
                        Field::kOptIn),
    kAddsBias = Flag({"bias", 94, 27}, "there is a bias, one for each column").With(Field::kOptIn);
constexpr std::string_view kMatrixRowHelp = "elements or blocks from one row in memory to the next";
constexpr std::string_view kMatrixHelp = "elements or blocks along the outermost axis in memory";
constexpr Field
    kInputStep = Reworded(kInputBatchStride, kMatrixHelp),
    kWeightStep = StrideOf("weights", {"weight_batch_stride", 96, 38}, kMatrixHelp,
                           Field::kBatchStride),
    kOutputStep = Reworded(kOutputBatchStride, kMatrixHelp);
// clang-format on

AxisOrder OrderNamed(std::string_view name, int rank) {
  AxisOrder order{};
  const int inner = name[0] == 'k' ? rank - 1 : name[1] == 'b' ? rank - 2 : 0;
  if (inner == 0) return order;
  std::iota(order.begin(), order.begin() + rank, 0);
  std::swap(order[inner - 1], order[inner]);
  return order;
}

Geometry MatrixProducts(const Settings& s) {
  const int rank = std::max(Rank(s[kLeft]), Rank(s[kRight])), last = rank - 1;
  Shape input = Widened(s[kLeft], rank), weights = Widened(s[kRight], rank), output = input;
  std::swap(weights.extents[last - 1], weights.extents[last]);
  for (int axis = 0; axis < rank - 2; ++axis)
    output.extents[axis] = input[axis] == 1 ? weights[axis] : input[axis];
  output.extents[last] = weights[last - 1];
  const Shape bias = s[kAddsBias] != 0 ? reference::MakeShape(output[last]) : Shape{};
  return WithScales({.shapes = {input, weights, bias, output},
                     .orders = {OrderNamed(kOrderNames[s[kOrder]], rank),
                                OrderNamed(kOrder2Names[s[kOrder2]], rank)},
                     .work_per_output = input[last]},
                    s);
}

void RequireMatrices(const FieldOf<Extents>& field, Settings& s, const Rules& rules) {
  RequireNoGaps(field, s, rules);
  rules.Require(
      Rank(s[field]) >= 2, [&] { s.Set(field, {1 + Choose(s, field.tag), s[field][0]}); },
      "{} needs two extents or more: a vector is 1xK or Kx1", field.name);
}

// `first` and `second` are the batch extents of one axis.
void RequireBatches(int32_t& first, int32_t& second, int32_t choice, const Settings& s,
                    const Rules& rules) {
  const bool has_groups = s[kBroadcast] != 0;
  const auto reconcile = [&] {
    if (has_groups && choice > 0) {
      second = std::max(std::min(first, second), 1);
      first = second * (choice + 1);
    } else if (choice < 2) {
      second = first;
    } else {
      (choice == 2 ? first : second) = 1;
    }
  };
  const bool repeats = has_groups ? second > 0 && first % second == 0 : first == 1 || second == 1;
  rules.Require(first == second || repeats, reconcile,
                "shape and shape2 do not broadcast: a batch extent of {} meets one of {}", first,
                second);
}

void ConstrainMatrices(Settings& s, const Rules& rules) {
  RequireMatrices(kLeft, s, rules);
  RequireMatrices(kRight, s, rules);
  RequireWholeBlocks(kLeft, RequireProductFormats(s, rules), s, rules);
  Extents left = s[kLeft], right = s[kRight];
  const int left_rank = Rank(left);
  rules.Require(
      s[kBroadcast] == 0 || Rank(right) <= left_rank,
      [&] {
        std::fill(std::shift_left(right.begin(), right.end(), Rank(right) - left_rank), right.end(),
                  0);
      },
      "with broadcast=groups, shape2 cannot have more extents than shape");
  const int right_rank = Rank(right);
  const int32_t depth = left[left_rank - 1];
  int32_t& depth2 = right[right_rank - 2];
  rules.Require(
      depth == depth2, [&] { depth2 = depth; },
      "shape ends in {}, so that must be the last extent but one of shape2, which is {}",
      std::max(depth, 0), std::max(depth2, 0));
  for (int back = 3; back <= std::min(left_rank, right_rank); ++back)
    RequireBatches(left[left_rank - back], right[right_rank - back], Choose(s, back), s, rules);
  s.Set(kLeft, left);
  s.Set(kRight, right);
  rules.Require(
      s[kOrder2] != 0 || !HasWeightsInBlocks(s), [&] { s.Set(kOrder2, 1); },
      "blocks lie along K, so these weights need order2=nk");
  for (const Field* stride : {&kInputStep, &kWeightStep, &kOutputStep}) {
    rules.Require(
        std::max(left_rank, right_rank) > 2 || stride->IsDefault(s), [&] { stride->Reset(s); },
        "{} is given, but there is no batch", stride->name);
  }
}

// Several matrices of weights, each of which serves several inputs, as grouped heads do.
void GroupBatches(Case& c, Random& random) {
  const auto upto = [&](uint32_t most) { return static_cast<int32_t>(1 + random.Below(most)); };
  const int32_t outer = upto(2), groups = 1 + upto(2), uses = 1 + upto(3);
  const int32_t outer_uses = upto(2), rows = upto(5), depth = upto(36), columns = upto(9);
  for (Settings& s : c.setups) {
    s.Set(kBroadcast, 1);
    s.Set(kLeft, {outer * outer_uses, groups * uses, rows, depth});
    s.Set(kRight, {outer, groups, depth, columns});
  }
}

// Sums of no terms, which a kernel must still write.
void EmptyDepth(Case& c, Random& random) {
  Settings& s = c.setups[random.Below(c.setups.size())];
  kLeft.Set(s, std::max(Rank(s[kLeft]) - 1, 1), kEmptyExtent);
}

double ReadMatrixRows(const Term&, const Facts& f) { return ExtentFromEnd(f.first_output(), 1); }

double Matrices(const Shape& shape) {
  return std::accumulate(shape.extents.begin(), shape.extents.begin() + shape.rank - 2, 1.0,
                         std::multiplies());
}

double ReadMatrices(const Term&, const Facts& f) { return Matrices(f.first_output()); }

template <size_t kOperand>
double ReadUses(const Term&, const Facts& f) {
  return Matrices(f.first_output()) / std::max(Matrices(f.geometry.shapes[kOperand]), 1.0);
}

}  // namespace

Operator Matmul() {
  Operand weights = kWeights;
  weights.use = Operand::kInput;
  weights.channel_axis = -2;
  return WithChannels({
      .name = "matmul",
      .types = {Type::f32, Type::f16, Type::bf16},
      .operands = ProductOperands(weights, kOutput),
      .fields = Table(
          {{kLeft, kRight, kOrder, kOrder2, kBroadcast, kAddsBias},
           MixedFormatFields(),
           {Reworded(kInputStride, kMatrixRowHelp),
            StrideOf("weights", {"weight_stride", 95, 36}, kMatrixRowHelp),
            Reworded(kOutputStride, kMatrixRowHelp), kInputStep, kWeightStep, kOutputStep},
           {kInputZeroPoint, kInputScale, kWeightZeroPoint, kWeightScale, kWeightData, kBiasData}}),
      .constrain = ConstrainMatrices,
      .geometry = MatrixProducts,
      .reference = reference::Matmul(),
      .derived = {{"m", ReadMatrixRows, {"shape"}, 0, true},
                  {"matrices", ReadMatrices, {"shape"}, 0, true},
                  {"input_uses", ReadUses<0>, {"shape2"}},
                  {"weight_uses", ReadUses<1>, {"shape"}}},
      .traits = {{"several matrices", "matrices >= 2"},
                 {"input broadcast", "input_uses >= 2"},
                 {"weights broadcast", "weight_uses >= 2"},
                 {"with a bias", "bias == true"},
                 {"one row", "m == 1"},
                 {"transposed input", "order == km"},
                 {"transposed weights", "order2 == nk"},
                 {"weight gaps", "weight_stride != dense"}},
      .mutations = {GroupBatches, EmptyDepth},
      .in_pytorch = AsInMemory,
  });
}

}  // namespace lanefuzz::operators
