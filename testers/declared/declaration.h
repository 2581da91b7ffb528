// The operators and formats that plug-ins declare. A declaration is a line of text, which is how it
// reaches the processes that load no plug-in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

// Both register it, without its functions, and throw BadInput if it is impossible.
Operator& Declare(const lf_operator& declared);
Format& Declare(const lf_format& declared);

// All that has been declared in this process, and how another process learns of it.
const std::string& Declarations();
void Redeclare(std::string_view declarations);

// Throws BadInput unless `name` can stand in a case line and in C. It then lives for good.
std::string_view RequireName(std::string_view what, std::string_view name);

// The entries of a list that `;` separates.
std::vector<std::string_view> Entries(std::string_view list);

// Throws BadInput. The result is complete, apart from its reference.
Operator ParseOperator(std::string_view name, std::string_view fields, std::string_view operands,
                       std::string_view conditions, std::string_view work);

}  // namespace lanefuzz
