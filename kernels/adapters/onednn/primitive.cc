#include "kernels/adapters/onednn/primitive.h"

#include <array>
#include <cstring>

// From the OpenMP runtime that oneDNN is linked with. Clang's <omp.h> belongs to another one.
extern "C" void omp_set_num_threads(int threads);

namespace lanefuzz::onednn {
namespace {

// Enough for the primitives of a case's set-ups to be found again, as they are in an application.
constexpr int kCachedPrimitives = 32;
constexpr size_t kAlignment = 64;

Term<dnnl_stream_t> stream;

}  // namespace

void EmptyCache() {
  for (const int capacity : {0, kCachedPrimitives})
    Require(LF_NAMED(dnnl_set_primitive_cache_capacity), capacity);
}

void Initialize(Named<dnnl_cpu_isa_t> isa) {
  recorder::Record(LF_SECTION_FILE, "#include <oneapi/dnnl/dnnl.h>");
  recorder::Record(LF_SECTION_FILE, "void omp_set_num_threads(int threads);");
  recorder::Record(LF_SECTION_LINK, "-ldnnl -lgomp");
  if (isa.value != 0) Require(LF_NAMED(dnnl_set_max_cpu_isa), isa);
  engine = LF_VARIABLE("engine", dnnl_engine_t);
  Require(LF_NAMED(dnnl_engine_create), AddressOf(engine), LF_NAMED(dnnl_cpu), 0);
  stream = LF_VARIABLE("stream", dnnl_stream_t);
  Require(LF_NAMED(dnnl_stream_create), AddressOf(stream), engine,
          LF_NAMED(dnnl_stream_default_flags));
}

Scope::Scope(int threads) { LF_CALL(omp_set_num_threads, threads); }

Desc Scope::Describe(auto function, const auto&... arguments) {
#if DNNL_VERSION_MAJOR >= 3
  return CREATE(owner_, memory_desc, function, arguments...);
#else
  const auto desc = AddressOf(descs_.emplace_back(LF_VARIABLE("desc", dnnl_memory_desc_t)));
  Ask(function, desc, arguments...);
  return desc;
#endif
}

#if DNNL_VERSION_MAJOR >= 3
constexpr auto kByStrides = LF_NAMED(dnnl_memory_desc_create_with_strides);
constexpr auto kByTag = LF_NAMED(dnnl_memory_desc_create_with_tag);
#else
constexpr auto kByStrides = LF_NAMED(dnnl_memory_desc_init_by_strides);
constexpr auto kByTag = LF_NAMED(dnnl_memory_desc_init_by_tag);
#endif

Desc Scope::Strided(const Dims& dims, Type type, const Dims& strides) {
  return Describe(kByStrides, dims.size(), DimsArray(dims), type, DimsArray(strides));
}

Desc Scope::Tagged(const Dims& dims, Type type, Tag tag) {
  return Describe(kByTag, dims.size(), DimsArray(dims), type, tag);
}

Buffer Allocate(const char* name, const Desc& desc) {
  return {desc, recorder::Allocate(name, dnnl_memory_desc_get_size(desc.value), kAlignment)};
}

Primitive::Primitive(Scope& scope)
    : scope_(scope),
      attributes_(CREATE(scope.owner_, primitive_attr, LF_NAMED(dnnl_primitive_attr_create))) {
  // The caller's scratchpad can be guarded, and starts dirty.
  Require(LF_NAMED(dnnl_primitive_attr_set_scratchpad_mode), attributes_,
          LF_NAMED(dnnl_scratchpad_mode_user));
}

void Primitive::BindValues(const Argument& tensor, Type type, const auto& array) {
  const Dims dims = {std::ssize(array.value)};
  const size_t bytes = std::span(array.value).size_bytes();
  const auto data = recorder::Allocate("scales or zero points", bytes, sizeof array.value.front());
  LF_CALL(memcpy, data, array, bytes);
  Bind(tensor, {scope_.Tagged(dims, type, LF_NAMED(dnnl_a)), data});
}

void Primitive::SetScales(const Argument& tensor, int mask, std::span<const float> scales) {
  const auto values = LF_ARRAY(float, scales);
#if DNNL_VERSION_MAJOR >= 3
  Ask(LF_NAMED(dnnl_primitive_attr_set_scales_mask), attributes_, tensor, mask);
  BindValues(LF_NAMED(DNNL_ARG_ATTR_SCALES) | tensor, LF_NAMED(dnnl_f32), values);
#else
  if (tensor.value == DNNL_ARG_DST) {
    Ask(LF_NAMED(dnnl_primitive_attr_set_output_scales), attributes_, scales.size(), mask, values);
  } else {
    Ask(LF_NAMED(dnnl_primitive_attr_set_scales), attributes_, tensor, scales.size(), mask, values);
  }
#endif
}

void Primitive::SetZeroPoint(const Argument& tensor, int32_t zero_point) {
  if (zero_point == 0) return;
#if DNNL_VERSION_MAJOR >= 3
  Ask(LF_NAMED(dnnl_primitive_attr_set_zero_points_mask), attributes_, tensor, 0);
#else
  Ask(LF_NAMED(dnnl_primitive_attr_set_zero_points), attributes_, tensor, 1, 0,
      LF_ARRAY(int32_t, std::array{LF_NAMED(DNNL_RUNTIME_S32_VAL)}));
#endif
  BindValues(LF_NAMED(DNNL_ARG_ATTR_ZERO_POINTS) | tensor, LF_NAMED(dnnl_s32),
             LF_ARRAY(int32_t, std::array{zero_point}));
}

void Primitive::AppendEltwise(Algorithm algorithm, float alpha, float beta) {
  if (post_ops_.value == nullptr)
    post_ops_ = CREATE(scope_.owner_, post_ops, LF_NAMED(dnnl_post_ops_create));
#if DNNL_VERSION_MAJOR >= 3
  Ask(LF_NAMED(dnnl_post_ops_append_eltwise), post_ops_, algorithm, alpha, beta);
#else
  Ask(LF_NAMED(dnnl_post_ops_append_eltwise), post_ops_, 1.0f, algorithm, alpha, beta);
#endif
  Require(LF_NAMED(dnnl_primitive_attr_set_post_ops), attributes_, post_ops_);
}

void Primitive::DescribeReorder(const Desc& from, const Desc& to) {
  CreateDescriptor(LF_NAMED(dnnl_reorder_primitive_desc_create), from, engine, to, engine,
                   attributes_);
}

#if DNNL_VERSION_MAJOR >= 3
void Primitive::DescribeConcat(const Desc& first, const Desc& second, int axis, const Desc& to) {
  CreateDescriptor(LF_NAMED(dnnl_concat_primitive_desc_create), engine, to, 2, axis,
                   LF_ARRAY(const_dnnl_memory_desc_t, std::array{first, second}), attributes_);
}

void Primitive::DecompressWeights(const Buffer& scales, Type scale_type, dnnl_dim_t group) {
  Ask(LF_NAMED(dnnl_primitive_attr_set_fpmath_mode_v2), attributes_,
      LF_NAMED(dnnl_fpmath_mode_strict), /*apply_to_int=*/1);
  const bool has_groups = group > 0;
  Ask(LF_NAMED(dnnl_primitive_attr_set_scales), attributes_, LF_NAMED(DNNL_ARG_WEIGHTS),
      has_groups ? 0b11 : 0b10, has_groups ? 2 : 0, DimsArray({group, 1}), scale_type);
  Bind(LF_NAMED(DNNL_ARG_ATTR_SCALES) | LF_NAMED(DNNL_ARG_WEIGHTS), scales);
}
#endif

Desc Primitive::Query(Named<dnnl_query_t> what) const {
  return LF_KEEP("desc", dnnl_primitive_desc_query_md, descriptor_, what, 0);
}

const char* Primitive::Implementation() const {
  const char* name = nullptr;
  RequireSuccess("dnnl_primitive_desc_query",
                 dnnl_primitive_desc_query(descriptor_.value, dnnl_query_impl_info_str, 0,
                                           static_cast<void*>(&name)));
  return name;
}

void Primitive::Bind(const Argument& tensor, const Buffer& buffer) {
  const auto memory =
      CREATE(scope_.owner_, memory, LF_NAMED(dnnl_memory_create), buffer.desc, engine, buffer.data);
  bound_.push_back(LF_STRUCT(dnnl_exec_arg_t, tensor, memory));
}

void Primitive::Execute() {
  // Asked off the record first, to keep reproducers short: most primitives need no scratchpad.
  if (dnnl_memory_desc_get_size(
          dnnl_primitive_desc_query_md(descriptor_.value, dnnl_query_scratchpad_md, 0)) != 0) {
    Bind(LF_NAMED(DNNL_ARG_SCRATCHPAD),
         Allocate("scratchpad", Query(LF_NAMED(dnnl_query_scratchpad_md))));
  }
  // The library has accepted the problem, so from here on a refusal is a failure.
  auto primitive = LF_VARIABLE("primitive", dnnl_primitive_t);
  Require(LF_NAMED(dnnl_primitive_create), AddressOf(primitive), descriptor_);
  scope_.owner_.Defer([=] { Require(LF_NAMED(dnnl_primitive_destroy), primitive); });
  const dnnl_status_t status = Call(LF_NAMED(dnnl_primitive_execute), primitive, stream,
                                    bound_.size(), LF_ARRAY(dnnl_exec_arg_t, bound_));
  // Some implementations copy a tensor with its gaps, which may span gigabytes.
  if (status == dnnl_out_of_memory) throw Declined{"dnnl_out_of_memory"};
  RequireSuccess("dnnl_primitive_execute", status);
  Require(LF_NAMED(dnnl_stream_wait), stream);
}

}  // namespace lanefuzz::onednn
