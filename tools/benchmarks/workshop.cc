#include "tools/benchmarks/workshop.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "fuzz/campaign/files.h"
#include "testers/case/bad_input.h"
#include "testers/case/random.h"
#include "testers/text/words.h"
#include "testers/worker/temporary_folder.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace fs = std::filesystem;
namespace {

constexpr const char* kFolder = "lanefuzz-out/bench";

}  // namespace

Workshop::Workshop(const std::string& mode, fs::path checkout) : checkout_(std::move(checkout)) {
  const auto graph = nlohmann::json::parse(ReadFile(checkout_ / kFolder / (mode + ".json")));
  for (const auto& action : graph.at("actions")) {
    const auto arguments = action.at("arguments").get<std::vector<std::string>>();
    compiler_ = arguments[0];
    std::string source;
    Unit unit;
    for (size_t i = 1; i < arguments.size(); ++i) {
      if (arguments[i] == "-c") {
        source = arguments[++i];
      } else if (arguments[i] == "-o") {
        unit.object = checkout_ / arguments[++i];
      } else if (arguments[i] == "-MF") {
        ++i;
      } else if (arguments[i] != "-MD") {
        unit.flags.push_back(arguments[i]);
      }
    }
    units_[source] = unit;
  }
}

std::vector<std::string> Workshop::Units() const {
  std::vector<std::string> sources;
  sources.reserve(units_.size());
  for (const auto& [source, unit] : units_) sources.push_back(source);
  return sources;
}

std::optional<fs::path> Workshop::Compile(const std::string& unit, const Edits& edits,
                                          Product product) const {
  if (!units_.contains(unit)) throw BadInput("{} is not a source of the plug-in", Quoted(unit));
  std::vector<std::string> flags = units_.at(unit).flags;
  if (product == kListing)
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-fsanitize"); });
  flags.insert(flags.end(), {"-w", product == kListing ? "-S" : "-c"});
  if (product != kListing) flags.emplace_back("-g0");

  // Bazel's object file stands for the compiler and for all the sources that are not edited.
  uint64_t key = Mix(Hash(ReadFile(units_.at(unit).object)), product);
  for (const auto& [path, text] : edits) key = Mix(key, Hash(path + text));
  const fs::path kept = fmt::format("{}/{:016x}.{}", kFolder, key, product == kListing ? "s" : "o");
  if (!fs::exists(kept)) {
    const TemporaryFolder copy;
    for (const auto& [path, text] : edits) {
      fs::create_directories((copy.path() / path).parent_path());
      WriteFile(copy.path() / path, text);
    }
    const fs::path output = copy.path() / "output";
    flags.insert(flags.begin(),
                 {"env", "-C", checkout_, compiler_, "-iquote", copy.path(), "-o", output,
                  edits.contains(unit) ? (copy.path() / unit).string() : unit});
    const Outcome outcome = Run(flags);
    if (outcome.status != W_EXITCODE(1, 0)) outcome.Checked();
    static std::mutex writing;  // two jobs may have compiled the same
    const std::lock_guard lock(writing);
    ReplaceFile(kept, outcome.status == 0 ? ReadFile(output) : "");
  }
  return fs::is_empty(kept) ? std::nullopt : std::optional(kept);
}

void Workshop::Link(const Objects& replaced, const fs::path& plugin) const {
  std::vector<std::string> command = {
      compiler_, "--driver-mode=g++", "-fuse-ld=lld", "-shared", "-Wl,-S", "-o", plugin};
  std::ranges::copy_if(units_.begin()->second.flags, std::back_inserter(command), [](auto& flag) {
    return flag.starts_with("--target=") || flag.starts_with("--sysroot=");
  });
  for (const auto& [source, object] : replaced) command.push_back(object);
  for (const auto& [source, unit] : units_) {
    if (std::ranges::count(replaced, source, &Objects::value_type::first) == 0)
      command.push_back(unit.object);
  }
  Run(command).Checked();
}

}  // namespace lanefuzz::bench
