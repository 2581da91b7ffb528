"""Each folder of the harness is one library."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:unit.bzl", "one_unit")

def folder_library(name, exclude = [], apart = [], optimized = True, copts = [], **kwargs):
    """A library of the folder's sources, less its tests and `exclude`.

    All but those in `apart` are one object file, which a program links whole or not at all.
    A folder that only directs the work need not be fully `optimized`.
    """
    cc_library(
        name = name,
        srcs = one_unit(name, native.glob(["*.cc"], exclude = ["*_test.cc"] + exclude + apart)) + apart,
        hdrs = native.glob(["*.h"], exclude = exclude),
        copts = copts + ([] if optimized else ["-O1"]),
        features = ["precompiled_headers"],
        visibility = ["//{}:users".format(native.package_name().split("/")[0])],
        **kwargs
    )
