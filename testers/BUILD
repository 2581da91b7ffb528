package_group(
    name = "users",
    packages = [
        "//corpus/...",
        "//fuzz/...",
        "//testers/...",
        "//tools/...",
    ],
)
