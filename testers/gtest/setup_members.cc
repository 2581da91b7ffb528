#include "testers/gtest/setup_members.h"

#include <cstring>

namespace lanefuzz {
namespace {

// clang-format off
#define ENUM(member, type) SetupMember{#member, offsetof(Setup, member), #type}
#define PLAIN(member) ENUM(member, )
constexpr SetupMember kMembers[] = {
    ENUM(type, Type), PLAIN(batch), PLAIN(input), PLAIN(shape), PLAIN(shape2), PLAIN(channels),
    PLAIN(input_channels), PLAIN(output_channels), PLAIN(groups), PLAIN(depth_multiplier),
    PLAIN(kernel), PLAIN(stride), PLAIN(dilation), PLAIN(padding), PLAIN(adjustment),
    PLAIN(count_padding), PLAIN(row_range), PLAIN(bias), PLAIN(transposed_weights),
    ENUM(in_place, InPlace), ENUM(layout, Layout), PLAIN(border), PLAIN(input_stride),
    PLAIN(output_stride), PLAIN(input_batch_stride), PLAIN(output_batch_stride),
    PLAIN(input_zero_point), PLAIN(input_scale), PLAIN(input2_zero_point), PLAIN(input2_scale),
    PLAIN(weight_zero_point), PLAIN(weight_scale), PLAIN(output_zero_point), PLAIN(output_scale),
    PLAIN(output_min), PLAIN(output_max), PLAIN(threads), PLAIN(runs), ENUM(buffers, Buffers),
    ENUM(data, Data), PLAIN(seed), PLAIN(input_data), PLAIN(input2_data), PLAIN(weight_data),
    PLAIN(bias_data)};
// clang-format on

}  // namespace

const SetupMember* FindMember(const Operator& op, const Field& field) {
  const SetupMember* member = std::ranges::find(kMembers, field.name, &SetupMember::name);
  const bool is_released = op.predates_marker && field.tag <= fields::kLastUnmarkedTag;
  return is_released && member != std::end(kMembers) ? member : nullptr;
}

Settings ToSettings(const Operator& op, const Setup& setup) {
  Settings settings;
  Setup rest = setup;
  for (const Field& field : op.fields) {
    const SetupMember* member = FindMember(op, field);
    if (member == nullptr) continue;
    std::byte* at = reinterpret_cast<std::byte*>(&rest) + member->offset;
    if (field.syntax == Field::kElements)
      field.ElementsOf(settings).swap(*reinterpret_cast<Elements*>(at));
    for (int slot = 0; slot < field.Slots(); ++slot, at += sizeof(uint32_t)) {
      uint32_t bits = 0;
      std::memcpy(&bits, at, sizeof bits);
      field.SetBits(settings, slot, bits);
      bits = field.DefaultBits(slot);
      std::memcpy(at, &bits, sizeof bits);
    }
  }
  if (rest != Setup{}) throw BadInput("a field is set that {} does not have", op.name);
  return settings;
}

}  // namespace lanefuzz
