// A term is a value together with the expression that gives it in a reproducer. Wherever a term may
// stand, so may a number, a string, null or a pointer into one of the host's tensors, which spell
// themselves. An enumerator does not, and needs LF_NAMED.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// A constant, a global variable or a function of the library.
#define LF_NAMED(name) (::lanefuzz::recorder::Named<decltype((name))>{name, #name})
// `pointer->member`, which can be read or assigned to.
#define LF_MEMBER(pointer, member)               \
  ::lanefuzz::recorder::Member(pointer, #member, \
                               [](auto* object) -> auto& { return object->member; })
#define LF_CAST(type, term) ::lanefuzz::recorder::Cast<type>(#type, term)
// Compound literals of C: a struct from its members in order, and an array from a range.
#define LF_STRUCT(type, ...) ::lanefuzz::recorder::Struct<type>(#type, __VA_ARGS__)
#define LF_ARRAY(type, ...) ::lanefuzz::recorder::Array<type>(#type, __VA_ARGS__)

namespace lanefuzz::recorder {

bool Recording();

// The term of a name. It costs nothing, and suits a constexpr table.
template <typename T>
struct Named {
  T value;
  const char* text;
};

template <typename T>
concept AnyTerm = requires(T term) { term.value, term.text; };

std::string Spell(const AnyTerm auto& term) { return term.text; }
std::string Spell(std::integral auto number) { return std::to_string(number); }
std::string Spell(float number);
std::string Spell(double number);
std::string Spell(const char* string);
std::string Spell(const void* pointer);
std::string Spell(std::nullptr_t);

std::string Join(std::initializer_list<std::string_view> pieces, std::string_view separator = "");

std::string SpellList(const auto&... terms) {
  return Recording() ? Join({Spell(terms)...}, ", ") : "";
}

// The text is empty unless the host is recording.
template <typename T>
struct Term {
  Term(T plain = {}) : value(plain), text(SpellList(plain)) {}
  Term(const AnyTerm auto& other) : Term(other.value, other.text) {}
  Term(T given, std::string_view first_piece, const auto&... pieces)
      : value(std::forward<T>(given)), text(Recording() ? Join({first_piece, pieces...}) : "") {}

  auto operator*() const { return Term<decltype(*value)>(*value, "(*", text, ")"); }
  auto operator[](size_t i) const {
    return Term<decltype(value[i])>(value[i], text, "[", SpellList(i), "]");
  }

  T value;
  std::string text;
};

// Converts to any pointer, as `void*` does in C.
struct Untyped {
  template <typename T>
  operator T*() const {
    return static_cast<T*>(pointer);
  }
  void* pointer;
};

template <typename T>
decltype(auto) ValueOf(T& term) {
  if constexpr (AnyTerm<T>) {
    return ValueOf(term.value);
  } else if constexpr (std::is_same_v<std::remove_const_t<T>, void*>) {
    return Untyped{term};
  } else {
    return term;
  }
}

template <typename T>
Term<T*> AddressOf(Term<T>& variable) {
  return {&variable.value, "&", variable.text};
}

inline Term<int> operator|(const Term<int>& flags, const Term<int>& flag) {
  if (flags.value == 0) return flag;
  return {flags.value | flag.value, flags.text, " | ", flag.text};
}

auto Member(const AnyTerm auto& pointer, const char* name, auto select) {
  return Term<decltype(select(pointer.value))>(select(pointer.value), pointer.text, "->", name);
}

template <typename T>
Term<T> Cast(const char* type, const AnyTerm auto& term) {
  return {(T)term.value, "((", type, ")", term.text, ")"};
}

template <typename T>
Term<T> Struct(const char* type, const auto&... members) {
  return {T{ValueOf(members)...}, "(", type, "){", SpellList(members...), "}"};
}

template <typename T>
struct Elements : std::vector<T> {
  operator const T*() const { return this->data(); }
};

template <typename T>
Term<Elements<T>> Array(const char* type, const auto& range) {
  Elements<T> elements;
  std::string list;
  for (const auto& element : range) {
    elements.push_back(ValueOf(element));
    if (Recording()) list += (list.empty() ? "" : ", ") + Spell(element);
  }
  return {std::move(elements), "(", type, "[]){", list, "}"};
}

}  // namespace lanefuzz::recorder
