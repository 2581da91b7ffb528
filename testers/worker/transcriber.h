// Writes down what a worker does with one case, as it goes, so that a crash loses nothing: the
// outputs, and statements of C that lay out the buffers, make the plug-in's recorded calls and
// check the results. It stands between the checker and the kernel, and sees what the kernel sees.
#pragma once

#include <string>
#include <string_view>

#include "testers/check/kernel.h"
#include "testers/check/verdict.h"

namespace lanefuzz::transcriber {

// A worker transcribes if its environment names a folder. It then uses one placement, by number.
inline constexpr char kFolderVariable[] = "LANEFUZZ_TRANSCRIPT";
inline constexpr char kPlacementVariable[] = "LANEFUZZ_PLACEMENT";

// The folder's files: lines by lf_section, each set-up's last outputs, dense and one after
// another, and the reference::Allowed of each of their elements.
inline constexpr std::string_view kSectionFiles[] = {"main", "file", "link"};
std::string OutputFile(size_t setup);
std::string AllowedFile(size_t setup);

// The C array that holds a tensor's elements, or the output's allowed values.
std::string ArrayName(const Operand& operand, size_t setup);
std::string ScalesName(const Operand& operand);  // of the tensor that holds its channels' scales

// Comes before the plug-in is loaded. Returns whether this process transcribes.
bool StartIfAsked();

// As Checker::Check. Once in a process, since a plug-in records its own preparations only once.
Verdict Check(const Kernel& kernel, const Case& c);

}  // namespace lanefuzz::transcriber
