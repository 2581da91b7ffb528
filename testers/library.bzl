"""Each folder of the harness is one library."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def folder_library(name, exclude = [], visibility = ["//testers:users"], **kwargs):
    """A library of the folder's sources, less its tests and `exclude`."""
    cc_library(
        name = name,
        srcs = native.glob(["*.cc"], exclude = ["*_test.cc"] + exclude),
        hdrs = native.glob(["*.h"], exclude = exclude),
        visibility = visibility,
        **kwargs
    )
