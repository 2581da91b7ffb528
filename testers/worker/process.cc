#include "testers/worker/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>
#include <thread>

namespace lanefuzz {

using namespace std::chrono_literals;

Descriptor::Descriptor(int fd, const std::string& what) : fd_(fd) {
  if (fd < 0) throw std::system_error(errno, std::generic_category(), what);
}

Descriptor& Descriptor::operator=(Descriptor other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

void DieWithParent(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

double ShareOfMemoryUsed() {
  constexpr double kMostKilobytes = 384 << 10;  // leaves room for one more case below 512 MB
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / kMostKilobytes;
}

Process::Process(const Command& command) : stop_signal_(command.stop_signal) {
  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  // A successful exec closes the pipe; a failed one sends errno through it.
  int ends[2] = {-1, -1};
  pipe2(ends, O_CLOEXEC);
  const Descriptor reader(ends[0], "cannot make a pipe");
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    setpgid(0, 0);
    std::signal(SIGTERM, SIG_DFL);  // our handler would swallow one that comes before the exec
    DieWithParent(stop_signal_);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (command.output >= 0) dup2(dup2(command.output, STDOUT_FILENO), STDERR_FILENO);
    // With many children, the output, the pipe or the channel itself may have the channel's number.
    if (ends[1] == kChannelFd) ends[1] = fcntl(ends[1], F_DUPFD_CLOEXEC, kChannelFd + 1);
    if (command.channel >= 0) fcntl(dup2(command.channel, kChannelFd), F_SETFD, 0);
    for (const std::string& variable : command.environment)
      putenv(const_cast<char*>(variable.c_str()));
    execvp(arguments[0], arguments.data());
    write(ends[1], &errno, sizeof errno);
    _exit(EXIT_FAILURE);
  }
  int error = errno;
  close(ends[1]);
  if (pid_ < 0 || TEMP_FAILURE_RETRY(read(reader.get(), &error, sizeof error)) > 0) {
    if (pid_ > 0) waitpid(pid_, nullptr, 0);
    throw std::system_error(error, std::generic_category(), "cannot start " + command.arguments[0]);
  }
}

Process::~Process() {
  if (stop_signal_ != SIGKILL && !Wait(0ms)) {
    Signal(stop_signal_);
    Wait(1s);
  }
  // It has not been reaped, so its id is still its own.
  kill(-pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

std::optional<int> Process::Wait(std::chrono::milliseconds timeout) {
  for (constexpr auto kStep = 2ms; !status_; timeout -= kStep) {
    siginfo_t info{};
    waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != 0)
      status_ = info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0)
                                           : W_EXITCODE(0, info.si_status);
    if (status_ || timeout <= 0ms) break;
    std::this_thread::sleep_for(kStep);
  }
  return status_;
}

std::string DescribeStatus(int status) {
  return WIFSIGNALED(status) ? fmt::format("was killed: {}", strsignal(WTERMSIG(status)))
                             : fmt::format("exited with status {}", WEXITSTATUS(status));
}

Log::Log() : file_(memfd_create("log", MFD_CLOEXEC), "cannot make a log") {
  fcntl(fd(), F_SETFL, O_APPEND);
}

void Log::Clear() const { ftruncate(fd(), 0); }

size_t Log::Size() const { return static_cast<size_t>(lseek(fd(), 0, SEEK_END)); }

std::string Log::Tail(size_t bytes) const {
  const size_t size = Size();
  std::string tail(std::min(size, bytes), '\0');
  pread(fd(), tail.data(), tail.size(), static_cast<off_t>(size - tail.size()));
  return tail;
}

}  // namespace lanefuzz
