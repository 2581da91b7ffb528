#include "tools/cli/corpus_arguments.h"

#include "testers/operators/registry.h"
#include "testers/text/words.h"
#include "tools/cli/installation.h"

namespace lanefuzz {

std::map<const Operator*, Holdings> ReadCorpora(const Options& options) {
  if (options.corpora.empty()) return ReadSources({CorpusRoot() / "seeds"});
  return ReadSources({options.corpora.begin(), options.corpora.end()},
                     options.raw.empty() ? nullptr : &FindOperator(Lowercase(options.raw)));
}

std::vector<Trial> TrialsOf(const Operator& op, const Holdings& holdings, const Subject& subject) {
  std::vector<Trial> trials;
  trials.reserve(holdings.cases.size());
  for (const Case& c : holdings.cases) trials.push_back({c, subject.KernelsFor(c)});
  for (const std::string& input : holdings.inputs) AddRaw(op, input, subject, trials);
  return trials;
}

}  // namespace lanefuzz
