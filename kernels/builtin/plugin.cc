// Names every built-in microkernel, gives it its driver and states its contract.
#include "kernels/api/lanefuzz.h"
#include "kernels/builtin/low_bit.h"
#include "kernels/builtin/routine.h"
#include "kernels/builtin/scalable.h"
#include "kernels/builtin/tables.h"
#include "kernels/drivers/drivers.h"
#include "kernels/drivers/elementwise.h"
#include "kernels/drivers/planar.h"

namespace lanefuzz::builtin {
namespace {

using drivers::Text;

template <typename Microkernel>
using Driver = void (*)(const Microkernel*, lf_kernel*);

#define LF_ANY_VIEW "input_order <= 5 and empty <= 1"

// Functions that share a bound. `lanefuzz accuracy` shows how much of it each one uses.
struct UnaryFamily {
  const char *name, *functions;
  lf_contract contract;
};

constexpr UnaryFamily kUnaryFamilies[] = {
    {"exact", "function <= round", {.ties = LF_TIES_EVEN}},
    {"periodic",
     "function >= sin and function <= cos",
     {.absolute_error = 0x1p-22, .argument_min = -8192, .argument_max = 8192}},
    {"smooth", "function >= sqrt and function <= softplus", {.relative_error = 0x1p-21}},
    {"swish", "function >= silu", {.relative_error = 0x1p-21, .argument_error = 0x1p-21}},
};

class Registrar {
 public:
  Registrar(const lf_host* host, const char* isa, const char* cpu,
            lf_accumulator accumulator = LF_ACCUMULATE_F32)
      : host_(host), isa_(isa), cpu_(cpu), accumulator_(accumulator) {}

  void FullyConnected(Table<lf_gemm> table) const {
    for (const auto& entry : table) {
      const lf_gemm& m = entry.microkernel;
      Add("fully_connected", entry, drivers::DriveGemm, Text("%zux%zu", m.row_tile, m.column_tile),
          drivers::Tiles(m), kSum);
    }
  }

  // The same microkernels, for the types of floats.
  void Matmul(Table<lf_gemm> table) const {
    for (const auto& entry : table) {
      if (entry.type >= LF_TYPE_QU8 && entry.type <= LF_TYPE_S8) continue;
      const lf_gemm& m = entry.microkernel;
      Add("matmul", entry, drivers::DriveMatmul, Text("%zux%zu", m.row_tile, m.column_tile),
          drivers::Tiles(m), {.domain = drivers::kMatmulDomain, .nan = LF_NAN_PROPAGATE});
    }
  }

  void ConvHwc2Chw(Table<lf_igemm> table) const {
    Igemm("conv_hwc2chw", table, drivers::DriveIgemm, kSum);
  }

  void ConvAndDeconv(Table<lf_igemm> table) const {
    lf_contract contract = kSum;
    contract.domain = "layout == nhwc and weight_layout <= hwio";
    Igemm("conv", table, drivers::DriveIgemm, contract);
    Igemm("deconv", table, drivers::DriveDeconv, kSum);
  }

  void Depthwise(Table<lf_depthwise> nhwc, Table<drivers::PlanarMicrokernel> nchw) const {
    lf_contract contract = kSum;
    contract.domain = "layout == nhwc and weight_layout <= hwio";
    Channelwise("depthwise_conv", nhwc, drivers::DriveDepthwise, contract);
    contract.domain = "layout == nchw and weight_layout <= hwio";
    for (const auto& entry : nchw) {
      const drivers::PlanarMicrokernel& m = entry.microkernel;
      Add("depthwise_conv", entry, drivers::DrivePlanar, Text("nchw-%zux%zu", m.row_tile, m.lanes),
          Text("output.h=%zu output.w=%zu", m.row_tile, m.lanes), contract);
    }
  }

  void MaxPool(Table<lf_depthwise> table) const {
    Channelwise("max_pool", table, drivers::DriveMaxPool,
                {.nan = LF_NAN_IGNORE,
                 .empty_window = LF_EMPTY_IDENTITY,
                 .handles_failed_allocation = true});
  }

  void AvgPool(Table<lf_depthwise> table) const {
    Channelwise("avg_pool", table, drivers::DriveAvgPool,
                {.nan = LF_NAN_PROPAGATE,
                 .empty_window = LF_EMPTY_IDENTITY,
                 .handles_failed_allocation = true});
  }

  template <typename Microkernel>
  void Elementwise(const char* op, Table<Microkernel> table, Driver<Microkernel> drive) const {
    for (const auto& entry : table) {
      const size_t tile = entry.microkernel.tile;
      Add(op, entry, drive, Text("c%zu", tile), Text("output.c=%zu", tile),
          {.nan = LF_NAN_PROPAGATE});
    }
  }

  void Unary(Table<drivers::UnaryMicrokernels> table) const {
    for (const auto& entry : table) {
      for (auto [family, functions, contract] : kUnaryFamilies) {
        const size_t tile = entry.microkernel.tile;
        const Text domain("%s and gate >= none and input2_order <= 5 and " LF_ANY_VIEW, functions);
        contract.domain = domain.chars;
        contract.nan = LF_NAN_PROPAGATE;
        contract.takes_infinities = true;
        Add("unary", entry, drivers::DriveUnary, Text("%s-c%zu", family, tile),
            Text("output.c=%zu", tile), contract);
      }
    }
  }

  void Reduce(Table<drivers::ReduceMicrokernels> table) const {
    for (const auto& entry : table) {
      const size_t tile = entry.microkernel.tile;
      Add("reduce", entry, drivers::DriveReduce, Text("c%zu", tile), Text("input.c=%zu", tile),
          {.domain = LF_ANY_VIEW, .nan = LF_NAN_IGNORE, .empty_window = LF_EMPTY_IDENTITY});
    }
  }

  // They move bytes, so each takes every format.
  void TransposeAndConcat(const drivers::CopyMicrokernels& m) const {
    for (const lf_type type : {LF_TYPE_F32, LF_TYPE_F16, LF_TYPE_BF16, LF_TYPE_QU8, LF_TYPE_QS8,
                               LF_TYPE_U8, LF_TYPE_S8}) {
      Add("transpose", type, m, drivers::DriveTranspose, Text("%zux%zu", m.tile, m.tile),
          Text("input.c=%zu output.c=%zu", m.tile, m.tile),
          {.domain = "input_type >= auto and " LF_ANY_VIEW});
      Add("concat", type, m, drivers::DriveConcat, Text("b%zu", m.row_tile),
          Text("input.c=%zu", m.row_tile),
          {.domain = "input_type >= auto and input2_order <= 5 and " LF_ANY_VIEW});
    }
  }

 private:
  static constexpr lf_contract kSum = {.domain = "weight_layout <= hwio",
                                       .nan = LF_NAN_PROPAGATE,
                                       .padding = LF_PADDING_MULTIPLIED,
                                       .handles_failed_allocation = true};

  void Igemm(const char* op, Table<lf_igemm> table, Driver<lf_igemm> drive,
             const lf_contract& contract) const {
    for (const auto& entry : table) {
      const lf_igemm& m = entry.microkernel;
      Add(op, entry, drive, Text("%zux%zu", m.row_tile, m.column_tile), drivers::Tiles(m),
          contract);
    }
  }

  void Channelwise(const char* op, Table<lf_depthwise> table, Driver<lf_depthwise> drive,
                   const lf_contract& contract) const {
    for (const auto& entry : table) {
      const lf_depthwise& m = entry.microkernel;
      Add(op, entry, drive, Text("c%zu", m.channel_tile), drivers::Tiles(m), contract);
    }
  }

  template <typename Microkernel>
  void Add(const char* op, const Entry<Microkernel>& entry, Driver<Microkernel> drive,
           const Text& shape, const Text& tiles, lf_contract contract) const {
    contract.requantization = entry.requantization;
    Add(op, entry.type, entry.microkernel, drive, shape, tiles, contract);
  }

  template <typename Microkernel>
  void Add(const char* op, lf_type type, const Microkernel& microkernel, Driver<Microkernel> drive,
           const Text& shape, const Text& tiles, lf_contract contract) const {
    static constexpr const char* kTypes[] = {"f32", "f16", "qu8", "qs8", "qc8", "u8", "s8", "bf16"};
    const char* scheme = contract.requantization == LF_REQUANTIZE_GEMMLOWP ? "-gemmlowp" : "";
    const Text name("%s-%s-%s%s-%s", kTypes[type], op, shape.chars, scheme, isa_);
    lf_kernel kernel = {.name = name.chars, .op = op, .type = type, .isa = isa_};
    drive(&microkernel, &kernel);
    contract.tiles = tiles.chars;
    contract.cpu = cpu_;
    contract.accumulator = accumulator_;
    lf_add_kernel(host_, kernel, contract);
  }

  const lf_host* host_;
  const char* isa_;
  const char* cpu_;
  lf_accumulator accumulator_;
};

}  // namespace
}  // namespace lanefuzz::builtin

#define LF_ADD_CORE(isa)                                   \
  add.FullyConnected(isa::kFullyConnected);                \
  add.ConvHwc2Chw(isa::kConvHwc2Chw);                      \
  add.Depthwise(isa::kDepthwiseNhwc, isa::kDepthwiseNchw); \
  add.MaxPool(isa::kMaxPool)

#define LF_ADD_ALL(isa)                                              \
  LF_ADD_CORE(isa);                                                  \
  add.Matmul(isa::kFullyConnected);                                  \
  add.ConvAndDeconv(isa::kConv);                                     \
  add.AvgPool(isa::kAvgPool);                                        \
  add.Unary(isa::kUnary);                                            \
  add.Reduce(isa::kReduce);                                          \
  add.TransposeAndConcat(isa::kCopy);                                \
  add.Elementwise("add", isa::kAdd, lanefuzz::drivers::DriveBinary); \
  add.Elementwise("mul", isa::kMul, lanefuzz::drivers::DriveBinary); \
  add.Elementwise("softmax", isa::kSoftmax, lanefuzz::drivers::DriveSoftmax)

LF_PLUGIN(host) {
  using namespace lanefuzz::builtin;
  Registrar add(host, "scalar", nullptr);
  LF_ADD_ALL(scalar);
  AddRoutines(host, scalar::kTransformer, "scalar", nullptr);
  AddLowBitKernels(host, scalar::kLowBit, "scalar", nullptr);
#ifdef __x86_64__
  add = Registrar(host, "sse41", "sse4_1");
  LF_ADD_CORE(sse41);
  add = Registrar(host, "avx2", "avx2 fma f16c");
  LF_ADD_ALL(avx2);
  AddRoutines(host, avx2::kTransformer, "avx2", "avx2 fma f16c");
  AddLowBitKernels(host, avx2::kLowBit, "avx2", "avx2 fma f16c");
#elif defined(__riscv)
  AddScalableKernels(host, kRvv, LF_VECTORS_RVV);
#else
  AddScalableKernels(host, kSve, LF_VECTORS_SVE);
  AddSmeKernel(host, kSmeGemm);
  add = Registrar(host, "neon", "asimd");
  LF_ADD_CORE(neon);
  add = Registrar(host, "neondot", "asimddp");
  add.FullyConnected(neondot::kFullyConnected);
  add = Registrar(host, "neonfp16", "asimdhp", LF_ACCUMULATE_F16);
  LF_ADD_CORE(neonfp16);
#endif
}
