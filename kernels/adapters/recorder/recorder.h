// The one way in which an adapter calls its library. The compiler checks each call as it would a
// plain one. While the host is recording, the call is first written out from the same tokens, so a
// reproducer makes exactly the adapter's calls, even one that never returns.
//
//   const auto pool = LF_KEEP("pool", pthreadpool_create, threads);
//   LF_CALL(xnn_run_operator, op, pool);
//
// is written out as
//
//   __auto_type pool_1 = pthreadpool_create(2);
//   OK(xnn_run_operator(op_1, pool_1));
//
// `pool` is a term: a value, with the text that stands for it in the file. An argument is a term, a
// number, a string, null, or a pointer into one of the host's tensors. terms.h makes terms of
// constants, arrays, structs and members. A plug-in that records -lstdc++ among its link flags gets
// a file in C++.
#pragma once

#include <functional>

#include "kernels/adapters/recorder/terms.h"
#include "kernels/api/lanefuzz.h"

// A statement. It gives the function's own result. An enumerator is taken for a status, and a
// reproducer stops unless it is 0.
#define LF_CALL(function, ...) \
  ::lanefuzz::recorder::Call(LF_CALLEE(function, #function) __VA_OPT__(, ) __VA_ARGS__)
// The same, for a method of the object that the term `pointer` points to.
#define LF_METHOD(pointer, method, ...)                                                       \
  ::lanefuzz::recorder::Call(LF_CALLEE((pointer).value->method, (pointer).text, "->" #method) \
                                 __VA_OPT__(, ) __VA_ARGS__)
// A statement that keeps the result in a variable named after `stem`. It gives that as a term.
#define LF_KEEP(stem, function, ...) \
  ::lanefuzz::recorder::Keep(stem, LF_CALLEE(function, #function) __VA_OPT__(, ) __VA_ARGS__)
// A call without effects, such as a constructor's. It gives a term, and is spelled where that is
// used.
#define LF_TERM(function, ...) \
  ::lanefuzz::recorder::Compose(LF_CALLEE(function, #function) __VA_OPT__(, ) __VA_ARGS__)
// Declares a variable, for a function to fill in through AddressOf.
#define LF_VARIABLE(stem, type) ::lanefuzz::recorder::Declare<type>(stem, #type)

// NOLINTBEGIN(bugprone-macro-parentheses): `callee` may be a type
#define LF_CALLEE(callee, ...) \
  ::lanefuzz::recorder::Term(  \
      [&](auto&&... values) -> decltype(auto) { return callee(values...); }, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

namespace lanefuzz::recorder {

enum class Language { kC, kCxx };

// Comes before anything else here.
void Attach(const lf_host* host, Language language = Language::kC);
const lf_host& Host();

// For a line as it is: includes, definitions and link flags.
void Record(lf_section section, const std::string& line);

// For a failure that is not the library's way to reject a case.
[[noreturn]] void Abort(std::string_view function, std::string_view problem);

// The host's guarded memory, for a buffer that the adapter hands to its library.
Term<void*> Allocate(const char* name, size_t bytes, size_t alignment);

// These do nothing unless the host is recording. RecordVariable returns the variable's name; with
// no type, it has that of `value`.
void RecordStatement(std::initializer_list<std::string_view> pieces, bool gives_status = false);
std::string RecordVariable(const char* stem, const char* type,
                           std::initializer_list<std::string_view> value);

// Call and Keep also take a function that is chosen at run time, or looked up in the library.
decltype(auto) Call(const AnyTerm auto& function, const auto&... arguments) {
  RecordStatement({function.text, "(", SpellList(arguments...), ")"},
                  std::is_enum_v<decltype(function.value(ValueOf(arguments)...))>);
  return function.value(ValueOf(arguments)...);
}

auto Keep(const char* stem, const AnyTerm auto& function, const auto&... arguments) {
  const std::string variable =
      RecordVariable(stem, nullptr, {" = ", function.text, "(", SpellList(arguments...), ")"});
  return Term(function.value(ValueOf(arguments)...), variable);
}

auto Compose(const AnyTerm auto& function, const auto&... arguments) {
  return Term(function.value(ValueOf(arguments)...), function.text, "(", SpellList(arguments...),
              ")");
}

template <typename T>
Term<T> Declare(const char* stem, const char* type) {
  return {T{}, RecordVariable(stem, type, {})};
}

void Assign(const AnyTerm auto& target, const auto& source) {
  RecordStatement({target.text, " = ", SpellList(source)});
  target.value = ValueOf(source);
}

// Destroys objects of the library, last first. A brief reproducer leaves those calls out.
class Owner {
 public:
  Owner() = default;
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner();

  void Defer(std::function<void()> destroy) { destroyers_.push_back(std::move(destroy)); }

  // For what `LF_KEEP(stem, new Type, ...)` made.
  template <typename T>
  Term<T*> Own(Term<T*> object) {
    Defer([object] {
      RecordStatement({"delete ", object.text});
      delete object.value;
    });
    return object;
  }

 private:
  std::vector<std::function<void()>> destroyers_;
};

}  // namespace lanefuzz::recorder
