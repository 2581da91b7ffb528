// What the probe and its supervisor say to each other. A request is a letter and an engine's input
// or a case line; the answer is the features that it has, as an array of uint32_t.
#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>

namespace lanefuzz {

// An input has all the features that guide an engine. A case line has only edges.
inline constexpr char kProbeInput = 'i', kProbeLine = 'l';

// If the other side has gone, the next ReceiveBytes tells.
inline void SendBytes(int fd, std::string_view bytes) {
  const size_t size = bytes.size();
  const std::string framed = std::string(reinterpret_cast<const char*>(&size), sizeof size) +=
      bytes;
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(fd, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

inline std::optional<std::string> ReceiveBytes(int fd) {
  const auto fill = [fd](char* to, size_t size) {
    for (ssize_t count = 0; size > 0; to += count, size -= count) {
      count = TEMP_FAILURE_RETRY(read(fd, to, size));
      if (count <= 0) return false;
    }
    return true;
  };
  size_t size = 0;
  if (!fill(reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string bytes(size, '\0');
  return fill(bytes.data(), size) ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace lanefuzz
