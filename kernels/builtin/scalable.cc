#include "kernels/builtin/scalable.h"

#include "kernels/drivers/drivers.h"

namespace lanefuzz::builtin {
namespace {

using drivers::Text;

constexpr lf_contract kSum = {.domain = "weight_layout <= hwio",
                              .requantization = LF_REQUANTIZE_F32_EXACT,
                              .nan = LF_NAN_PROPAGATE,
                              .padding = LF_PADDING_MULTIPLIED};

struct Family {
  const lf_host* host;
  lf_vectors vectors;

  size_t Lanes() const { return host->vector_bytes(host, vectors) / sizeof(float); }

  template <typename Microkernel>
  void Add(lf_type type, const char* op, const char* shape,
           void (*drive)(const Microkernel*, lf_kernel*), const Microkernel& microkernel,
           const Text& tiles, lf_contract contract) const {
    constexpr const char* kIsas[] = {"", "sve", "sme", "rvv"};
    const Text name("%s-%s-%s-%s", type == LF_TYPE_F32 ? "f32" : "qs8", op, shape, kIsas[vectors]);
    lf_kernel kernel = {
        .name = name.chars, .op = op, .type = type, .isa = kIsas[vectors], .vectors = vectors};
    drive(&microkernel, &kernel);
    contract.tiles = tiles.chars;
    lf_add_kernel(host, kernel, contract);
  }
};

}  // namespace

void AddScalableKernels(const lf_host* host, const ScalableKernels& kernels, lf_vectors vectors) {
  static ScalableKernels sized;  // the drivers refer to it
  sized = kernels;
  const Family family{host, vectors};
  const size_t lanes = family.Lanes() * kernels.registers;
  for (size_t i = 0; i < 2; ++i) {
    const lf_type type = i == 0 ? LF_TYPE_F32 : LF_TYPE_QS8;
    sized.gemm[i].column_tile = sized.depthwise[i].channel_tile = lanes;
    lf_contract contract = kSum;
    family.Add(type, "fully_connected", "4x1v", drivers::DriveGemm, sized.gemm[i],
               drivers::Tiles(sized.gemm[i]), contract);
    contract.domain = "layout == nhwc and weight_layout <= hwio";
    family.Add(type, "depthwise_conv", "1v", drivers::DriveDepthwise, sized.depthwise[i],
               drivers::Tiles(sized.depthwise[i]), contract);
  }
  family.Add(LF_TYPE_F32, "fully_connected", "q4_0-1x1", drivers::DriveBlockDot, sized.q4_0,
             Text("input.c=%d", 1),
             {.domain = "weight_type == q4_0 and transposed_weights == false",
              .nan = LF_NAN_PROPAGATE,
              .ties = LF_TIES_AWAY,
              .input_rounding = LF_INPUT_Q8_0,
              .terms_per_addition = 32});
  const Text row("output.c=%zu", lanes);
  family.Add(LF_TYPE_F32, "add", "1v", drivers::DriveBinary, sized.add, row,
             {.nan = LF_NAN_PROPAGATE});
  family.Add(LF_TYPE_F32, "softmax", "1v", drivers::DriveSoftmax, sized.softmax, row,
             {.nan = LF_NAN_PROPAGATE});
  family.Add(LF_TYPE_F32, "unary", "exact-1v", drivers::DriveUnary, sized.unary, row,
             {.domain = "function <= square and input_order <= 5 and empty <= 1",
              .nan = LF_NAN_PROPAGATE,
              .takes_infinities = true});
  family.Add(LF_TYPE_F32, "reduce", "1v", drivers::DriveReduce, sized.reduce,
             Text("input.c=%zu", lanes),
             {.domain = "input_order <= 5 and empty <= 1",
              .nan = LF_NAN_IGNORE,
              .empty_window = LF_EMPTY_IDENTITY});
}

void AddSmeKernel(const lf_host* host, const lf_gemm& gemm) {
  static lf_gemm sized;
  sized = gemm;
  const Family family{host, LF_VECTORS_SME};
  sized.row_tile = sized.column_tile = sized.depth_tile = family.Lanes();
  family.Add(LF_TYPE_F32, "fully_connected", "1vx1v", drivers::DriveGemm, sized,
             drivers::Tiles(sized), kSum);
}

}  // namespace lanefuzz::builtin
