#include "tools/cli/streams.h"

#include <fcntl.h>
#include <unistd.h>

namespace lanefuzz {

void ReserveClosedStreams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // gets the lowest free number
  }
}

}  // namespace lanefuzz
