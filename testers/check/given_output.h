// Judges an output that was computed elsewhere. No kernel runs.
#pragma once

#include <string>
#include <string_view>

#include "testers/check/verdict.h"
#include "testers/text/case_line.h"

namespace lanefuzz {

// What an unknown framework is held to: sums in f32, ties to even, and functions within 4 ulps of
// the result or 2 of the number 1, since many add 1 and take it away.
inline constexpr lf_contract kFrameworkContract = {
    .relative_error = 0x1p-21, .absolute_error = 0x1p-22, .ties = LF_TIES_EVEN};

// `contract`, with the members that the text sets, as in "accumulator=f16 flushes_denormals".
// Throws BadInput.
lf_contract AmendContract(lf_contract contract, std::string_view text);
// The members on which allowed values depend, where they are not 0, as AmendContract reads them.
std::string FormatNumerics(const lf_contract& contract);

// A pass or a mismatch. Throws BadInput if only a plug-in has the operator's reference.
Verdict JudgeOutputs(const CaseWithFiles& given, const lf_contract& contract);

}  // namespace lanefuzz
