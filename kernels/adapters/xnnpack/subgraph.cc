#include "kernels/adapters/xnnpack/subgraph.h"

#include <algorithm>

#include "kernels/adapters/tensors.h"

#if LF_XNN_CURRENT
namespace lanefuzz::xnnpack {
namespace {

using recorder::Named;
using recorder::Term;

constexpr uint32_t kMostValues = 4;

Dims SeenAs(const lf_tensor& tensor, const Subgraph::View& view) {
  return view ? view(tensor) : DimsOf(tensor);
}

// What a node is told, and a later set-up may change.
std::vector<double> NodeParameters(const lf_call& call) {
  const lf_params& p = *call.params;
  std::vector<double> all = {1.0 * p.adjustment.height, 1.0 * p.adjustment.width};
  for (const lf_field& field : std::span(p.fields, p.field_count)) {
    if (!std::string_view(field.name).starts_with("ax")) continue;
    all.insert(all.end(), std::begin(field.value), std::end(field.value));
    all.push_back(static_cast<double>(call.input->rank));
    // Which axes count as reduced depends on which extents are 1.
    for (const size_t extent : Shape(*call.input)) all.push_back(extent == 1);
  }
  return all;
}

float RealValue(const lf_tensor& output, float bound, float none) {
  if (!IsEightBit(output)) return bound;
  const float lowest = output.element == LF_U8 ? 0 : -128;
  if (bound == (none < 0 ? lowest : lowest + 255)) return none;
  return (bound - static_cast<float>(output.zero_point)) * output.scale;
}

}  // namespace

class Runtime : public Instance {
 public:
  Runtime(const Node& node, bool waits_for_data) : node_(node), waits_for_data_(waits_for_data) {}

  void Plan(const lf_call& call, lf_plan& plan) override {
    if (waits_for_data_) return;
    if (!owner_ || NodeParameters(call) != parameters_) Build(call);
    Reshape(call);
    RequireAccepted(xnn_get_external_value_shape(handle_.value, externals_.back().id,
                                                 &plan.output_rank, plan.output_shape),
                    "xnn_get_external_value_shape");
  }

  void Run(const lf_call& call) override {
    if (waits_for_data_) Build(call), Reshape(call);
    std::vector<Term<xnn_external_value>> values;
    values.reserve(externals_.size());
    for (const Subgraph::External& external : externals_) {
      values.push_back(
          LF_STRUCT(struct xnn_external_value, external.id, lf_data(&call, external.operand)));
    }
    Require(LF_NAMED(xnn_setup_runtime_v2), handle_, values.size(),
            LF_ARRAY(struct xnn_external_value, values));
    Require(LF_NAMED(xnn_invoke_runtime), handle_);
  }

 private:
  void Build(const lf_call& call) {
    owner_.reset();
    Subgraph subgraph(call);
    node_(subgraph);
    auto handle = LF_VARIABLE("runtime", xnn_runtime_t);
    Ask(LF_NAMED(xnn_create_runtime_v2), subgraph.handle_, ThreadPool(call.params->threads),
        YieldFlag(*call.params), AddressOf(handle));
    owner_.emplace().Defer([handle] { Require(LF_NAMED(xnn_delete_runtime), handle); });
    handle_ = handle;
    externals_ = subgraph.externals_;
    parameters_ = NodeParameters(call);
    is_fresh_ = true;
  }

  void Reshape(const lf_call& call) {
    for (size_t i = 0; !is_fresh_ && i + 1 < externals_.size(); ++i) {
      const auto& [id, operand, view] = externals_[i];
      const Dims dims = SeenAs(*lf_operand(&call, operand), view);
      Ask(LF_NAMED(xnn_reshape_external_value), handle_, id, dims.size(), LF_ARRAY(size_t, dims));
    }
    is_fresh_ = false;
    Ask(LF_NAMED(xnn_reshape_runtime), handle_);
  }

  const Node& node_;
  const bool waits_for_data_;
  std::optional<recorder::Owner> owner_;
  Term<xnn_runtime_t> handle_;
  std::vector<Subgraph::External> externals_;
  std::vector<double> parameters_;
  bool is_fresh_ = false;  // its values have the shapes of the set-up at hand
};

Subgraph::Subgraph(const lf_call& set_up)
    : call(set_up),
      handle_(LF_VARIABLE("subgraph", xnn_subgraph_t)),
      defined_(LF_VARIABLE("id", uint32_t)) {
  Ask(LF_NAMED(xnn_create_subgraph), kMostValues, 0, AddressOf(handle_));
  owner_.Defer([handle = handle_] { Require(LF_NAMED(xnn_delete_subgraph), handle); });
}

uint32_t Subgraph::Input(const char* operand, const View& view) {
  externals_.push_back({count_, operand, view});
  return DefineValue(*lf_operand(&call, operand), view, 0, nullptr,
                     LF_NAMED(XNN_VALUE_FLAG_EXTERNAL_INPUT));
}

uint32_t Subgraph::Constant(const char* operand, const View& view, size_t channel_axis) {
  const lf_tensor* tensor = lf_operand(&call, operand);
  if (tensor == nullptr) return XNN_INVALID_VALUE_ID;
  return DefineValue(*tensor, view, channel_axis, tensor->data, 0);
}

uint32_t Subgraph::Output() {
  externals_.push_back({count_, "output"});
  return DefineValue(*call.output, {}, 0, nullptr, LF_NAMED(XNN_VALUE_FLAG_EXTERNAL_OUTPUT));
}

float Subgraph::Min() const { return RealValue(*call.output, call.params->output_min, -INFINITY); }

float Subgraph::Max() const { return RealValue(*call.output, call.params->output_max, INFINITY); }

// The library takes the scales of a bias to follow from the others, and does not read them.
uint32_t Subgraph::DefineValue(const lf_tensor& tensor, const View& view, size_t channel_axis,
                               const void* data, const Term<int>& flags) {
  // By lf_element.
  constexpr Named<xnn_datatype> kTypes[] = {
      LF_NAMED(xnn_datatype_fp32),  LF_NAMED(xnn_datatype_fp16),   LF_NAMED(xnn_datatype_quint8),
      LF_NAMED(xnn_datatype_qint8), LF_NAMED(xnn_datatype_qint32), LF_NAMED(xnn_datatype_bf16)};
  const Dims dims = SeenAs(tensor, view);
  const auto define = [&](const auto& function, const auto&... kind) {
    Ask(function, handle_, kind..., LF_ARRAY(size_t, dims), data, count_, flags,
        AddressOf(defined_));
  };
  const auto per_channel = [&](Named<xnn_datatype> type, int zero_point, const void* scales) {
    define(LF_NAMED(xnn_define_channelwise_quantized_tensor_value_v2), type, zero_point,
           const_cast<void*>(scales), dims.size(), channel_axis);
  };
  if (tensor.format == std::string_view("qc4")) {
    per_channel(LF_NAMED(xnn_datatype_qcint4), 8, lf_data(&call, "weight_scales"));
  } else if (tensor.channel_scales != nullptr) {
    per_channel(LF_NAMED(xnn_datatype_qcint8), 0, tensor.channel_scales);
  } else if (tensor.element == LF_S32 && call.weights->channel_scales != nullptr) {
    per_channel(LF_NAMED(xnn_datatype_qcint32), 0, call.weights->channel_scales);
  } else if (IsEightBit(tensor) || tensor.element == LF_S32) {
    define(LF_NAMED(xnn_define_quantized_tensor_value), kTypes[tensor.element], tensor.zero_point,
           tensor.scale, dims.size());
  } else {
    define(LF_NAMED(xnn_define_tensor_value), kTypes[tensor.element], dims.size());
  }
  return count_++;
}

void AddNode(Row row, Node node, bool waits_for_data) {
  row.domain += row.domain.empty() ? "dense" : " and dense";
  row.create = [node = std::move(node), waits_for_data](const lf_call&) {
    return std::make_unique<Runtime>(node, waits_for_data);
  };
  Add(std::move(row));
}

Dims DimsOf(const lf_tensor& tensor) { return {tensor.shape, tensor.shape + tensor.rank}; }

Dims Transposed(const lf_tensor& tensor) {
  Dims dims = DimsOf(tensor);
  std::reverse(dims.end() - 2, dims.end());
  return dims;
}

}  // namespace lanefuzz::xnnpack
#endif
