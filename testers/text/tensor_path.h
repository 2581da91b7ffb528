// The paths of tensors' files in a line of text, as in `input_data=@"my input.npy"`.
#pragma once

#include <string>
#include <string_view>

namespace lanefuzz {

// A path follows an @, and runs to the next space or #. It may be in either kind of quotes, within
// which that quote is doubled. TakePath removes one from the front of `text`, or throws BadInput.
std::string TakePath(std::string_view& text);
std::string QuotePath(std::string_view path);

// Up to the first # that is not in a quoted path.
std::string_view WithoutComment(std::string_view line);

}  // namespace lanefuzz
