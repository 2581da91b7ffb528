load("//kernels/adapters:backends.bzl", "SUITES")
load("//tools/toolchain:architectures.bzl", "EMULATED")

# These words in a test's name ask for what a package lacks.
genrule(
    name = "cmake",
    srcs = ["lanefuzzConfig.cmake.in"],
    outs = ["lanefuzzConfig.cmake"],
    cmd = "sed 's/@ELSEWHERE@/{}/' $< >$@".format("|".join(EMULATED + SUITES[1:])),
)
