#include "kernels/builtin/low_bit.h"

#include <cstring>
#include <initializer_list>

#include "kernels/drivers/drivers.h"

namespace lanefuzz::builtin {
namespace {

using drivers::Text;

struct IntegerPair {
  const char *input, *weights, *blocks;
  uint32_t terms_per_addition;
  bool has_tails = false;  // of every length, which a row of nibbles has not
};

constexpr IntegerPair kIntegerPairs[] = {{"qd8", "qc8", "", drivers::IntegerDot::kPiece, true},
                                         {"qd8", "qc4", "", drivers::IntegerDot::kPiece},
                                         {"qd8", "qb4", " and block % 32 == 0", 32},
                                         {"qs8", "qs8", "", drivers::IntegerDot::kPiece, true}};

const char* NameOf(const drivers::RowFormat& format) {
  return std::strcmp(format.name, "auto") == 0 ? "f32" : format.name;
}

}  // namespace

void AddLowBitKernels(const lf_host* host, const LowBitKernels& kernels, const char* isa,
                      const char* cpu) {
  const auto add = [&](const char* op, auto drive, const auto& microkernel, const Text& name,
                       const Text& domain, const Text& tiles, lf_contract contract) {
    const Text full_name("%s-%s", name.chars, isa);
    lf_kernel kernel = {.name = full_name.chars, .op = op, .type = LF_TYPE_F32, .isa = isa};
    drive(&microkernel, &kernel);
    contract.domain = domain.chars;
    contract.tiles = tiles.chars;
    contract.cpu = cpu;
    contract.nan = LF_NAN_PROPAGATE;
    lf_add_kernel(host, kernel, contract);
  };
  for (const char* op : {"fully_connected", "matmul"}) {
    const char* rows = drivers::BlockDotDomain(op);
    for (const BlockDot& b : kernels.block_dots) {
      const size_t tile = b.dot.row_tile;
      add(op, drivers::DriveBlockDot, b.dot, Text("f32-%s-%s-%zux%zu", op, b.weights, tile, tile),
          Text("weight_type == %s and %s", b.weights, rows),
          Text("rows=%zu output.c=%zu input.c=%zu", tile, tile, b.depth_tile),
          {.ties = b.dot.quantize != nullptr ? LF_TIES_EVEN : LF_TIES_AWAY,
           .input_rounding = b.input_rounding,
           .terms_per_addition = b.terms_per_addition});
    }
    for (const auto& [input, weights, blocks, terms, has_tails] : kIntegerPairs) {
      const size_t tile = drivers::IntegerDot::kRows;
      add(op, drivers::DriveIntegerDot, kernels.integer_dot,
          Text("%s-%s-%s-%zux1", input, op, weights, tile),
          Text("input_type == %s and weight_type == %s and %s%s", input, weights, rows, blocks),
          Text("rows=%zu input.c=%zu", tile, has_tails ? kernels.integer_dot.tile : 1),
          {.terms_per_addition = terms});
    }
  }
  for (const drivers::Conversion& c : kernels.conversions) {
    const bool has_tails = !c.from->has_blocks && !c.to->has_blocks;
    add("convert", drivers::DriveConvert, c,
        Text("%s-convert-%s-c%zu", NameOf(*c.from), NameOf(*c.to), kernels.conversion_tile),
        Text("input_type == %s and output_type == %s and input_order <= 5 and empty <= 1",
             c.from->name, c.to->name),
        Text("output.c=%zu", has_tails ? kernels.conversion_tile : 1), {.ties = LF_TIES_EVEN});
  }
}

}  // namespace lanefuzz::builtin
