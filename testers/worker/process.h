// Child processes that never outlive us.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lanefuzz {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  // Throws std::system_error, naming `what`, if `fd` is a failure.
  Descriptor(int fd, const std::string& what);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept;
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

// The descriptor on which a child finds its channel to us.
inline constexpr int kChannelFd = 100;

struct Command {
  std::vector<std::string> arguments;    // the first is looked up on PATH
  std::vector<std::string> environment;  // NAME=value, on top of ours
  int channel = -1;
  int output = -1;            // gets standard output and error; -1 leaves them ours
  int stop_signal = SIGKILL;  // what the child gets when it is stopped, or when we die
};

// A child in a process group of its own, so that Ctrl-C reaches us alone.
class Process {
 public:
  // Throws std::system_error if it cannot be started.
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Ends it, and whatever it started.
  ~Process();

  pid_t id() const { return pid_; }
  void Signal(int number) const { kill(pid_, number); }
  // The status from waitpid, if it ends within `timeout`.
  std::optional<int> Wait(std::chrono::milliseconds timeout);

 private:
  pid_t pid_;
  int stop_signal_;
  std::optional<int> status_;
};

// "exited with status 3", or "was killed: Segmentation fault".
std::string DescribeStatus(int status);

// For a forked child: end with the process that forked it.
void DieWithParent(int signal = SIGKILL);

// The most memory that this process has held, as a share of what a worker may hold before it makes
// way for a fresh one. A kernel that leaks costs a restart, and no more.
double ShareOfMemoryUsed();

// Takes a child's output, in memory.
class Log {
 public:
  Log();
  int fd() const { return file_.get(); }
  void Clear() const;
  size_t Size() const;
  // The end of it.
  std::string Tail(size_t bytes = 2000) const;

 private:
  Descriptor file_;
};

}  // namespace lanefuzz
