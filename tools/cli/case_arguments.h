#pragma once

#include <vector>

#include "testers/text/case_line.h"
#include "tools/cli/subject.h"

namespace lanefuzz {

// A case, and the kernels to run it on.
struct Trial {
  Case c;
  std::vector<const Kernel*> kernels;
  TensorFiles files;
  std::map<TensorKey, Elements> outputs;  // if there are any, no kernel runs
};

// Adds an engine's input as a fuzz target runs it: a trial for every domain.
void AddRaw(const Operator& op, std::string_view bytes, const Subject& subject,
            std::vector<Trial>& trials);

// The command's arguments: case lines, files of them, and folders of those; or with --raw, engine
// inputs, each of which gives a trial for every domain. Throws BadInput if there is no case.
std::vector<Trial> ReadTrials(const Options& options, const Subject& subject,
                              bool takes_outputs = false);

}  // namespace lanefuzz
