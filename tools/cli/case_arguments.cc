#include "tools/cli/case_arguments.h"

#include <algorithm>

#include "fuzz/campaign/files.h"
#include "fuzz/target/target.h"
#include "testers/case/bytes.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

// A lone word with a dot or a slash is no case line, so the error should be about the file.
bool IsPath(const std::string& argument) {
  std::error_code too_long;
  return fs::exists(argument, too_long) || (argument.find('=') == std::string::npos &&
                                            argument.find_first_of("./") != std::string::npos);
}

}  // namespace

void AddRaw(const Operator& op, std::string_view bytes, const Subject& subject,
            std::vector<Trial>& trials) {
  std::vector<const Kernel*> kernels = subject.kernels();
  std::erase_if(kernels, [&](const Kernel* k) { return k->op != &op; });
  const Case decoded = Decode(op, bytes);
  if (kernels.empty()) return trials.push_back({Fit(decoded, {})});
  const Type type = ChooseType(decoded.type(), TypesOf(kernels));
  const auto first = std::ssize(trials);
  for (const Kernel* kernel : kernels) {
    if (kernel->declared.type != type) continue;
    const Case c = kernel->Fit(decoded);
    const auto same = std::find_if(trials.begin() + first, trials.end(),
                                   [&](const Trial& t) { return t.c == c; });
    (same != trials.end() ? *same : trials.emplace_back(Trial{c})).kernels.push_back(kernel);
  }
}

std::vector<Trial> ReadTrials(const Options& options, const Subject& subject, bool takes_outputs) {
  std::vector<Trial> trials;
  const auto add = [&](const CaseWithFiles& read) {
    trials.push_back({takes_outputs ? read.c : WithoutOutputs(read), subject.KernelsFor(read.c),
                      read.files, read.outputs});
  };
  const Operator* raw = options.raw.empty() ? nullptr : &FindOperator(Lowercase(options.raw));
  for (const std::string& argument : options.cases) {
    if (raw == nullptr && !IsPath(argument)) {
      add(ParseCaseWithFiles(argument));
      continue;
    }
    for (const fs::path& file :
         fs::is_directory(argument) ? FilesBelow(argument) : std::vector<fs::path>{argument}) {
      if (raw != nullptr) {
        AddRaw(*raw, ReadFile(file), subject, trials);
      } else if (file == argument || file.extension() != ".npy") {
        for (const CaseWithFiles& read : ReadCasesWithFiles(file)) add(read);
      }
    }
  }
  if (trials.empty()) throw BadInput("there is no case in {}", options.cases[0]);
  return trials;
}

}  // namespace lanefuzz
