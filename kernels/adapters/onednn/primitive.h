// oneDNN's objects, alike for versions 2 and 3.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "kernels/adapters/onednn/calls.h"

namespace lanefuzz::onednn {

inline Term<dnnl_engine_t> engine;

struct Buffer {
  Desc desc;
  Term<void*> data;
};

// Holds the library to an ISA, unless that is 0. It starts no thread, so the process may fork
// afterwards.
void Initialize(Named<dnnl_cpu_isa_t> isa);

// A cached primitive can serve a case that would otherwise get another implementation.
void EmptyCache();

// Owns the objects of one run.
class Scope {
 public:
  explicit Scope(int threads);

  Desc Strided(const Dims& dims, Type type, const Dims& strides);
  Desc Tagged(const Dims& dims, Type type, Tag tag);

 private:
  friend class Primitive;

  Desc Describe(auto function, const auto&... arguments);

  recorder::Owner owner_;
#if DNNL_VERSION_MAJOR < 3
  std::deque<Term<dnnl_memory_desc_t>> descs_;
#endif
};

// Dirty, guarded memory of the size that `desc` needs.
Buffer Allocate(const char* name, const Desc& desc);

// Used in this order: attributes, one of the two `Describe`s, buffers, `Execute`.
class Primitive {
 public:
  explicit Primitive(Scope& scope);

  // In version 2, those of DNNL_ARG_DST are the output scales, which multiply. In 3 they divide.
  void SetScales(const Argument& tensor, int mask, std::span<const float> scales);
  void SetScale(const Argument& tensor, float scale) { SetScales(tensor, 0, {&scale, 1}); }
  void SetZeroPoint(const Argument& tensor, int32_t zero_point);
  void AppendEltwise(Algorithm algorithm, float alpha, float beta);

  // `arguments` are those that the two versions share: all between the engine and the attributes.
  template <typename Operation, typename Function>
  void Describe(Describer<Operation, Function> describer, const auto&... arguments) {
#if DNNL_VERSION_MAJOR >= 3
    CreateDescriptor(describer.function, engine, arguments..., attributes_);
#else
    auto operation = recorder::Declare<Operation>("op", describer.operation_type);
    Ask(describer.function, AddressOf(operation), arguments...);
    CreateDescriptor(LF_NAMED(dnnl_primitive_desc_create), AddressOf(operation), attributes_,
                     engine, nullptr);
#endif
  }
  void DescribeReorder(const Desc& from, const Desc& to);
#if DNNL_VERSION_MAJOR >= 3
  void DescribeConcat(const Desc& first, const Desc& second, int axis, const Desc& to);
  // Integer weights become floats, with a scale for each `group` of a column's.
  void DecompressWeights(const Buffer& scales, Type scale_type, dnnl_dim_t group);
#endif

  Desc Query(Named<dnnl_query_t> what) const;
  const char* Implementation() const;

  void Bind(const Argument& tensor, const Buffer& buffer);
  void Execute();

 private:
  void BindValues(const Argument& tensor, Type type, const auto& array);
  void CreateDescriptor(auto create, const auto&... arguments) {
    descriptor_ = CREATE(scope_.owner_, primitive_desc, create, arguments...);
  }

  Scope& scope_;
  Term<dnnl_primitive_attr_t> attributes_;
  Term<dnnl_post_ops_t> post_ops_;
  Term<dnnl_primitive_desc_t> descriptor_;
  std::vector<Term<dnnl_exec_arg_t>> bound_;
};

}  // namespace lanefuzz::onednn
