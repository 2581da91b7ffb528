// Runs fuzz targets, sorts their failures, and keeps the folder's report up to date.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/triage/known_bugs.h"

namespace lanefuzz {

struct CampaignPlan {
  Engine engine;
  std::vector<const Kernel*> kernels;
  std::string kernel_glob;  // that chose them
  Budget budget;
  uint32_t seed = 0;
  std::vector<KnownBug> known_bugs;
  std::optional<std::filesystem::path> seeds;  // a corpus to start from
  Centres centres;                             // if there are any, the search stays near them
};

// Adds a run to `report`, which it saves at every finding. SIGINT and SIGTERM end it early, and a
// limit of time holds whatever a kernel does. If it throws, `report` still holds all that was
// found.
void RunCampaign(const CampaignPlan& plan, Backend& backend, const CampaignFolder& folder,
                 Report& report);

}  // namespace lanefuzz
