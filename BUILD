exports_files([".clang-tidy"])

filegroup(
    name = "manual",
    srcs = glob(["docs/*.md"]),
    visibility = ["//testers/text:__pkg__"],
)
