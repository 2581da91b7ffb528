#include "tools/cli/platform.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "testers/case/bad_input.h"
#include "testers/check/vector_length.h"

namespace lanefuzz {
namespace {

const Machine kDebian12{"x86_64", "bookworm"}, kDebian13{"x86_64", "trixie"};
const Machine kUbuntu{"x86_64", "noble"}, kArm{"aarch64", "bookworm"};

std::string PluginOf(const Options& options, const Machine& machine) {
  return Platform(options, machine).BackendPlugin("libfuzzer");
}

bool Needs(const Options& options, const Machine& machine, const std::string& line) {
  return std::ranges::count(Platform(options, machine).Needs("fuzz"), line) > 0;
}

TEST(Platform, TakesTheMachinesOwnSuiteUnlessTold) {
  EXPECT_EQ(PluginOf({.backend = "onednn"}, kDebian12), "//kernels/adapters/onednn:onednn.so");
  EXPECT_EQ(PluginOf({.backend = "onednn"}, kUbuntu), "//kernels/adapters/onednn:onednn.so");
  EXPECT_EQ(PluginOf({.backend = "onednn"}, kDebian13),
            "//kernels/adapters/onednn:trixie/onednn.so");
  EXPECT_EQ(PluginOf({.backend = "onednn", .suite = "forky"}, kDebian13),
            "//kernels/adapters/onednn:forky/onednn.so");
}

TEST(Platform, RefusesASuiteThatTheAdapterDoesNotFitAndDefaultsToOneThatItDoes) {
  for (const auto& [name, row] : kBackends) {
    EXPECT_THROW(PluginOf({.backend = name, .suite = "buster"}, kDebian12), BadInput);
    EXPECT_EQ(PluginOf({.backend = name}, {"x86_64", "buster"}),
              PluginOf({.backend = name, .suite = row.suites[0]}, kDebian13));
  }
  EXPECT_THROW(PluginOf({.suite = "trixie"}, kDebian12), BadInput);
}

TEST(Platform, EmulatesOnlyWhatTheMachineIsNot) {
  const Options acl{.backend = "acl", .suite = "bookworm"};
  EXPECT_EQ(PluginOf(acl, kDebian12), "//kernels/adapters/acl:aarch64/acl.so");
  EXPECT_TRUE(Needs(acl, kDebian12, "group=emulator"));
  EXPECT_TRUE(Needs(acl, kDebian12, "target=//fuzz:aarch64/libfuzzer_target"));
  EXPECT_EQ(PluginOf(acl, kArm), "//kernels/adapters/acl:acl.so");
  EXPECT_FALSE(Platform(acl, kArm).is_foreign());
}

std::string EmulatedVariants(const Options& options, const Machine& machine) {
  const Platform platform(options, machine);
  std::string globs;
  for (const std::string& row : platform.emulated_cpus()) globs += row.substr(0, row.find('='));
  return globs;
}

TEST(Platform, EmulatesOnlyTheLengthsThatTheMachineLacks) {
  EXPECT_EQ(EmulatedVariants({}, {"aarch64", "", {"sve128", "sve256"}}),
            "*sve512*sve2048*sme256*sme512");
  EXPECT_EQ(EmulatedVariants({}, {"riscv64", "", {"rvv256"}}), "*rvv128*rvv512*rvv1024");
  EXPECT_EQ(EmulatedVariants({.arch = "riscv64"}, kDebian12), "*rvv128*rvv256*rvv512*rvv1024*");
  EXPECT_EQ(EmulatedVariants({}, kDebian12), "");
}

TEST(Platform, HasAnEmulatedCpuForEveryLength) {
  const std::string all = EmulatedVariants({.arch = "aarch64"}, kDebian12) +
                          EmulatedVariants({.arch = "riscv64"}, kDebian12);
  for (const VectorLength& length : kVectorLengths)
    EXPECT_NE(all.find("*" + length.Name()), std::string::npos) << length.Name();
}

TEST(Platform, RefusesWhatCannotRun) {
  EXPECT_THROW(PluginOf({.arch = "x86_64"}, kArm), BadInput);
  EXPECT_THROW(PluginOf({.backend = "acl", .arch = "x86_64"}, kDebian12), BadInput);
  EXPECT_THROW(PluginOf({.arch = "aarch64", .engine = "afl"}, kDebian12), BadInput);
  EXPECT_THROW(PluginOf({.backend = "onednn", .library_prefix = "/dev"}, kDebian12), BadInput);
}

TEST(Platform, SearchesWithoutSanitizersOnlyWhereNothingNeedsThem) {
  const auto takes_turns = [](const Options& options) {
    return Platform(options, kDebian12).TakesTurns();
  };
  EXPECT_TRUE(takes_turns({}));
  EXPECT_TRUE(takes_turns({.backend = "xnnpack"}));
  EXPECT_FALSE(takes_turns({.backend = "acl"}));
  EXPECT_FALSE(takes_turns({.plugin = "my.so"}));
  EXPECT_FALSE(takes_turns({.engine = "afl"}));
  EXPECT_FALSE(takes_turns({.always_sanitize = true}));
  EXPECT_TRUE(Needs({}, kDebian12, "target=//kernels/builtin:builtin.so"));
}

TEST(Platform, BuildsNoBackendForAUsersPlugin) {
  EXPECT_EQ(Platform({.plugin = "my.so"}, kDebian12).Needs("list"),
            std::vector<std::string>{"target=//testers/worker:worker"});
}

}  // namespace
}  // namespace lanefuzz
