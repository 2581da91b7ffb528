#include "testers/check/contract.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <type_traits>

#include "testers/case/bad_input.h"

namespace lanefuzz {
namespace {

template <auto kMember>
ContractMember MemberRow(std::string_view name, bool is_numeric, double least, double most,
                         const std::vector<std::string_view>& choices = {}) {
  using T = std::remove_cvref_t<decltype(lf_contract().*kMember)>;
  // C lets an enum hold any number, which C++ may not read as that enum.
  using Number = std::conditional_t<std::is_enum_v<T>, uint32_t, T>;
  return {name,
          std::is_same_v<T, bool> ? ContractMember::kFlag
          : std::is_enum_v<T>     ? ContractMember::kChoice
          : std::is_integral_v<T> ? ContractMember::kInteger
                                  : ContractMember::kReal,
          [](const lf_contract& c) -> double { return std::bit_cast<Number>(c.*kMember); },
          [](lf_contract& c, double v) { c.*kMember = std::bit_cast<T>(static_cast<Number>(v)); },
          is_numeric,
          least,
          choices.empty() ? most : choices.size() - 1.0,
          choices};
}

}  // namespace

std::span<const ContractMember> ContractMembers() {
#define NUMBER(name, is_numeric, least, most) \
  MemberRow<&lf_contract::name>(#name, is_numeric, least, most)
#define FLAG(name, is_numeric) NUMBER(name, is_numeric, 0, 1)
#define CHOICE(name, ...) MemberRow<&lf_contract::name>(#name, true, 0, 0, {__VA_ARGS__})
  static const auto& members = *new std::vector<ContractMember>{
      CHOICE(accumulator, "f32", "f16"),
      CHOICE(requantization, "f32", "f32_exact", "fixed_point", "gemmlowp"),
      CHOICE(nan, "unspecified", "propagate", "ignore"),
      CHOICE(padding, "either", "multiplied", "skipped"),
      CHOICE(empty_window, "unspecified", "identity"),
      FLAG(flushes_denormals, true),
      FLAG(orders_zeros, true),
      FLAG(writes_borders, false),
      FLAG(skips_zeros, true),
      NUMBER(input_slack, false, 0, 4096),
      NUMBER(weight_slack, false, 0, 4096),
      NUMBER(output_slack, false, 0, 4096),
      NUMBER(weight_min, false, INT32_MIN, INT32_MAX),
      NUMBER(weight_max, false, INT32_MIN, INT32_MAX),
      NUMBER(weight_multiple, false, 0, INT32_MAX),
      NUMBER(extra_error, true, 0, FLT_MAX),
      FLAG(handles_failed_allocation, false),
      NUMBER(relative_error, true, 0, 1),
      NUMBER(absolute_error, true, 0, FLT_MAX),
      NUMBER(argument_error, true, 0, 1),
      NUMBER(argument_min, true, -FLT_MAX, FLT_MAX),
      NUMBER(argument_max, true, -FLT_MAX, FLT_MAX),
      CHOICE(argument_rounding, "none", "f16", "bf16"),
      CHOICE(result_rounding, "none", "f16", "bf16"),
      FLAG(takes_infinities, true),
      CHOICE(ties, "either", "even", "away"),
      CHOICE(input_rounding, "exact", "f16", "bf16", "q8_0", "q8_1", "q8_k"),
      NUMBER(terms_per_addition, true, 0, UINT32_MAX),
      CHOICE(masked_row, "unspecified", "zero", "nan"),
      CHOICE(value_accumulator, "f32", "f16"),
      FLAG(skips_masked, true),
      FLAG(one_pass_variance, true),
      FLAG(moves_by_arithmetic, true),
      FLAG(extremes_start_finite, true),
      FLAG(truncates, true),
      FLAG(scales_partial_sums, true),
  };
#undef NUMBER
#undef FLAG
#undef CHOICE
  return members;
}

void RequirePossible(const lf_contract& contract) {
  for (const ContractMember& member : ContractMembers()) {
    const double value = member.get(contract);
    if (value >= member.least && value <= member.most) continue;
    throw BadInput("its contract's {} is {}, which is {}", member.name, value,
                   member.kind == ContractMember::kChoice
                       ? "in no enum"
                       : fmt::format("not from {} to {:g}", member.least, member.most));
  }
}

bool HaveSameNumerics(const lf_contract& a, const lf_contract& b) {
  return std::ranges::all_of(ContractMembers(), [&](const ContractMember& member) {
    return !member.is_numeric || member.get(a) == member.get(b);
  });
}

}  // namespace lanefuzz
