exports_files([".clang-tidy"])

exports_files(
    ["docs/cases.md"],
    visibility = ["//testers/text:__pkg__"],
)
