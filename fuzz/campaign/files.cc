#include "fuzz/campaign/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "testers/case/bad_input.h"
#include "testers/worker/process.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

void Write(const fs::path& path, std::string_view content, int flags) {
  const std::string what = "cannot write " + path.string();
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | flags, 0666),
                        what);
  while (!content.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.get(), content.data(), content.size()));
    if (count < 0) {
      const int error = errno;
      unlink(path.c_str());
      throw std::system_error(error, std::generic_category(), what);
    }
    content.remove_prefix(count);
  }
}

// False, and no error, inside a folder that may not be searched.
bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

}  // namespace

void WriteFile(const fs::path& path, std::string_view content) { Write(path, content, 0); }

void ReplaceFile(const fs::path& path, std::string_view content) {
  const fs::path partial = path.parent_path() / ("." + path.filename().string() + ".partial");
  Write(partial, content, O_DSYNC);
  fs::rename(partial, path);
}

void RequireFolder(std::string_view option, const fs::path& folder) {
  if (folder.empty()) return;
  for (fs::path part = folder; part.has_relative_path(); part = part.parent_path()) {
    if (Exists(part) && !fs::is_directory(part))
      throw BadInput("{} takes a folder, and {} is a file", option, part.string());
  }
  fs::path nearest = fs::absolute(folder);
  while (!Exists(nearest)) nearest = nearest.parent_path();
  if (access(nearest.c_str(), W_OK | X_OK) != 0)
    throw BadInput("cannot write in {}: {}; choose another {}", nearest.string(),
                   std::strerror(errno), option);
}

std::vector<fs::path> FilesBelow(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace lanefuzz
