workspace(name = "lanefuzz")

load("//third_party:repositories.bzl", "lanefuzz_repositories")

lanefuzz_repositories()
