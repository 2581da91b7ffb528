// oneDNN's objects, alike for versions 2 and 3.
#pragma once

#include <oneapi/dnnl/dnnl.h>

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "kernels/adapters/recorder/recorder.h"

namespace lanefuzz::onednn {

using recorder::Argument;
using recorder::Arguments;

inline constexpr bool kVersion3 = DNNL_VERSION_MAJOR >= 3;

#if DNNL_VERSION_MAJOR >= 3
using Desc = const_dnnl_memory_desc_t;
#else
using Desc = const dnnl_memory_desc_t*;
#endif

using Dims = std::vector<dnnl_dim_t>;

// `dims` must outlive the call that takes the argument.
inline Argument DimsArgument(const Dims& dims) {
  return Argument::Array<dnnl_dim_t>("dnnl_dims_t", dims);
}

// Thrown from any depth of a translation, and caught before it reaches the C ABI.
struct Declined {
  const char* reason;
};

struct Buffer {
  Desc desc;
  void* data;
};

// Holds the library to an ISA. It starts no thread, so the process may fork afterwards.
void Initialize(const Argument& isa);

// A cached primitive can serve a case that would otherwise get another implementation.
void EmptyCache();

// Owns the objects of one run.
class Scope {
 public:
  explicit Scope(int threads);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  Desc Strided(const Dims& dims, const Argument& type, const Dims& strides);
  Desc Tagged(const Dims& dims, const Argument& type, const Argument& tag);

 private:
  friend class Primitive;

  Desc Describe(const recorder::Function& function, Arguments arguments);

  // Calls a function whose first parameter receives a handle.
  template <typename Handle>
  Handle Create(const char* type, const char* stem, const recorder::Function& create,
                const recorder::Function& destroy, Arguments arguments);

  std::vector<std::pair<recorder::Function, void*>> owned_;
#if DNNL_VERSION_MAJOR < 3
  std::deque<dnnl_memory_desc_t> descs_;
#endif
};

// Dirty, guarded memory of the size that `desc` needs.
Buffer Allocate(const char* name, Desc desc);

enum class Kind { kConv, kDeconv, kInnerProduct, kMatmul, kPooling, kBinary, kSoftmax };

// Used in this order: attributes, one of the two `Describe`s, buffers, `Execute`.
class Primitive {
 public:
  explicit Primitive(Scope& scope);

  // In version 2, those of DNNL_ARG_DST are the output scales, which multiply. In 3 they divide.
  void SetScales(const Argument& tensor, int mask, std::span<const float> scales);
  void SetScale(const Argument& tensor, float scale) { SetScales(tensor, 0, {&scale, 1}); }
  void SetZeroPoint(const Argument& tensor, int32_t zero_point);
  void AppendEltwise(const Argument& algorithm, float alpha, float beta);

  // `arguments` are those that the two versions share: all between the engine and the attributes.
  void Describe(Kind kind, Arguments arguments);
  void DescribeReorder(Desc from, Desc to);

  Desc Query(const Argument& what) const;
  const char* Implementation() const;

  void Bind(const Argument& tensor, const Buffer& buffer);
  void Execute();

 private:
  template <typename T>
  void BindValues(const Argument& tensor, const char* c_type, const Argument& type,
                  std::span<const T> values);
  void CreateDescriptor(const recorder::Function& create, const Arguments& arguments);

  Scope& scope_;
  dnnl_primitive_attr_t attributes_;
  dnnl_post_ops_t post_ops_ = nullptr;
  dnnl_primitive_desc_t descriptor_ = nullptr;
  std::vector<dnnl_exec_arg_t> bound_;
  Arguments bound_names_;
};

}  // namespace lanefuzz::onednn
