#pragma once

#include <map>
#include <vector>

#include "fuzz/corpus/sources.h"
#include "tools/cli/case_arguments.h"

namespace lanefuzz {

// The corpora that the command names, or else the committed one. Throws BadInput.
std::map<const Operator*, Holdings> ReadCorpora(const Options& options);

// Each case as it is, and each input as a fuzz target runs it.
std::vector<Trial> TrialsOf(const Operator& op, const Holdings& holdings, const Subject& subject);

}  // namespace lanefuzz
