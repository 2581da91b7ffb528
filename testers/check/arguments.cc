#include "testers/check/arguments.h"

#include <utility>

#include "testers/check/plugin.h"

namespace lanefuzz {

lf_tensor Named(lf_tensor view, const Operand& declared, const reference::Operand& operand) {
  view.name = declared.name.data();
  view.zero_point = operand.zero_point;
  view.scale = operand.scale;
  return view;
}

lf_call MakeCall(const lf_params& params, std::span<const lf_tensor* const> tensors) {
  static constexpr std::pair<std::string_view, const lf_tensor * lf_call::*> kMembers[] = {
      {"input", &lf_call::input},
      {"input2", &lf_call::input2},
      {"weights", &lf_call::weights},
      {"bias", &lf_call::bias},
      {"output", &lf_call::output}};
  lf_call call{.struct_size = sizeof call,
               .host = Host(),
               .params = &params,
               .operands = tensors.data(),
               .operand_count = tensors.size()};
  for (const lf_tensor* tensor : tensors) {
    const std::string_view name = tensor != nullptr ? tensor->name : "";
    for (const auto& [member_name, member] : kMembers) {
      if (name == member_name) call.*member = tensor;
    }
  }
  return call;
}

}  // namespace lanefuzz
