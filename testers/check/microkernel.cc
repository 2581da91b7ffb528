#include "testers/check/microkernel.h"

#include <fmt/format.h>

#include <bit>
#include <deque>
#include <map>

#include "kernels/drivers/drivers.h"
#include "testers/check/call.h"
#include "testers/operators/registry.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// By the operator that each serves.
template <typename Microkernel>
using Drivers = std::map<std::string_view, void (*)(const Microkernel*, lf_kernel*)>;

template <typename Microkernel>
constexpr bool kPacks = requires(Microkernel m) { m.packing; };

void Restrict(KernelDeclaration& declaration, std::string_view conditions) {
  declaration.domain +=
      fmt::format("{}{}", Trimmed(declaration.domain).empty() ? "" : " and ", conditions);
}

void RequireWithin(std::string_view member, size_t value, size_t least,
                   size_t most = kMaxTileSize) {
  if (value < least || value > most)
    throw BadInput("its {} is {}, and must be from {} to {}", member, value, least, most);
}

void RequirePacking(const lf_packing& packing) {
  if (packing.tile_bytes == nullptr || packing.pack_tile == nullptr)
    throw BadInput("its packing needs both tile_bytes and pack_tile");
  if (packing.alignment > 4096 || std::popcount(packing.alignment) > 1)
    throw BadInput("its packing's alignment is {}, not a power of two up to 4096",
                   packing.alignment);
}

void RequireMatrixTiles(const auto& gemm, size_t most) {
  RequireWithin("row_tile", gemm.row_tile, 1, most);
  RequireWithin("column_tile", gemm.column_tile, 1, most);
  RequireWithin("depth_tile", gemm.depth_tile, 0, most);
}

// Has `drive` make its calls through CheckedCall, which would otherwise see only the driver. The
// functions of a microkernel take no context, so `create` notes whose turn it is.
template <typename Microkernel>
void DriveChecked(void (*drive)(const Microkernel*, lf_kernel*), const Microkernel& given,
                  lf_kernel& functions) {
  struct Checked {
    Microkernel given, relay;
    lf_kernel driver;
  };
  static auto& kept = *new std::deque<Checked>;
  static const Checked* current = nullptr;
  Checked& checked = kept.emplace_back(Checked{given, given, functions});
  checked.relay.run = [](auto... a) { CheckedCall(current->given.run, a...); };
  if constexpr (kPacks<Microkernel>) {
    checked.relay.packing.tile_bytes = [](auto... a) {
      return CheckedCall(current->given.packing.tile_bytes, a...);
    };
    checked.relay.packing.pack_tile = [](auto... a) {
      CheckedCall(current->given.packing.pack_tile, a...);
    };
  } else if (given.quantize != nullptr) {
    checked.relay.quantize = [](auto... a) { CheckedCall(current->given.quantize, a...); };
  }
  drive(&checked.relay, &checked.driver);
  functions = checked.driver;
  functions.context = &checked;
  functions.create = [](const void* context, const lf_call* call, void** state) {
    current = static_cast<const Checked*>(context);
    return current->driver.create(current->driver.context, call, state);
  };
}

template <typename Microkernel>
void Attach(const Microkernel& microkernel, const Drivers<Microkernel>& drivers,
            KernelDeclaration& declaration, lf_kernel& functions) {
  const Operator& op = FindOperator(declaration.op);
  if (!drivers.contains(op.name) || !op.declaration.empty()) {
    std::vector<std::string_view> served;
    for (const auto& entry : drivers) served.push_back(entry.first);
    throw BadInput("this kind of microkernel serves {}, not {}", fmt::join(served, ", "), op.name);
  }
  if (functions.context != nullptr || functions.create != nullptr || functions.plan != nullptr ||
      functions.run != nullptr || functions.destroy != nullptr) {
    throw BadInput("a microkernel's lf_kernel has no context and no functions of its own");
  }
  if (microkernel.run == nullptr) throw BadInput("its microkernel has no run function");
  if constexpr (kPacks<Microkernel>) {
    if (op.FindField("weight_data") != nullptr) RequirePacking(microkernel.packing);
    if (declaration.tiles.empty()) declaration.tiles = drivers::Tiles(microkernel).chars;
  }
  DriveChecked(drivers.at(op.name), microkernel, functions);
  if (op.FindField("layout") != nullptr) Restrict(declaration, "layout == nhwc");
}

// The driver reads and writes f32, and cuts the input into the blocks of its contract.
void RequireBlockDotDomain(const KernelDeclaration& declaration) {
  const Kernel kernel(declaration);
  const Settings s = kernel.Fit({kernel.op, {Settings{}}}).setups[0];
  for (const Condition& condition : ParsePredicate(*kernel.op, declaration.domain)) {
    const Field& field = *condition.term->field;
    if (field.aspect == Field::kFormat && condition.relation != Condition::kEqual)
      throw BadInput("a block dot product takes one {}", field.name);
  }
  for (const Operand& operand : kernel.op->operands) {
    const Format& format = operand.FormatIn(s);
    const auto block =
        static_cast<int64_t>(drivers::InputBlock(declaration.contract.input_rounding));
    if (operand.is_factor && format.block % block != 0)
      throw BadInput("its input comes in blocks of {}, which weight_type={} does not fill", block,
                     format.name);
    if (!operand.is_factor && operand.format == nullptr && &format != &reference::kF32)
      throw BadInput("a block dot product's {} is f32, not {}", operand.name, format.name);
  }
}

}  // namespace

void AttachDriver(const lf_gemm& gemm, KernelDeclaration& declaration, lf_kernel& functions) {
  RequireMatrixTiles(gemm, declaration.MaxTileSize());
  Attach(gemm, {{"fully_connected", drivers::DriveGemm}, {"matmul", drivers::DriveMatmul}},
         declaration, functions);
  if (declaration.op == "matmul") Restrict(declaration, drivers::kMatmulDomain);
}

void AttachDriver(const lf_block_dot& dot, KernelDeclaration& declaration, lf_kernel& functions) {
  if (dot.row_tile > 2) throw BadInput("its row_tile is {}, and must be 1 or 2", dot.row_tile);
  Attach(dot, {{"fully_connected", drivers::DriveBlockDot}, {"matmul", drivers::DriveBlockDot}},
         declaration, functions);
  Restrict(declaration, drivers::BlockDotDomain(declaration.op.c_str()));
  RequireBlockDotDomain(declaration);
}

void AttachDriver(const lf_igemm& igemm, KernelDeclaration& declaration, lf_kernel& functions) {
  RequireMatrixTiles(igemm, declaration.MaxTileSize());
  Attach(igemm,
         {{"conv", drivers::DriveIgemm},
          {"conv_hwc2chw", drivers::DriveIgemm},
          {"deconv", drivers::DriveDeconv}},
         declaration, functions);
}

void AttachDriver(const lf_depthwise& depthwise, KernelDeclaration& declaration,
                  lf_kernel& functions) {
  RequireWithin("channel_tile", depthwise.channel_tile, 1, declaration.MaxTileSize());
  RequireWithin("pass_taps", depthwise.pass_taps, 0);
  RequireWithin("accumulator_bytes", depthwise.accumulator_bytes, 0);
  Attach(depthwise,
         {{"depthwise_conv", drivers::DriveDepthwise},
          {"max_pool", drivers::DriveMaxPool},
          {"avg_pool", drivers::DriveAvgPool}},
         declaration, functions);
}

}  // namespace lanefuzz
