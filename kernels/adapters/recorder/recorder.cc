#include "kernels/adapters/recorder/recorder.h"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace lanefuzz::recorder {
namespace {

constexpr size_t kColumns = 96;

constexpr char kStatusCheck[] = R"(
#define OK(call) require_success(call, __LINE__)
static void require_success(int status, int line) {
  if (status == 0) return;
  fprintf(stderr, "FAILED: the call at line %d returned status %d\n", line, status);
  exit(1);
}
)";

const lf_host* host = nullptr;
bool has_status_check = false;
std::map<const void*, std::string> expressions;
std::map<std::string, int> stem_uses;

std::string SpellFloat(float value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), value).ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string SpellPointer(const void* pointer) {
  if (pointer == nullptr) return "NULL";
  // The host comes first: a buffer may lie where a destroyed handle was.
  if (const char* buffer = host->name_pointer(host, pointer)) return buffer;
  const auto known = expressions.find(pointer);
  if (known == expressions.end()) Abort("recorder", "an argument points to nothing recorded");
  return known->second;
}

}  // namespace

void Attach(const lf_host* new_host) {
  host = new_host;
  has_status_check = false;
  expressions.clear();
  stem_uses.clear();
}

const lf_host& Host() { return *host; }

bool Recording() { return host->record != nullptr; }

void Record(lf_section section, const std::string& line) {
  if (Recording()) host->record(host, section, line.c_str());
}

void Abort(std::string_view function, std::string_view problem) {
  std::fprintf(stderr, "%s: %s\n", std::string(function).c_str(), std::string(problem).c_str());
  std::abort();
}

// A whole number also serves an integer parameter, as the clamps of quantized types do.
Argument::Argument(float real)
    : bits_(std::fabs(real) < 0x1p31f ? static_cast<int64_t>(real) : 0), real_(real) {
  if (Recording()) text_ = SpellFloat(real);
}

Argument::Argument(const void* pointer) : bits_(reinterpret_cast<int64_t>(pointer)) {
  if (Recording()) text_ = SpellPointer(pointer);
}

Argument Argument::Pointer(const void* pointer, std::string_view text) {
  Argument argument;
  argument.bits_ = reinterpret_cast<int64_t>(pointer);
  return std::move(argument).Spelled(text);
}

Argument Argument::Declare(const char* type, const char* stem, void* out, bool is_handle) {
  if (!Recording()) return Pointer(out, "");
  const std::string variable = NewVariable(stem);
  Record(LF_SECTION_MAIN, std::string(type) + " " + variable + ";");
  Argument argument = Pointer(out, "&" + variable);
  argument.receives_handle_ = is_handle;
  if (!is_handle) expressions[out] = argument.text_;
  return argument;
}

Argument Argument::Spelled(std::string_view text) && {
  if (Recording()) text_ = text;
  return std::move(*this);
}

Argument Argument::operator|(const Argument& flag) const {
  if (bits_ == 0) return flag;
  if (flag.bits_ == 0) return *this;
  return Argument(bits_ | flag.bits_).Spelled(text_ + " | " + flag.text_);
}

int64_t Function::Call(std::string_view prefix, const Arguments& arguments) const {
  if (arguments.size() != arity_) Abort(name_, "called with the wrong number of arguments");
  if (!Recording()) return invoke_(arguments.data());
  if (gives_status_ && !std::exchange(has_status_check, true))
    Record(LF_SECTION_FILE, kStatusCheck);
  // Recorded first, since the call may never return.
  const std::string start = std::string(gives_status_ ? "OK(" : prefix) + name_ + "(";
  Record(LF_SECTION_MAIN, SpellCall(start, arguments) + (gives_status_ ? ");" : ";"));
  const int64_t result = invoke_(arguments.data());
  for (const Argument& argument : arguments) {
    if (argument.receives_handle_) expressions[*argument.As<void**>()] = argument.text_.substr(1);
  }
  return result;
}

int64_t Function::KeepPointer(const char* type, const char* stem,
                              const Arguments& arguments) const {
  if (!Recording()) return Call("", arguments);
  const std::string variable = NewVariable(stem);
  const int64_t pointer = Call(std::string(type) + " " + variable + " = ", arguments);
  expressions[reinterpret_cast<const void*>(pointer)] = variable;
  return pointer;
}

// The suffix keeps variables apart from each other and from the host's buffers.
std::string NewVariable(const char* stem) {
  return std::string(stem) + "_" + std::to_string(++stem_uses[stem]);
}

std::string SpellCall(std::string text, const Arguments& arguments) {
  size_t line_start = 0;
  for (const Argument& argument : arguments) {
    const bool first = &argument == arguments.data();
    if (!first) text += ",";
    if (text.size() - line_start + argument.text().size() + 4 > kColumns) {
      line_start = text.size() + 1;
      text += "\n      ";
    } else if (!first) {
      text += " ";
    }
    text += argument.text();
  }
  return text + ")";
}

void* Allocate(const char* name, size_t bytes, size_t alignment) {
  void* memory = host->allocate(host, name, bytes, alignment);
  if (Recording()) {
    const std::string& variable = expressions[memory] = NewVariable("memory");
    Record(LF_SECTION_MAIN, SpellCall("void* " + variable + " = guarded(", {bytes, alignment}) +
                                "; /* " + name + " */");
  }
  return memory;
}

}  // namespace lanefuzz::recorder
