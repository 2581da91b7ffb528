// The one way in which an adapter calls its library's C API. While the host is recording, each call
// is also written out as a statement of C, so a reproducer makes exactly the adapter's calls.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernels/api/lanefuzz.h"

// A function or a constant, together with its name.
#define LF_FUNCTION(function) ::lanefuzz::recorder::Function::Of<function>(#function)
#define LF_CONSTANT(constant) ::lanefuzz::recorder::Argument(constant).Spelled(#constant)

namespace lanefuzz::recorder {

// Comes before anything else here.
void Attach(const lf_host* host);
const lf_host& Host();
bool Recording();

// For what is not a call: includes, link flags, assignments.
void Record(lf_section section, const std::string& line);

// For a failure that is not the library's way to reject a case.
[[noreturn]] void Abort(std::string_view function, std::string_view problem);

// A value for a parameter of any scalar type. Its text is filled in only while recording.
class Argument {
 public:
  template <typename T>
    requires std::integral<T> || std::is_enum_v<T>
  Argument(T integer) : bits_(static_cast<int64_t>(integer)), real_(static_cast<float>(bits_)) {
    if (Recording()) text_ = std::to_string(bits_);
  }
  Argument(float real);
  // Null, one of the host's buffers, or something that an earlier call produced.
  Argument(const void* pointer);
  Argument(std::nullptr_t) : Argument(static_cast<const void*>(nullptr)) {}

  // A pointer that the reproducer writes as `text`.
  static Argument Pointer(const void* pointer, std::string_view text);

  // Elements that outlive the call. `type` is the array's, and `spell` gives the text of one.
  template <typename T, typename Spell>
  static Argument Array(const char* type, std::span<const T> elements, Spell spell) {
    std::string list;
    if (Recording()) {
      for (const T& element : elements) list += (list.empty() ? "" : ", ") + spell(element);
      list = std::string("(") + type + "){" + list + "}";
    }
    return Pointer(elements.data(), list);
  }
  template <typename T>
  static Argument Array(const char* type, std::span<const T> elements) {
    return Array(type, elements, [](T element) { return Argument(element).text(); });
  }

  // An output parameter, declared as a variable named after `stem`. Later calls refer to a handle
  // by its value, and to a struct by its address.
  template <typename T>
  static Argument Out(const char* type, const char* stem, T* out) {
    return Declare(type, stem, out, std::is_pointer_v<T>);
  }

  Argument Spelled(std::string_view text) &&;
  Argument operator|(const Argument& flag) const;

  template <typename T>
  T As() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(bits_);
    } else if constexpr (std::is_floating_point_v<T>) {
      return real_;
    } else {
      return static_cast<T>(bits_);
    }
  }
  const std::string& text() const { return text_; }

 private:
  friend class Function;
  Argument() = default;
  static Argument Declare(const char* type, const char* stem, void* out, bool is_handle);

  int64_t bits_ = 0;
  float real_ = 0;
  bool receives_handle_ = false;
  std::string text_;
};

using Arguments = std::vector<Argument>;

inline void Append(Arguments& arguments, std::initializer_list<Argument> more) {
  arguments.insert(arguments.end(), more);
}

// A C function with its signature erased, so that one piece of code can build the arguments of a
// whole family of functions that differ by element type.
class Function {
 public:
  template <auto kFunction>
  static constexpr Function Of(const char* name) {
    return Erase<kFunction>(name, kFunction);
  }

  // Returns the function's integer, enumerator or pointer; 0 if it has no result. An enumerator is
  // taken for a status, and a reproducer stops unless it is 0.
  int64_t operator()(const Arguments& arguments) const { return Call("", arguments); }

  // For a function that returns a pointer which later calls use.
  template <typename T>
  T Keep(const char* type, const char* stem, const Arguments& arguments) const {
    return reinterpret_cast<T>(KeepPointer(type, stem, arguments));
  }

  const char* name() const { return name_; }

 private:
  using Invoke = int64_t (*)(const Argument*);
  constexpr Function(const char* name, size_t arity, bool gives_status, Invoke invoke)
      : name_(name), arity_(arity), gives_status_(gives_status), invoke_(invoke) {}

  template <auto kFunction, typename Result, typename... Parameters>
  static constexpr Function Erase(const char* name, Result (*)(Parameters...)) {
    return {name, sizeof...(Parameters), std::is_enum_v<Result>, [](const Argument* arguments) {
              return Unpack<kFunction, Result, Parameters...>(
                  arguments, std::index_sequence_for<Parameters...>());
            }};
  }

  template <auto kFunction, typename Result, typename... Parameters, size_t... kIndex>
  static int64_t Unpack([[maybe_unused]] const Argument* arguments,
                        std::index_sequence<kIndex...>) {
    const auto call = [&] { return kFunction(arguments[kIndex].template As<Parameters>()...); };
    if constexpr (std::is_void_v<Result>) {
      return call(), 0;
    } else if constexpr (std::is_pointer_v<Result>) {
      return reinterpret_cast<int64_t>(call());
    } else {
      return static_cast<int64_t>(call());
    }
  }

  int64_t Call(std::string_view prefix, const Arguments& arguments) const;
  int64_t KeepPointer(const char* type, const char* stem, const Arguments& arguments) const;

  const char* name_;
  size_t arity_;
  bool gives_status_;
  Invoke invoke_;
};

std::string NewVariable(const char* stem);

// `text` ends with the opening parenthesis.
std::string SpellCall(std::string text, const Arguments& arguments);

// The host's guarded memory, for a buffer that the adapter hands to its library.
void* Allocate(const char* name, size_t bytes, size_t alignment);

}  // namespace lanefuzz::recorder
