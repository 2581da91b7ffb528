// A campaign's folder: its corpus, its reports, and the engines' work in progress.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/campaign/corpus.h"
#include "fuzz/report/report.h"
#include "testers/worker/process.h"

namespace lanefuzz {

class CampaignFolder {
 public:
  // Makes it if need be, and holds it. Throws BadInput if another campaign does, or if it would
  // have to replace files that no campaign wrote.
  explicit CampaignFolder(const std::filesystem::path& path);
  ~CampaignFolder();

  CorpusFolder Corpus(const Operator& op) const;

  // An empty folder for an engine to work in.
  std::filesystem::path StartWork(const Operator& op, size_t job) const;
  // The inputs that an engine has kept there.
  static std::vector<std::string> Harvest(const std::filesystem::path& work);

  std::optional<Report> Load() const;
  // report.json. On a full disk it falls back on space kept for the purpose, and then throws.
  void Save(const Report& report) const;
  // The reports for people and CI, which follow from report.json.
  void Publish(const Report& report) const;

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace lanefuzz
