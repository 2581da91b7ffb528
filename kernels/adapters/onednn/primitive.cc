#include "kernels/adapters/onednn/primitive.h"

#include <cstring>
#include <string>

// From the OpenMP runtime that oneDNN is linked with. Clang's <omp.h> belongs to another one.
extern "C" void omp_set_num_threads(int threads);

namespace lanefuzz::onednn {
namespace {

using recorder::Append;
using recorder::Function;

// Enough for the primitives of a case's set-ups to be found again, as they are in an application.
constexpr int kCachedPrimitives = 32;
constexpr size_t kAlignment = 64;

dnnl_engine_t engine = nullptr;
dnnl_stream_t stream = nullptr;

void Require(const Function& function, int64_t status) {
  if (status == dnnl_success) return;
  recorder::Abort(function.name(), "failed with status " + std::to_string(status));
}

void Call(const Function& function, const Arguments& arguments) {
  Require(function, function(arguments));
}

// For the calls that describe a problem, which the library may turn down.
void Ask(const Function& function, const Arguments& arguments) {
  const int64_t status = function(arguments);
  if (status == dnnl_unimplemented) throw Declined{"dnnl_unimplemented"};
  if (status == dnnl_invalid_arguments) throw Declined{"dnnl_invalid_arguments"};
  Require(function, status);
}

// Version 2 fills in a struct, and creates a primitive descriptor from that. Version 3 does both.
struct Describer {
  Function function;
  const char* struct_type;
};

#if DNNL_VERSION_MAJOR >= 3
#define DESCRIBER(stem, stem_in_2, struct_in_2) \
  Describer { LF_FUNCTION(dnnl_##stem##_primitive_desc_create), nullptr }
#else
#define DESCRIBER(stem, stem_in_2, struct_in_2) \
  Describer{LF_FUNCTION(dnnl_##stem_in_2##_desc_init), "dnnl_" #struct_in_2 "_desc_t"}
#endif

// Indexed by Kind.
constexpr Describer kDescribers[] = {
    DESCRIBER(convolution_forward, dilated_convolution_forward, convolution),
    DESCRIBER(deconvolution_forward, dilated_deconvolution_forward, deconvolution),
    DESCRIBER(inner_product_forward, inner_product_forward, inner_product),
    DESCRIBER(matmul, matmul, matmul),
    DESCRIBER(pooling_forward, pooling_v2_forward, pooling_v2),
    DESCRIBER(binary, binary, binary),
    DESCRIBER(softmax_forward, softmax_v2_forward, softmax_v2),
};

}  // namespace

void EmptyCache() {
  for (const int capacity : {0, kCachedPrimitives})
    Call(LF_FUNCTION(dnnl_set_primitive_cache_capacity), {capacity});
}

void Initialize(const Argument& isa) {
  recorder::Record(LF_SECTION_FILE, "#include <oneapi/dnnl/dnnl.h>");
  recorder::Record(LF_SECTION_FILE, "void omp_set_num_threads(int threads);");
  recorder::Record(LF_SECTION_LINK, "-ldnnl -lgomp");
  Call(LF_FUNCTION(dnnl_set_max_cpu_isa), {isa});
  Call(LF_FUNCTION(dnnl_engine_create),
       {Argument::Out("dnnl_engine_t", "engine", &engine), LF_CONSTANT(dnnl_cpu), 0});
  Call(LF_FUNCTION(dnnl_stream_create), {Argument::Out("dnnl_stream_t", "stream", &stream), engine,
                                         LF_CONSTANT(dnnl_stream_default_flags)});
}

Scope::Scope(int threads) { LF_FUNCTION(omp_set_num_threads)({threads}); }

Scope::~Scope() {
  for (; !owned_.empty(); owned_.pop_back()) Call(owned_.back().first, {owned_.back().second});
}

template <typename Handle>
Handle Scope::Create(const char* type, const char* stem, const Function& create,
                     const Function& destroy, Arguments arguments) {
  Handle handle = nullptr;
  arguments.insert(arguments.begin(), Argument::Out(type, stem, &handle));
  Ask(create, arguments);
  owned_.emplace_back(destroy, handle);
  return handle;
}

#define CREATE(scope, stem, ...)                                                                \
  (scope).Create<dnnl_##stem##_t>("dnnl_" #stem "_t", #stem, LF_FUNCTION(dnnl_##stem##_create), \
                                  LF_FUNCTION(dnnl_##stem##_destroy), {__VA_ARGS__})

Desc Scope::Describe(const Function& function, Arguments arguments) {
#if DNNL_VERSION_MAJOR >= 3
  return Create<dnnl_memory_desc_t>("dnnl_memory_desc_t", "desc", function,
                                    LF_FUNCTION(dnnl_memory_desc_destroy), std::move(arguments));
#else
  dnnl_memory_desc_t* desc = &descs_.emplace_back();
  arguments.insert(arguments.begin(), Argument::Out("dnnl_memory_desc_t", "desc", desc));
  Ask(function, arguments);
  return desc;
#endif
}

#if DNNL_VERSION_MAJOR >= 3
constexpr Function kByStrides = LF_FUNCTION(dnnl_memory_desc_create_with_strides);
constexpr Function kByTag = LF_FUNCTION(dnnl_memory_desc_create_with_tag);
#else
constexpr Function kByStrides = LF_FUNCTION(dnnl_memory_desc_init_by_strides);
constexpr Function kByTag = LF_FUNCTION(dnnl_memory_desc_init_by_tag);
#endif

Desc Scope::Strided(const Dims& dims, const Argument& type, const Dims& strides) {
  return Describe(kByStrides, {dims.size(), DimsArgument(dims), type, DimsArgument(strides)});
}

Desc Scope::Tagged(const Dims& dims, const Argument& type, const Argument& tag) {
  return Describe(kByTag, {dims.size(), DimsArgument(dims), type, tag});
}

Buffer Allocate(const char* name, Desc desc) {
  return {desc, recorder::Allocate(name, dnnl_memory_desc_get_size(desc), kAlignment)};
}

Primitive::Primitive(Scope& scope) : scope_(scope), attributes_(CREATE(scope, primitive_attr)) {
  // The caller's scratchpad can be guarded, and starts dirty.
  Call(LF_FUNCTION(dnnl_primitive_attr_set_scratchpad_mode),
       {attributes_, LF_CONSTANT(dnnl_scratchpad_mode_user)});
}

template <typename T>
void Primitive::BindValues(const Argument& tensor, const char* c_type, const Argument& type,
                           std::span<const T> values) {
  const Dims dims = {static_cast<dnnl_dim_t>(values.size())};
  void* data = recorder::Allocate("scales or zero points", values.size_bytes(), sizeof(T));
  LF_FUNCTION(memcpy)({data, Argument::Array(c_type, values), values.size_bytes()});
  Bind(tensor, {scope_.Tagged(dims, type, LF_CONSTANT(dnnl_a)), data});
}

void Primitive::SetScales(const Argument& tensor, int mask, std::span<const float> scales) {
#if DNNL_VERSION_MAJOR >= 3
  Ask(LF_FUNCTION(dnnl_primitive_attr_set_scales_mask), {attributes_, tensor, mask});
  BindValues(LF_CONSTANT(DNNL_ARG_ATTR_SCALES) | tensor, "float[]", LF_CONSTANT(dnnl_f32), scales);
#else
  const Argument values = Argument::Array("float[]", scales);
  if (tensor.As<int>() == DNNL_ARG_DST) {
    Ask(LF_FUNCTION(dnnl_primitive_attr_set_output_scales),
        {attributes_, scales.size(), mask, values});
  } else {
    Ask(LF_FUNCTION(dnnl_primitive_attr_set_scales),
        {attributes_, tensor, scales.size(), mask, values});
  }
#endif
}

void Primitive::SetZeroPoint(const Argument& tensor, int32_t zero_point) {
  if (zero_point == 0) return;
#if DNNL_VERSION_MAJOR >= 3
  Ask(LF_FUNCTION(dnnl_primitive_attr_set_zero_points_mask), {attributes_, tensor, 0});
#else
  const int32_t later = DNNL_RUNTIME_S32_VAL;
  Ask(LF_FUNCTION(dnnl_primitive_attr_set_zero_points),
      {attributes_, tensor, 1, 0, Argument::Pointer(&later, "(int32_t[]){DNNL_RUNTIME_S32_VAL}")});
#endif
  BindValues<int32_t>(LF_CONSTANT(DNNL_ARG_ATTR_ZERO_POINTS) | tensor, "int32_t[]",
                      LF_CONSTANT(dnnl_s32), {&zero_point, 1});
}

void Primitive::AppendEltwise(const Argument& algorithm, float alpha, float beta) {
  if (post_ops_ == nullptr) post_ops_ = CREATE(scope_, post_ops);
  Arguments arguments = {post_ops_};
  if (!kVersion3) Append(arguments, {1.0f});
  Append(arguments, {algorithm, alpha, beta});
  Ask(LF_FUNCTION(dnnl_post_ops_append_eltwise), arguments);
  Call(LF_FUNCTION(dnnl_primitive_attr_set_post_ops), {attributes_, post_ops_});
}

void Primitive::CreateDescriptor(const Function& create, const Arguments& arguments) {
  descriptor_ = scope_.Create<dnnl_primitive_desc_t>(
      "dnnl_primitive_desc_t", "pd", create, LF_FUNCTION(dnnl_primitive_desc_destroy), arguments);
}

void Primitive::Describe(Kind kind, Arguments arguments) {
  const Describer& describer = kDescribers[static_cast<int>(kind)];
#if DNNL_VERSION_MAJOR >= 3
  arguments.insert(arguments.begin(), engine);
  Append(arguments, {attributes_});
  CreateDescriptor(describer.function, arguments);
#else
  union {
    dnnl_convolution_desc_t convolution;
    dnnl_inner_product_desc_t inner_product;
    dnnl_matmul_desc_t matmul;
    dnnl_pooling_v2_desc_t pooling;
    dnnl_binary_desc_t binary;
    dnnl_softmax_v2_desc_t softmax;
  } operation;
  arguments.insert(arguments.begin(), Argument::Out(describer.struct_type, "op", &operation));
  Ask(describer.function, arguments);
  CreateDescriptor(LF_FUNCTION(dnnl_primitive_desc_create),
                   {&operation, attributes_, engine, nullptr});
#endif
}

void Primitive::DescribeReorder(Desc from, Desc to) {
  CreateDescriptor(LF_FUNCTION(dnnl_reorder_primitive_desc_create),
                   {from, engine, to, engine, attributes_});
}

Desc Primitive::Query(const Argument& what) const {
  const char* type = kVersion3 ? "const_dnnl_memory_desc_t" : "const dnnl_memory_desc_t*";
  return LF_FUNCTION(dnnl_primitive_desc_query_md).Keep<Desc>(type, "desc", {descriptor_, what, 0});
}

const char* Primitive::Implementation() const {
  const char* name = nullptr;
  Require(LF_FUNCTION(dnnl_primitive_desc_query),
          dnnl_primitive_desc_query(descriptor_, dnnl_query_impl_info_str, 0, &name));
  return name;
}

void Primitive::Bind(const Argument& tensor, const Buffer& buffer) {
  bound_.push_back({tensor.As<int>(), CREATE(scope_, memory, buffer.desc, engine, buffer.data)});
  bound_names_.push_back(tensor);
}

void Primitive::Execute() {
  // Asked off the record first, to keep reproducers short: most primitives need no scratchpad.
  if (dnnl_memory_desc_get_size(
          dnnl_primitive_desc_query_md(descriptor_, dnnl_query_scratchpad_md, 0)) != 0) {
    Bind(LF_CONSTANT(DNNL_ARG_SCRATCHPAD),
         Allocate("scratchpad", Query(LF_CONSTANT(dnnl_query_scratchpad_md))));
  }
  // The library has accepted the problem, so from here on a refusal is a failure.
  dnnl_primitive_t primitive = nullptr;
  Call(LF_FUNCTION(dnnl_primitive_create),
       {Argument::Out("dnnl_primitive_t", "primitive", &primitive), descriptor_});
  scope_.owned_.emplace_back(LF_FUNCTION(dnnl_primitive_destroy), primitive);
  const auto spell = [&](const dnnl_exec_arg_t& argument) {
    const Argument& name = bound_names_[&argument - bound_.data()];
    return "{" + name.text() + ", " + Argument(argument.memory).text() + "}";
  };
  Call(LF_FUNCTION(dnnl_primitive_execute),
       {primitive, stream, bound_.size(),
        Argument::Array<dnnl_exec_arg_t>("dnnl_exec_arg_t[]", bound_, spell)});
  Call(LF_FUNCTION(dnnl_stream_wait), {stream});
}

}  // namespace lanefuzz::onednn
