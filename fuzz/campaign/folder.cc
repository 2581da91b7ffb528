#include "fuzz/campaign/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "fuzz/campaign/files.h"
#include "fuzz/report/html.h"
#include "fuzz/report/json.h"
#include "fuzz/report/junit.h"
#include "testers/case/bytes.h"
#include "testers/operators/registry.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

// It marks the folder as a campaign's, and carries the lock, which ends with its process.
constexpr const char* kMarker = ".lanefuzz-campaign";
constexpr const char* kReserve = ".reserve";
constexpr size_t kReserveBytes = size_t{2} << 20;

}  // namespace

CampaignFolder::CampaignFolder(const fs::path& path) : path_(fs::absolute(path)) {
  RequireFolder("--out", path);
  for (const char* name : {"corpus", "work", "report.json", "report.html", "junit.xml", kReserve}) {
    if (!fs::exists(path_ / kMarker) && fs::exists(path_ / name)) {
      throw BadInput(
          "{} is not a campaign's folder, and its {} would be overwritten; choose another --out",
          path.string(), name);
    }
  }
  fs::create_directories(path_);
  lock_ = Descriptor(open((path_ / kMarker).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666),
                     "cannot write in " + path.string());
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
    throw BadInput("{} is in use by another campaign", path.string());
  // What a run that was killed left behind.
  fs::create_directories(path_ / "work");
  for (const fs::path& work : std::vector<fs::path>(fs::directory_iterator(path_ / "work"), {})) {
    for (const Operator& op : Operators()) {
      if (work.stem() != op.name || !fs::is_directory(work)) continue;
      const CorpusFolder corpus = Corpus(op);
      for (const std::string& input : Harvest(work)) corpus.Add(input);
      std::error_code still_written;  // its engine may not have ended yet
      fs::remove_all(work, still_written);
    }
  }
  WriteFile(path_ / kReserve, std::string(kReserveBytes, '\0'));
}

CampaignFolder::~CampaignFolder() {
  std::error_code ignored;
  fs::remove(path_ / kReserve, ignored);
  fs::remove(path_ / "work", ignored);  // only if it is empty
}

CorpusFolder CampaignFolder::Corpus(const Operator& op) const {
  return CorpusFolder(path_ / "corpus" / op.name);
}

// The process's id keeps it apart from that of an engine whose supervisor was just killed.
fs::path CampaignFolder::StartWork(const Operator& op, size_t job) const {
  fs::path work = path_ / "work" / fmt::format("{}.{}-{}", op.name, getpid(), job);
  fs::create_directories(work);
  return work;
}

std::vector<std::string> CampaignFolder::Harvest(const fs::path& work) {
  std::vector<std::string> inputs;
  for (const fs::path& queue : {work / "queue", work / "default" / "queue"}) {
    for (const fs::path& file : FilesBelow(queue)) inputs.push_back(ReadFile(file));
  }
  std::erase_if(inputs, [](const std::string& input) { return input.size() < kRecordBytes; });
  return inputs;
}

std::optional<Report> CampaignFolder::Load() const {
  const fs::path file = path_ / "report.json";
  try {
    return fs::exists(file) ? std::optional(ReportFromJson(ReadFile(file))) : std::nullopt;
  } catch (const BadInput& error) {
    throw BadInput(
        "cannot resume from {}: {}.\nMove that file away to go on with the corpus alone, or choose "
        "another --out",
        file.string(), error.what());
  }
}

void CampaignFolder::Save(const Report& report) const {
  const std::string json = ToJson(report);
  try {
    ReplaceFile(path_ / "report.json", json);
  } catch (const std::system_error&) {
    if (fs::remove(path_ / kReserve)) ReplaceFile(path_ / "report.json", json);
    throw;
  }
}

void CampaignFolder::Publish(const Report& report) const {
  Save(report);
  ReplaceFile(path_ / "junit.xml", ToJunit(report));
  ReplaceFile(path_ / "report.html", ToHtml(report));
}

}  // namespace lanefuzz
