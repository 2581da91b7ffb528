#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace lanefuzz {

// Both throw std::system_error. After ReplaceFile, even a crash leaves the old content or the new.
void WriteFile(const std::filesystem::path& path, std::string_view content);
void ReplaceFile(const std::filesystem::path& path, std::string_view content);

// Throws BadInput, naming the option, if a file stands where the folder or one above it would be.
void RequireFolder(std::string_view option, const std::filesystem::path& folder);

// The files in a folder and below it, but not hidden ones, in order. None if it does not exist.
std::vector<std::filesystem::path> FilesBelow(const std::filesystem::path& folder);

}  // namespace lanefuzz
