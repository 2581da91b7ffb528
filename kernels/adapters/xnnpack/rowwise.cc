// The operators that take or give values for each row: the scale and zero point of qd8, or the
// angles of rope. A subgraph keeps a qd8 tensor to itself.
#include <fp16.h>

#include <cmath>

#include "kernels/adapters/tensors.h"
#include "kernels/adapters/xnnpack/operator.h"

#if LF_XNN_CURRENT
namespace lanefuzz::xnnpack {
namespace {

// An operator whose calls need no state beside it.
class Steps : public Instance {
 public:
  using Step = void (*)(Operator&, const lf_call&);

  Steps(Step create, Step run, const lf_call& call) : run_(run) { create(op_, call); }
  void Plan(const lf_call&, lf_plan&) override {}
  void Run(const lf_call& call) override { run_(op_, call); }

 private:
  Step run_;
  Operator op_;
};

void AddSteps(Row row, Steps::Step create, Steps::Step run) {
  row.create = [=](const lf_call& call) { return std::make_unique<Steps>(create, run, call); };
  Add(std::move(row));
}

size_t CountRows(const lf_tensor& tensor) {
  size_t rows = 1;
  for (const size_t extent : Shape(tensor).first(tensor.rank - 1)) rows *= extent;
  return rows;
}

// In elements.
size_t RowStride(const lf_tensor& tensor) {
  return tensor.rank > 1 ? tensor.stride[tensor.rank - 2] / ElementBytes(tensor) : tensor.shape[0];
}

recorder::Term<void*> InGuardedMemory(const char* name, const auto& array) {
  const size_t bytes = std::span(array.value).size_bytes();
  const auto memory = recorder::Allocate(name, bytes + XNN_EXTRA_BYTES, alignof(float));
  LF_CALL(memcpy, memory, array, bytes);
  return memory;
}

// The header asks for XNN_EXTRA_QUANTIZATION_PARAMS more than there are rows.
recorder::Term<void*> InputQuantization(const lf_call& call) {
  const auto* scales = static_cast<const float*>(lf_data(&call, "input_scales"));
  const auto* zero_points = static_cast<const int8_t*>(lf_data(&call, "input_zero_points"));
  const size_t rows = CountRows(*call.input);
  std::vector<recorder::Term<xnn_quantization_params>> all;
  for (size_t i = 0; i < rows + XNN_EXTRA_QUANTIZATION_PARAMS; ++i) {
    const size_t row = std::min(i, rows - 1);
    const xnn_quantization_params params = {zero_points[row], scales[row]};
    all.emplace_back(params, "{", recorder::SpellList(params.zero_point, params.scale), "}");
  }
  return InGuardedMemory("quantization", LF_ARRAY(struct xnn_quantization_params, all));
}

// `weights` is what each format has between the strides and the weights themselves.
void CreateProduct(const auto& create, Operator& op, const lf_call& call, const auto&... weights) {
  const lf_params& p = *call.params;
  op.Create(
      create, call.input->shape[3], call.output->shape[3], RowStride(*call.input),
      RowStride(*call.output), weights..., call.weights->data, OrEmpty(call.bias).data,
      p.output_min, p.output_max,
      p.transposed_weights ? YieldFlag(p) | LF_NAMED(XNN_FLAG_TRANSPOSE_WEIGHTS) : YieldFlag(p));
}

template <typename Setup>
void RunProduct(const auto& reshape, const Setup& setup, Operator& op, const lf_call& call) {
  const size_t bytes = op.Reshape(reshape, call, CountRows(*call.input));
  if constexpr (kArity<Setup> == 5) {
    const auto workspace = Workspace(bytes);
    op.SetUpAndRun(setup, call, call.input->data, call.output->data, workspace,
                   InputQuantization(call));
  } else {
    op.SetUpAndRun(setup, call, call.input->data, call.output->data, InputQuantization(call));
  }
}

void AddProduct(const std::string& output, const std::string& weights, Steps::Step create,
                Steps::Step run) {
  if (output == "f16" && !HeldIsa().has_f16) return;
  const bool has_blocks = weights == "qb4";
  AddSteps({.op = "fully_connected",
            .suffix = weights + "-" + output,
            .domain = "input_type == qd8 and weight_type == " + weights +
                      (output == "f16" ? " and output_type == f16" : "") +
                      (has_blocks ? " and block % 32 == 0" : "") +
                      " and input_batch_stride == 0 and output_batch_stride == 0",
            .contract = {.fixed = "input_stride output_stride",
                         .weight_max = 127,
                         .terms_per_addition = has_blocks ? XNN_MIN_BLOCKSIZE : UINT32_MAX},
            .format = "qd8"},
           create, run);
}

#define ADD_PRODUCT(output, weights, ...)                                                         \
  AddProduct(                                                                                     \
      #output, #weights,                                                                          \
      [](Operator& op, const lf_call& call) {                                                     \
        CreateProduct(LF_NAMED(xnn_create_fully_connected_nc_qd8_##output##_##weights##w), op,    \
                      call, __VA_ARGS__);                                                         \
      },                                                                                          \
      [](Operator& op, const lf_call& call) {                                                     \
        RunProduct(LF_NAMED(xnn_reshape_fully_connected_nc_qd8_##output##_##weights##w),          \
                   LF_NAMED(xnn_setup_fully_connected_nc_qd8_##output##_##weights##w), op, call); \
      })

#define ADD_PRODUCTS(output)                                            \
  ADD_PRODUCT(output, qc8, call.weights->channel_scales);               \
  ADD_PRODUCT(output, qc4, 8, lf_data(&call, "weight_scales"));         \
  ADD_PRODUCT(output, qb4, static_cast<size_t>(Real(call, "block")), 8, \
              lf_data(&call, "weight_scales"))

// The library writes a struct for each row, and the case has a tensor for each member.
template <typename Setup>
void Quantize(const auto& reshape, const Setup& setup, Operator& op, const lf_call& call) {
  const size_t rows = CountRows(*call.input), channels = call.input->shape[call.input->rank - 1];
  op.Reshape(reshape, call, rows, channels, RowStride(*call.input), RowStride(*call.output));
  const auto all = LF_CAST(
      struct xnn_quantization_params*,
      recorder::Allocate("quantization",
                         (rows + XNN_EXTRA_QUANTIZATION_PARAMS) * sizeof(xnn_quantization_params),
                         alignof(float)));
  std::apply([&](const auto&... arguments) { op.SetUpAndRun(setup, call, arguments..., all); },
             std::tuple_cat(std::tuple(call.input->data, call.output->data),
                            If < kArity<Setup> == 5 > (/*row_sum=*/nullptr)));
  const auto scales = LF_CAST(float*, recorder::Term(lf_data(&call, "output_scales")));
  const auto zero_points = LF_CAST(int8_t*, recorder::Term(lf_data(&call, "output_zero_points")));
  for (size_t row = 0; row < rows; ++row) {
    const recorder::Term<xnn_quantization_params*> params(all.value + row, "(", all.text, " + ",
                                                          recorder::SpellList(row), ")");
    Assign(scales[row], LF_MEMBER(params, scale));
    Assign(zero_points[row], LF_MEMBER(params, zero_point));
  }
}

#define ADD_QUANTIZER(type, choice, error)                                                \
  AddSteps(                                                                               \
      {.op = "convert",                                                                   \
       .suffix = "from-" #type,                                                           \
       .domain = "input_type == " choice " and output_type == qd8 and "                   \
                 "input_batch_stride == 0 and output_batch_stride == 0",                  \
       .contract = {.tiles = "output.c=16 output.c=32", .extra_error = (error)},          \
       .format = "qd8"},                                                                  \
      [](Operator& op, const lf_call& call) {                                             \
        op.Create(LF_NAMED(xnn_create_convert_nc_##type##_qd8), YieldFlag(*call.params)); \
      },                                                                                  \
      [](Operator& op, const lf_call& call) {                                             \
        Quantize(LF_NAMED(xnn_reshape_convert_nc_##type##_qd8),                           \
                 LF_NAMED(xnn_setup_convert_nc_##type##_qd8), op, call);                  \
      })

// The library takes a table with the cosines, and then the sines, of each token.
void Rotate(const auto& reshape, const auto& setup, Operator& op, const lf_call& call) {
  const size_t* shape = call.input->shape;
  const size_t pairs = shape[3] / 2;
  const auto* positions = static_cast<const int32_t*>(lf_data(&call, "positions"));
  std::vector<float> table;
  for (size_t i = 0; i < shape[1] * shape[3]; ++i) {
    const double exponent = -static_cast<double>(i % pairs) / static_cast<double>(pairs);
    const int32_t position = positions[i / shape[3]];
    const double angle = position * std::pow(lf_value(&call, "base"), exponent);
    table.push_back(static_cast<float>(i / pairs % 2 == 0 ? std::cos(angle) : std::sin(angle)));
  }
  std::vector<uint16_t> halves(table.size());
  std::ranges::transform(table, halves.begin(), fp16_ieee_from_fp32_value);
  op.Reshape(reshape, call, shape[0], shape[1], shape[2], shape[3]);
  op.SetUpAndRun(setup, call, call.input->data,
                 call.params->type == LF_TYPE_F16
                     ? InGuardedMemory("angles", LF_ARRAY(uint16_t, halves))
                     : InGuardedMemory("angles", LF_ARRAY(float, table)),
                 call.output->data);
}

#define ADD_ROPE(type, name)                                                                     \
  AddSteps(                                                                                      \
      {"rope",                                                                                   \
       type,                                                                                     \
       "",                                                                                       \
       "pairing == halves and rotary_dim == all and dense",                                      \
       {.tiles = "head_size=16"}},                                                               \
      [](Operator& op, const lf_call& call) {                                                    \
        op.Create(LF_NAMED(xnn_create_rope_nthc_##name), YieldFlag(*call.params));               \
      },                                                                                         \
      [](Operator& op, const lf_call& call) {                                                    \
        Rotate(LF_NAMED(xnn_reshape_rope_nthc_##name), LF_NAMED(xnn_setup_rope_nthc_##name), op, \
               call);                                                                            \
      })

}  // namespace

void AddRowwiseKernels() {
  ADD_PRODUCTS(f32);
  ADD_PRODUCTS(f16);
  ADD_QUANTIZER(f32, "auto", 0);
  if (HeldIsa().has_f16) ADD_QUANTIZER(f16, "f16", kErrorOfF16Quantizer);
  ADD_ROPE(LF_TYPE_F32, f32);
  if (HeldIsa().HasF16Arithmetic()) ADD_ROPE(LF_TYPE_F16, f16);
}

}  // namespace lanefuzz::xnnpack
#endif
