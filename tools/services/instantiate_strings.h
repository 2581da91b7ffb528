// For MSan with a libc++ that was built without it: has each file compile, and so instrument, the
// members of std::string that it would otherwise take from the library.
#pragma once

#include <__string/extern_template_lists.h>

#undef _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST
#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(function, character)

#include <string>

// The one such function outside that list.
template std::string std::operator+(const char*, const std::string&);
