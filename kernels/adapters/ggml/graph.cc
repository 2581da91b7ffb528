#include "kernels/adapters/ggml/graph.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lanefuzz::ggml {
namespace {

constexpr size_t kMostNodes = 32, kContextBytes = 1 << 15;
constexpr size_t kTensorAlignment = 32;  // TENSOR_ALIGNMENT in src/ggml-impl.h
constexpr size_t kWorkAlignment = 16;    // the CPU backend takes it from new[]

// Extents and strides, innermost first.
struct Dimensions {
  std::array<int64_t, GGML_MAX_DIMS> ne;
  std::array<size_t, GGML_MAX_DIMS> nb;
};

Dimensions DimensionsOf(const lf_tensor& tensor, const Axes& axes) {
  if (axes.size() > GGML_MAX_DIMS) throw Declined{"a tensor has at most four dimensions"};
  Dimensions d{};
  size_t dense = tensor.block_bytes;
  for (size_t i = 0; i < GGML_MAX_DIMS; ++i) {
    const int axis = i < axes.size() ? axes[i] : kUnit;
    d.ne[i] = axis == kUnit ? 1 : static_cast<int64_t>(tensor.shape[axis]);
    d.nb[i] = axis == kUnit ? dense : tensor.stride[axis];
    dense = d.nb[i] * d.ne[i] / (i == 0 ? tensor.block_elements : 1);
  }
  return d;
}

Type TypeOf(const lf_tensor& tensor) {
  const std::optional<Type> type = FindType(tensor.format);
  if (!type) throw Declined{std::string("there is no type ") + tensor.format};
  return *type;
}

bool HasDenseStrides(const ggml_tensor& t) {
  size_t dense = ggml_type_size(t.type);
  for (int i = 0; i < GGML_MAX_DIMS; ++i) {
    if (t.nb[i] != dense) return false;
    dense = i == 0 ? ggml_row_size(t.type, t.ne[0]) : dense * t.ne[i];
  }
  return true;
}

void Place(const Tensor& node) {
  const ggml_tensor& t = *node.value;
  if (t.data != nullptr) return;
  Assign(LF_MEMBER(node, data),
         t.view_src == nullptr
             ? recorder::Allocate("intermediate", ggml_nbytes(&t), kTensorAlignment)
             : Term<void*>(static_cast<char*>(t.view_src->data) + t.view_offs, "(char*)", node.text,
                           "->view_src->data + ", recorder::SpellList(t.view_offs)));
}

// A direct convolution always asks for 16 MiB. Mapping and dirtying that for each run would take a
// hundred times as long as the run, so it gets the end of one area that lies against a guard page.
Term<void*> WorkBuffer(size_t bytes) {
  constexpr size_t kLeast = 16 << 20, kMost = 17 << 20, kGuard = 1 << 20;
  if (bytes < kLeast || bytes > kMost || recorder::Recording())
    return recorder::Allocate("work buffer", bytes, kWorkAlignment);
  static char* const end = [] {
    void* area = mmap(nullptr, kMost + kGuard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED || mprotect(area, kMost, PROT_READ | PROT_WRITE) != 0)
      recorder::Abort("mmap", "no memory for the work buffer");
    return static_cast<char*>(area) + kMost;
  }();
  return {end - GGML_PAD(bytes, kWorkAlignment), ""};
}

}  // namespace

Axes Reversed(const lf_tensor& tensor) {
  Axes axes;
  for (int axis = static_cast<int>(tensor.rank); axis-- > 0;) axes.push_back(axis);
  return axes;
}

void RequireSupport(const Tensor& node) {
  if (!ggml_backend_dev_supports_op(TheBackend().device, node.value))
    throw Declined{std::string("supports_op refuses ") + ggml_op_desc(node.value)};
}

Graph::Graph(const lf_call& call, int threads)
    : call_(call),
      threads_(threads),
      context_(LF_KEEP("context", ggml_init,
                       LF_STRUCT(struct ggml_init_params, kContextBytes, nullptr, true))) {
  phase = Phase::kBuilding;
  owner_.Defer([context = context_] { LF_CALL(ggml_free, context); });
}

Tensor Graph::Unplaced(const lf_tensor& tensor, const Axes& axes) {
  const auto ne = DimensionsOf(tensor, axes).ne;
  return LF_KEEP(tensor.name, ggml_new_tensor_4d, context_, TypeOf(tensor), ne[0], ne[1], ne[2],
                 ne[3]);
}

Tensor Graph::Counting(size_t length, size_t rows) {
  const Tensor counting = NODE(*this, new_tensor_2d, LF_NAMED(GGML_TYPE_I32), length, rows);
  Place(counting);
  const auto elements = LF_CAST(int32_t*, LF_MEMBER(counting, data));
  for (size_t i = 0; i < length * rows; ++i) Assign(elements[i], static_cast<int32_t>(i % length));
  return counting;
}

Tensor Graph::View(const lf_tensor& tensor, const Axes& axes) {
  const auto nb = DimensionsOf(tensor, axes).nb;
  const Tensor view = Unplaced(tensor, axes);
  Assign(LF_MEMBER(view, data), tensor.data);
  for (size_t i = 0; i < GGML_MAX_DIMS; ++i) {
    if (view.value->nb[i] != nb[i]) Assign(LF_MEMBER(view, nb)[i], nb[i]);
  }
  return view;
}

Tensor Graph::Dense(const Tensor& tensor) {
  return HasDenseStrides(*tensor.value) ? tensor : NODE(*this, cont, tensor);
}

Tensor Graph::AsF32(const Tensor& tensor) {
  if (tensor.value->type == GGML_TYPE_F32) return tensor;
  return NODE(*this, cast, tensor, LF_NAMED(GGML_TYPE_F32));
}

Tensor Graph::WithDenseRows(const Tensor& tensor) {
  return tensor.value->nb[0] == ggml_type_size(tensor.value->type) ? tensor : Dense(tensor);
}

Tensor Graph::WithBias(Tensor sums, size_t dimension) {
  if (call_.bias == nullptr) return sums;
  Axes axes(dimension, kUnit);
  axes.push_back(0);
  sums = WithDenseRows(sums);
  const Tensor bias = AsF32(View(*call_.bias, axes));
  return NODE(*this, add, sums, bias);
}

Tensor Graph::Clamped(Tensor values) {
  const float low = params().output_min, high = params().output_max;
  if (low == -INFINITY && high == INFINITY) return values;
  // There is no clamp of bf16.
  values = values.value->type == GGML_TYPE_BF16 ? AsF32(values) : WithDenseRows(values);
  return NODE(*this, clamp, values, low, high);
}

Tensor Graph::Stored(const Tensor& result, const Axes& output_axes) {
  const lf_tensor& output = *call_.output;
  const ggml_tensor& t = *result.value;
  const auto [ne, nb] = DimensionsOf(output, output_axes);
  if (!std::ranges::equal(t.ne, ne)) recorder::Abort("ggml", "the result has the wrong shape");

  const Tensor source = t.view_src == nullptr ? result : Tensor(LF_MEMBER(result, view_src));
  bool fits = t.type == TypeOf(output).value;
  for (size_t i = 0; i < GGML_MAX_DIMS; ++i) fits = fits && (ne[i] == 1 || nb[i] == t.nb[i]);
  if (fits && t.data == output.data) return result;
  if (!fits || source.value->data != nullptr || ggml_nbytes(source.value) != ggml_nbytes(&t)) {
    const Tensor view = View(output, output_axes);
    return NODE(*this, cpy, result, view);
  }
  Assign(LF_MEMBER(source, data), output.data);
  return result;
}

void Graph::Compute(const Tensor& result, const Axes& output_axes) {
  const Tensor last = Stored(result, output_axes);
  const auto graph = LF_KEEP("graph", ggml_new_graph_custom, context_, kMostNodes, false);
  LF_CALL(ggml_build_forward_expand, graph, last);
  for (int i = 0; i < ggml_graph_n_nodes(graph.value); ++i) {
    const Tensor node = LF_TERM(ggml_graph_node, graph, i);
    RequireSupport(node);
    Place(node);
  }
  Run(graph);
}

// ggml_backend_graph_compute does the same, with a work buffer from the heap.
void Graph::Run(const Term<ggml_cgraph*>& graph) {
  const Backend& backend = TheBackend();
  phase = threads_ == 1 ? Phase::kComputing : Phase::kThreaded;
  auto settings = LF_KEEP("settings", ggml_threadpool_params_default, threads_);
  const auto pool = Keep("pool", backend.threadpool_new, AddressOf(settings));
  owner_.Defer([=] { Call(TheBackend().threadpool_free, pool); });
  auto plan = Keep("plan", backend.graph_plan, graph, threads_, pool);
  if (plan.value.work_size > 0) {
    Assign(Term<uint8_t*&>(plan.value.work_data, plan.text, ".work_data"),
           WorkBuffer(plan.value.work_size));
  }
  if (Call(backend.graph_compute, graph, AddressOf(plan)) != GGML_STATUS_SUCCESS)
    recorder::Abort("ggml_graph_compute", "failed");
}

}  // namespace lanefuzz::ggml
