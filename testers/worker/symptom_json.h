// A symptom in JSON, for workers and for reports. A member that is missing is empty.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "testers/check/symptom.h"

namespace lanefuzz {

// A name from a newer version counts as none.
template <typename Enum, size_t kCount>
Enum EnumFromJson(const nlohmann::json& j, const std::string_view (&names)[kCount]) {
  return static_cast<Enum>((std::find(names, names + kCount, j.get<std::string>()) - names) %
                           kCount);
}

inline void to_json(nlohmann::json& j, Side side) { j = kSideNames[static_cast<int>(side)]; }
inline void from_json(const nlohmann::json& j, Side& side) {
  side = EnumFromJson<Side>(j, kSideNames);
}

inline void to_json(nlohmann::json& j, WrongValue value) {
  j = kWrongValueNames[static_cast<int>(value)];
}
inline void from_json(const nlohmann::json& j, WrongValue& value) {
  value = EnumFromJson<WrongValue>(j, kWrongValueNames);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Site, module, function, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Symptom, buffer, side, value, got, error, call,
                                                site, registers, message)

}  // namespace lanefuzz
