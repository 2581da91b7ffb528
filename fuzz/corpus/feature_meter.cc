#include "fuzz/corpus/feature_meter.h"

#include <algorithm>
#include <cstring>

#include "fuzz/target/probe.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace fs = std::filesystem;

FeatureMeter::FeatureMeter(const fs::path& probe, const BackendSpec& spec,
                           const std::vector<KernelGroup>& groups) {
  for (const KernelGroup& group : groups) {
    Command command{.arguments = spec.LauncherFor(group.variant),
                    .environment = spec.EnvironmentFor(group.variant),
                    .output = log_.fd()};
    command.arguments.insert(command.arguments.end(),
                             {probe, fs::absolute(spec.plugin), group.variant,
                              std::string(group.op->name), group.kernel_glob});
    probes_.push_back({std::move(command)});
  }
}

std::optional<Features> FeatureMeter::OfInput(std::string_view input) {
  return Ask(kProbeInput + std::string(input.substr(0, kMaxInputBytes)));
}

std::optional<Features> FeatureMeter::OfCase(const Case& c) {
  return Ask(kProbeLine + FormatCase(c));
}

void FeatureMeter::Start(Probe& probe) {
  log_.Clear();
  {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    probe.channel = Descriptor(ends[0], "cannot make a socket");
    const Descriptor far_end(ends[1], "cannot make a socket");
    probe.command.channel = far_end.get();
    probe.process = std::make_unique<Process>(probe.command);
  }
  if (!ReceiveBytes(probe.channel.get()))
    throw std::runtime_error("the probe does not start:\n" + log_.Tail());
}

std::optional<Features> FeatureMeter::Ask(const std::string& request) {
  Features all;
  for (size_t i = 0; i < probes_.size(); ++i) {
    Probe& probe = probes_[i];
    if (!probe.process) Start(probe);
    SendBytes(probe.channel.get(), request);
    const std::optional<std::string> answer = ReceiveBytes(probe.channel.get());
    if (!answer) {
      probe.process.reset();
      return std::nullopt;
    }
    for (size_t at = 0; at < answer->size(); at += sizeof(uint32_t)) {
      uint32_t feature = 0;
      std::memcpy(&feature, answer->data() + at, sizeof feature);
      all.push_back(feature * probes_.size() + i);
    }
  }
  if (probes_.size() > 1) std::sort(all.begin(), all.end());
  return all;
}

}  // namespace lanefuzz
