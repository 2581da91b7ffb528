exports_files([
    ".clang-tidy",
    "README.md",
])

filegroup(
    name = "manual",
    srcs = glob(["docs/*.md"]),
    visibility = [
        "//testers/text:__pkg__",
        "//tools/manual:__pkg__",
    ],
)
