// The recorder, for a library whose API is C++. A term is a value together with the expression that
// gave it, and each macro here makes a call and spells it from the same tokens. Arguments are
// terms, numbers or pointers to recorded memory.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "kernels/adapters/recorder/recorder.h"

// A constant.
#define LF_NAMED(constant) ::lanefuzz::recorder::MakeTerm(constant, #constant)
// A call without effects, such as a constructor's: it is spelled where its result is used.
#define LF_TERM(callee, ...) \
  ::lanefuzz::recorder::Compose(#callee, LF_CALLER(callee) __VA_OPT__(, ) __VA_ARGS__)
// Statements: a call, one whose result is kept in a variable named after `stem`, and one through a
// term that is a pointer.
#define LF_CALL(callee, ...) \
  ::lanefuzz::recorder::Perform(#callee, LF_CALLER(callee) __VA_OPT__(, ) __VA_ARGS__)
#define LF_KEEP(stem, callee, ...) \
  ::lanefuzz::recorder::Keep(stem, #callee, LF_CALLER(callee) __VA_OPT__(, ) __VA_ARGS__)
#define LF_METHOD(object, member, ...)                        \
  ::lanefuzz::recorder::Perform((object).text + "->" #member, \
                                LF_CALLER((object).value->member) __VA_OPT__(, ) __VA_ARGS__)

// NOLINTNEXTLINE(bugprone-macro-parentheses): `callee` may be a type
#define LF_CALLER(callee) [&](const auto&... values) -> decltype(auto) { return callee(values...); }

namespace lanefuzz::recorder {

// The text is filled in only while recording.
template <typename T>
struct Term {
  T value;
  std::string text;
};

template <typename T>
Term<T> MakeTerm(T value, const char* text) {
  return {std::move(value), Recording() ? text : ""};
}

template <typename T>
Term<std::reference_wrapper<T>> Dereference(const Term<T*>& pointer) {
  return {*pointer.value, "*" + pointer.text};
}

template <typename T>
const T& ValueOf(const T& plain) {
  return plain;
}
template <typename T>
const T& ValueOf(const Term<T>& term) {
  return term.value;
}

inline Argument Spelling(const Argument& plain) { return plain; }
template <typename T>
Argument Spelling(const Term<T>& term) {
  return Argument::Pointer(nullptr, term.text);
}

// Comes before the call, which may never return.
template <typename... Ts>
void RecordCall(const std::string& callee, const Ts&... arguments) {
  if (Recording()) Record(LF_SECTION_MAIN, SpellCall(callee + "(", {Spelling(arguments)...}) + ";");
}

template <typename Caller, typename... Ts>
auto Compose(const std::string& callee, Caller call, const Ts&... arguments) {
  return Term<decltype(call(ValueOf(arguments)...))>{
      call(ValueOf(arguments)...),
      Recording() ? SpellCall(callee + "(", {Spelling(arguments)...}) : ""};
}

template <typename Caller, typename... Ts>
void Perform(const std::string& callee, Caller call, const Ts&... arguments) {
  RecordCall(callee, arguments...);
  call(ValueOf(arguments)...);
}

template <typename Caller, typename... Ts>
auto Keep(const char* stem, const char* callee, Caller call, const Ts&... arguments) {
  const std::string variable = Recording() ? NewVariable(stem) : "";
  RecordCall("auto " + variable + " = " + callee, arguments...);
  return Term<decltype(call(ValueOf(arguments)...))>{call(ValueOf(arguments)...), variable};
}

// Deletes, last first, the objects that `LF_KEEP(stem, new Type, ...)` made.
class Owner {
 public:
  Owner() = default;
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() {
    for (; !objects_.empty(); objects_.pop_back()) {
      Record(LF_SECTION_MAIN, "delete " + objects_.back().text + ";");
      objects_.back().value();
    }
  }

  template <typename T>
  Term<T*> Own(Term<T*> object) {
    objects_.push_back({[pointer = object.value] { delete pointer; }, object.text});
    return object;
  }

 private:
  std::vector<Term<std::function<void()>>> objects_;
};

}  // namespace lanefuzz::recorder
