#!/usr/bin/env bash
# Bazel 7.7.1 with the real rules_cc: analyses everything, and builds and tests one operator's worth.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need_conda bazel=7.7.1
need base bazel7

cat >"$scratch/bazelrc" <<RC
common --experimental_repository_disable_download
common --override_repository=rules_cc=/usr/share/bazel/rules/cc
build --symlink_prefix=/ --show_progress_rate_limit=15
# Compiling is most of this check's time.
build --copt=-O0
RC
# No --output_user_root: this Bazel's helpers find their libraries only from inside $conda.
bazel7() {
  JAVA_HOME=$conda/lib/jvm "$conda/bin/bazel" --output_base="$scratch/output" --bazelrc="$scratch/bazelrc" "$@"
}
trap 'bazel7 shutdown; remove_scratch' EXIT

bazel7 version >"$log"
expect_log '^Build label: 7\.7\.1'
bazel7 build --nobuild //... //fuzz:max_pool_fuzzer
bazel7 test //kernels/adapters/recorder:recorder_test

# The example's kernel keeps this short, and shows the macro from outside too.
cp -r docs/examples/bazel "$scratch/project"
cd "$scratch/project"
cat >>.bazelrc <<RC
common --noenable_bzlmod --override_repository=lanefuzz=$root
# The sandbox has a /tmp of its own, which would hide a checkout there.
build --sandbox_add_mount_pair=$root
RC
bazel7 build --nobuild //:kernels //:kernels_afl
expect_exit 3 bazel7 test //... >"$log"
expect_log 'MISMATCH f32-gemm-1x4-sse'
sed -i 's|/\* The deliberate bug.*: \(.*;\) \*/|\1|' gemm.c
bazel7 test //...
bazel7 run //:kernels_fully_connected_fuzzer -- -seed=1 -runs=5000 2>"$log"
expect_log '^Done 5000 runs'
