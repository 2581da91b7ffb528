#include "kernels/adapters/ggml/packing.h"

#include <algorithm>

namespace lanefuzz::ggml {
namespace {

constexpr char kExtraTypes[] = "ggml_backend_dev_get_extra_bufts";
constexpr size_t kPackedAlignment = 64;  // as ggml_aligned_malloc gives

// Asks about a shape that every packing takes, in the way that llama.cpp does as it loads a model.
bool Multiplies(ggml_backend_buffer_type_t buffer_type, ggml_type type) {
  ggml_context* context = ggml_init({4 * ggml_tensor_overhead(), nullptr, true});
  ggml_tensor* weights = ggml_new_tensor_2d(context, type, 256, 64);
  weights->buffer = ggml_backend_buft_alloc_buffer(buffer_type, 0);
  const bool supported = ggml_backend_dev_supports_op(
      TheBackend().device,
      ggml_mul_mat(context, weights, ggml_new_tensor_2d(context, GGML_TYPE_F32, 256, 8)));
  ggml_backend_buffer_free(weights->buffer);
  ggml_free(context);
  return supported;
}

std::vector<Packing> OfferedPackings(ggml_type type) {
  const Backend& backend = TheBackend();
  if (backend.device == nullptr) return {};
  const auto list = reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(
      ggml_backend_reg_get_proc_address(backend.registry.value(), kExtraTypes));
  ggml_backend_buffer_type_t* types = list(backend.device);
  std::vector<Packing> packings;
  for (size_t i = 0; types[i] != nullptr; ++i) {
    if (Multiplies(types[i], type))
      packings.push_back({i, ggml_backend_buft_name(types[i]) == std::string_view("AMX")});
  }
  return packings;
}

}  // namespace

std::vector<Packing> PackingsOf(ggml_type type) {
  // Those of src/ggml-cpu/amx/amx.cpp. Where AMX cannot be asked, their kernels are listed all the
  // same, so that they count as skipped.
  constexpr ggml_type kTiled[] = {GGML_TYPE_F16,  GGML_TYPE_Q4_0, GGML_TYPE_Q4_1, GGML_TYPE_Q8_0,
                                  GGML_TYPE_Q4_K, GGML_TYPE_Q5_K, GGML_TYPE_Q6_K, GGML_TYPE_IQ4_XS};
  std::vector<Packing> packings = OfferedPackings(type);
  if (std::string_view(TheBackend().variant.cpu).ends_with("amx_int8") &&
      std::ranges::count(kTiled, type) > 0 && std::ranges::none_of(packings, &Packing::is_amx))
    packings.push_back({std::nullopt, true});
  return packings;
}

Tensor WithPackedWeights(Graph& g, const Packing& packing,
                         const std::function<Tensor(const Tensor& weights)>& multiply) {
  if (!packing.index) throw Declined{"the operating system does not grant AMX"};
  const auto registry = Keep("registry", TheBackend().registry);
  const auto list = LF_CAST(ggml_backend_dev_get_extra_bufts_t,
                            LF_TERM(ggml_backend_reg_get_proc_address, registry, kExtraTypes));
  const auto types = Keep("buffer_types", list, LF_TERM(ggml_backend_reg_dev_get, registry, 0));
  const Term<ggml_backend_buffer_type_t> type = types[*packing.index];

  const Tensor weights = g.Unplaced(*g.call().weights, Reversed(*g.call().weights));
  const size_t bytes = ggml_backend_buft_get_alloc_size(type.value, weights.value);
  const auto buffer = LF_KEEP("buffer", ggml_backend_buft_alloc_buffer, type, bytes);
  g.owner().Defer([=] { LF_CALL(ggml_backend_buffer_free, buffer); });
  LF_CALL(ggml_backend_tensor_alloc, buffer, weights,
          LF_TERM(ggml_backend_buffer_get_base, buffer));
  // The buffer's own memory has no guard.
  Assign(LF_MEMBER(weights, data), recorder::Allocate("packed weights", bytes, kPackedAlignment));

  // ggml_backend_tensor_set has no way to refuse a shape.
  const Tensor product = multiply(weights);
  RequireSupport(product);
  phase = Phase::kPacking;
  LF_CALL(ggml_backend_tensor_set, weights, g.call().weights->data, 0, ggml_nbytes(weights.value));
  phase = Phase::kBuilding;
  return product;
}

}  // namespace lanefuzz::ggml
