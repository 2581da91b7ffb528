#include "testers/worker/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>

namespace lanefuzz {
namespace {

TEST(Process, HandsOverADescriptorThatHasTheChannelsNumber) {
  for (const bool is_channel : {true, false}) {
    SCOPED_TRACE(is_channel ? "the channel" : "the output");
    const Log channel, output;
    const std::string script = "echo channel >&" + std::to_string(kChannelFd) + "; echo output";
    Command command{
        .arguments = {"bash", "-c", script}, .channel = channel.fd(), .output = output.fd()};
    int& moved = is_channel ? command.channel : command.output;
    const Descriptor copy(fcntl(moved, F_DUPFD_CLOEXEC, kChannelFd), "cannot copy a descriptor");
    ASSERT_EQ(copy.get(), kChannelFd);
    moved = kChannelFd;
    EXPECT_EQ(Process(command).Wait(std::chrono::seconds(30)).value_or(-1), 0);
    EXPECT_EQ(channel.Tail(), "channel\n");
    EXPECT_TRUE(output.Tail().ends_with("output\n")) << output.Tail();
  }
}

}  // namespace
}  // namespace lanefuzz
