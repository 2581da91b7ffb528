#include "fuzz/report/json.h"

#include <nlohmann/json.hpp>

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/worker/symptom_json.h"

namespace lanefuzz {

using nlohmann::json;

constexpr int kFormat = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FeatureReport, name, exercised, ruled_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TileReport, term, size, residues, ruled_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, seconds, cases, features)

// Each list of members serves for writing and for reading.
#define VERDICT_MEMBERS summary, detail, implementation, setup, slight, shape, wrong
#define FINDING_MEMBERS id, passes_on, bases, hits, avoided, rechecked, recurred, known, flaky, note
#define KERNEL_MEMBERS \
  name, op, cases, weak, declined, avoided, skip_reason, implementations, features, tiles
#define WRITE(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))
#define READ(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))

void to_json(json& nlohmann_json_j, const KernelReport& nlohmann_json_t) {
  WRITE(KERNEL_MEMBERS, declines)
}

void from_json(const json& nlohmann_json_j, KernelReport& nlohmann_json_t) {
  READ(KERNEL_MEMBERS)
  if (nlohmann_json_j.contains("declines")) READ(declines)  // older files have none
}

void to_json(json& nlohmann_json_j, const Failure& failure) {
  const Verdict& nlohmann_json_t = failure.verdict;
  nlohmann_json_j = {{"kernel", failure.kernel},
                     {"op", failure.c.op->name},
                     {"kind", NameOf(failure.verdict.kind)},
                     {"case", FormatCase(failure.c)},
                     {"symptom", failure.verdict.symptom}};
  WRITE(VERDICT_MEMBERS)
}

void from_json(const json& nlohmann_json_j, Failure& failure) {
  Verdict& nlohmann_json_t = failure.verdict;
  failure.kernel = nlohmann_json_j.at("kernel");
  failure.c = ParseCase(nlohmann_json_j.at("case").get<std::string>());
  failure.verdict.kind = ParseKind(nlohmann_json_j.at("kind").get<std::string>());
  failure.verdict.symptom = nlohmann_json_j.value("symptom", Symptom{});  // older files have none
  READ(VERDICT_MEMBERS)
}

void to_json(json& nlohmann_json_j, const Finding& nlohmann_json_t) {
  const Scope& scope = nlohmann_json_t.scope;
  std::vector<std::string> when;
  when.reserve(scope.predicates.size());
  for (const Predicate& predicate : scope.predicates) when.push_back(FormatPredicate(predicate));
  nlohmann_json_j = nlohmann_json_t.example;
  nlohmann_json_j.update({{"when", when},
                          {"fails_on", scope.kernels},
                          {"kinds", scope.kinds.Names()},
                          {"rounding_only", scope.rounding_only}});
  WRITE(FINDING_MEMBERS, unshrunk, also_in)
}

void from_json(const json& nlohmann_json_j, Finding& nlohmann_json_t) {
  nlohmann_json_j.get_to(nlohmann_json_t.example);
  Scope& scope = nlohmann_json_t.scope;
  scope.op = nlohmann_json_t.example.c.op;
  for (const std::string text : nlohmann_json_j.at("when"))
    scope.predicates.push_back(ParsePredicate(*scope.op, text));
  for (const std::string kind : nlohmann_json_j.at("kinds")) scope.kinds.Add(ParseKind(kind));
  nlohmann_json_j.at("fails_on").get_to(scope.kernels);
  scope.rounding_only = nlohmann_json_j.at("rounding_only");
  READ(FINDING_MEMBERS)
  nlohmann_json_t.unshrunk = nlohmann_json_j.value("unshrunk", false);  // older files have neither
  nlohmann_json_t.also_in = nlohmann_json_j.value("also_in", std::vector<Finding>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, backend, library, engine, repro, seed, unaided,
                                   interrupted, cases, seconds, kernels, findings, fixed, unsorted,
                                   stale, timeline)

std::string ToJson(const Report& report) {
  json j = report;
  j["format"] = kFormat;
  j["triage_seconds"] = report.triage_seconds;
  j.update({{"version", report.version}, {"package", report.package}, {"suite", report.suite}});
  return j.dump(1, ' ', false, json::error_handler_t::replace) + "\n";
}

Report ReportFromJson(std::string_view text) {
  try {
    const json j = json::parse(text);
    if (j.at("format").get<int>() > kFormat) throw BadInput("it was written by a newer lanefuzz");
    Report report = j.get<Report>();
    // Older files have none.
    report.version = j.value("version", "");
    report.package = j.value("package", "");
    report.suite = j.value("suite", "");
    report.triage_seconds = j.value("triage_seconds", 0.0);
    for (const KernelReport& kernel : report.kernels) {
      for (const TileReport& tile : kernel.tiles) {
        if (tile.size < 1 || tile.size > kMaxScalingTileSize)
          throw BadInput("a tile of {} has the size {}", Quoted(kernel.name), tile.size);
      }
    }
    return report;
  } catch (const json::parse_error& error) {
    throw BadInput("it is cut short or damaged, at byte {}", error.byte);
  } catch (const json::exception& error) {
    const std::string_view what = error.what();  // "[its number] its cause"
    throw BadInput("it is not a report of ours:{}", what.substr(what.find(']') + 1));
  }
}

}  // namespace lanefuzz
