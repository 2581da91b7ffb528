#include <fmt/core.h>

#include <algorithm>

#include "fuzz/campaign/files.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/corpus/feature_meter.h"
#include "fuzz/triage/complexity.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"
#include "tools/cli/corpus_arguments.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

struct Counts {
  size_t read = 0, present = 0, added = 0;
  size_t fatal = 0;  // ended a process, so that what they cover is unknown; all are kept
};

Counts MergeInputs(const Holdings& holdings, FeatureMeter& meter, const CorpusFolder& corpus) {
  Cover cover;
  std::set<std::string> present;
  for (const fs::path& file : FilesBelow(corpus.path())) present.insert(ReadFile(file));
  for (const std::string& input : present) cover.Add(meter.OfInput(input).value_or(Features{}));

  std::vector<std::string> inputs(holdings.inputs.begin(), holdings.inputs.end());
  for (const Case& c : holdings.cases) inputs.push_back(Encode(c));
  Counts counts{inputs.size(), present.size()};
  std::erase_if(inputs, [&](const std::string& input) { return present.contains(input); });
  std::stable_sort(inputs.begin(), inputs.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  std::vector<Features> features;
  for (const std::string& input : inputs) {
    const std::optional<Features> measured = meter.OfInput(input);
    features.push_back(measured.value_or(Features{}));
    if (measured) continue;
    corpus.Add(input);
    ++counts.fatal;
  }
  const std::vector<size_t> chosen = Choose(features, cover);
  for (const size_t i : chosen) corpus.Add(inputs[i]);
  counts.added = chosen.size() + counts.fatal;
  return counts;
}

// The file's own text stays as it is, comments and all.
void AppendLines(const fs::path& file, const std::set<std::string>& lines) {
  if (lines.empty()) return;
  std::string text = fs::exists(file) ? ReadFile(file) : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  for (const std::string& line : lines) text += line + '\n';
  fs::create_directories(file.parent_path());
  ReplaceFile(fs::weakly_canonical(file), text);
}

Counts MergeLines(const Operator& op, const Holdings& holdings, const Subject& subject,
                  FeatureMeter& meter, const fs::path& root) {
  Cover cover;
  const std::vector<Case> present = ReadLines(root, op);
  for (const Case& c : present) cover.Add(meter.OfCase(c).value_or(Features{}));
  std::vector<Trial> trials = TrialsOf(op, holdings, subject);
  for (Trial& trial : trials)
    std::erase_if(trial.kernels, [&](const Kernel* k) { return !k->Exclusion(trial.c).empty(); });
  std::erase_if(trials, [&](const Trial& trial) {
    return trial.kernels.empty() || std::count(present.begin(), present.end(), trial.c) > 0;
  });
  std::stable_sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
    return Complexity(a.c) < Complexity(b.c);
  });
  std::set<std::string> lines;
  std::vector<Features> features;
  for (const Trial& trial : trials) {
    const std::optional<Features> measured = meter.OfCase(trial.c);
    features.push_back(measured.value_or(Features{}));
    if (!measured) {
      lines.insert(FormatCase(trial.c));
    } else if (measured->empty()) {
      throw BadInput("--lines chooses cases by their edges, and {} is not built for libFuzzer",
                     subject.name());
    }
  }
  const size_t fatal = lines.size();
  const Measurer measure = [&](const Case& c) { return meter.OfCase(c); };
  for (const size_t i : Choose(features, cover)) {
    if (const auto c = Simplify(trials[i].c, features[i], *trials[i].kernels[0], measure, cover))
      lines.insert(FormatCase(*c));
  }
  AppendLines(LinesFile(root, op), lines);
  return {holdings.inputs.size() + holdings.cases.size(), present.size(), lines.size(), fatal};
}

}  // namespace

ExitCode MergeCorpora(const Options& options) {
  const std::map<const Operator*, Holdings> corpora = ReadCorpora(options);
  if (options.out.empty()) throw BadInput("--out takes a folder, and is empty");
  RequireFolder("--out", options.out);
  Subject subject(options);
  std::optional<CampaignFolder> campaign;
  if (!options.lines) campaign.emplace(options.out);

  bool ran = false;
  for (const auto& [op, holdings] : corpora) {
    std::vector<KernelGroup> groups = GroupsOf(subject.kernels(), options.kernel);
    std::erase_if(groups, [&](const KernelGroup& group) { return group.op != op; });
    if (groups.empty()) {
      if (options.op.empty())
        PrintTo(stdout, "{}: left out, since this run has no kernel for it\n", op->name);
      continue;
    }
    FeatureMeter meter(subject.Program("//fuzz:probe"), subject.backend().spec(), groups);
    const Counts counts = campaign ? MergeInputs(holdings, meter, campaign->Corpus(*op))
                                   : MergeLines(*op, holdings, subject, meter, options.out);
    PrintTo(stdout, "{}: {} read, {} added to the {} there{}\n", op->name, counts.read,
            counts.added, counts.present,
            counts.fatal > 0 ? fmt::format(", {} of them for a crash or hang", counts.fatal) : "");
    std::fflush(stdout);
    ran = true;
  }
  return subject.JudgeCleanRun(ran, {});
}

}  // namespace lanefuzz
