#include "kernels/adapters/recorder/recorder.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace lanefuzz::recorder {
namespace {

constexpr size_t kColumns = 94;

constexpr char kStatusCheck[] = R"(
#define OK(call) require_success(call, __LINE__)
static void require_success(int status, int line) {
  if (status) fprintf(stderr, "FAILED: line %d returned status %d\n", line, status), exit(1);
}
)";

const lf_host* host = nullptr;
bool is_c = true;
bool has_status_check = false;
bool is_cleaning_up = false;
std::map<std::string, int> stem_uses;

std::string SpellReal(auto number, const char* suffix) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number > 0 ? "INFINITY" : "-INFINITY";
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
}

// Breaks lines after commas.
std::string Wrapped(std::string text) {
  for (size_t line = 0; text.size() - line > kColumns;) {
    size_t comma = text.rfind(", ", line + kColumns);
    if (comma == std::string::npos || comma < line) comma = text.find(", ", line);
    if (comma == std::string::npos) break;
    line = comma + 2;
    text.insert(comma + 1, "\n     ");
  }
  return text;
}

}  // namespace

void Attach(const lf_host* new_host, Language language) {
  host = new_host;
  is_c = language == Language::kC;
  has_status_check = false;
  stem_uses.clear();
}

const lf_host& Host() { return *host; }

bool Recording() { return host != nullptr && host->record != nullptr; }

void Record(lf_section section, const std::string& line) {
  if (Recording()) host->record(host, section, line.c_str());
}

void Abort(std::string_view function, std::string_view problem) {
  std::fputs(Join({function, ": ", problem, "\n"}).c_str(), stderr);
  std::abort();
}

Term<void*> Allocate(const char* name, size_t bytes, size_t alignment) {
  return {host->allocate(host, name, bytes, alignment),
          RecordVariable("memory", "void*",
                         {" = guarded(", SpellList(bytes, alignment), ") /* ", name, " */"})};
}

void RecordStatement(std::initializer_list<std::string_view> pieces, bool gives_status) {
  if (!Recording()) return;
  if (gives_status && !std::exchange(has_status_check, true)) Record(LF_SECTION_FILE, kStatusCheck);
  const std::string statement = gives_status ? "OK(" + Join(pieces) + ");" : Join(pieces) + ";";
  Record(LF_SECTION_MAIN, is_cleaning_up ? statement + " /* clean-up */" : Wrapped(statement));
}

Owner::~Owner() {
  const bool was_cleaning_up = std::exchange(is_cleaning_up, true);
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  is_cleaning_up = was_cleaning_up;
}

std::string RecordVariable(const char* stem, const char* type,
                           std::initializer_list<std::string_view> value) {
  if (!Recording()) return "";
  // The suffix keeps variables apart from each other and from the host's buffers.
  std::string variable = Join({stem, "_", Spell(++stem_uses[stem])});
  if (type == nullptr) type = is_c ? "__auto_type" : "auto";
  RecordStatement({type, " ", variable, Join(value)});
  return variable;
}

std::string Spell(float number) { return SpellReal(number, "f"); }

std::string Spell(double number) { return SpellReal(number, ""); }

// A comma is escaped too, so that no line is broken inside a string.
std::string Spell(const char* string) {
  if (string == nullptr) return Spell(nullptr);
  std::string text = "\"";
  for (const unsigned char c : std::string_view(string)) {
    const bool plain = std::isalnum(c) != 0 || std::string_view(" _./+-=:").find(c) != text.npos;
    char piece[5];
    std::snprintf(piece, sizeof piece, plain ? "%c" : "\\%03o", c);
    text += piece;
  }
  return text + "\"";
}

std::string Spell(const void* pointer) {
  if (pointer == nullptr) return Spell(nullptr);
  const char* buffer = host->name_pointer(host, pointer);
  if (buffer == nullptr) Abort("recorder", "a pointer is neither a term nor in a tensor");
  return buffer;
}

std::string Spell(std::nullptr_t) { return is_c ? "NULL" : "nullptr"; }

std::string Join(std::initializer_list<std::string_view> pieces, std::string_view separator) {
  std::string text;
  for (const std::string_view& piece : pieces)
    text.append(&piece == pieces.begin() ? "" : separator).append(piece);
  return text;
}

}  // namespace lanefuzz::recorder
