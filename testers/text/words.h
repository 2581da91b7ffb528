// Small pieces of reading text as people type it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "testers/text/tensor_path.h"

namespace lanefuzz {

inline constexpr std::string_view kSpaces = " \t\r\n\v\f";

std::string_view Trimmed(std::string_view text);
std::string Lowercase(std::string_view text);
std::string Replaced(std::string_view text, std::string_view from, std::string_view to);
// In lower case, and with ASCII for the signs that a word processor or a web page has.
std::string Plain(std::string_view text);

// Keeps empty pieces.
std::vector<std::string_view> Split(std::string_view text, char separator);
std::vector<std::string_view> Words(std::string_view text);

// `*` and `?` as in a shell.
bool MatchesGlob(const std::string& glob, const std::string& name);

// Throws BadInput if the file cannot be read, or is longer than any that we take.
std::string ReadFile(const std::filesystem::path& path);

// Calls `visit` on each line that is not blank once its `#` comment is gone. A BadInput that it
// throws gains `source` and the line's number.
void ForEachLine(std::string_view text, std::string_view source,
                 const std::function<void(std::string_view)>& visit,
                 std::string_view (*uncomment)(std::string_view) = WithoutComment);

}  // namespace lanefuzz
