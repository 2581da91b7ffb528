// Calls a plug-in's function, and holds it to the calling convention. It is entered with dirt in
// every register that holds no argument. What it fails to preserve is noted and put back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "testers/check/verdict.h"

namespace lanefuzz {

using CallArguments = std::array<uint64_t, 10>;
uint64_t CallWithWords(const void* function, CallArguments arguments, size_t count);

// Registers hold nothing but integers and pointers here, so floats would need their own path.
template <typename T>
concept WordSized = std::is_pointer_v<T> || std::is_integral_v<T>;

template <typename T>
uint64_t AsWord(T* pointer) {
  return reinterpret_cast<uint64_t>(pointer);
}
inline uint64_t AsWord(uint64_t number) { return number; }

// For one thread only. Calls may nest, as when a driver calls its microkernel.
template <typename Result, WordSized... Parameters>
Result CheckedCall(Result (*function)(Parameters...),
                   std::type_identity_t<Parameters>... arguments) {
  const uint64_t result = CallWithWords(reinterpret_cast<const void*>(function),
                                        {AsWord(arguments)...}, sizeof...(arguments));
  if constexpr (!std::is_void_v<Result>)
    return reinterpret_cast<Result>(result);  // NOLINT(performance-no-int-to-ptr)
}

// A failure that names all that calls have broken since this was last asked, if anything.
std::optional<Verdict> TakeBreach();

}  // namespace lanefuzz
