#!/usr/bin/env bash
# docs/examples/bazel as its user would go through it, with lanefuzz behind a git URL.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base afl workspace

# The files as they are now, committed or not.
mkdir "$scratch/lanefuzz"
sources . | xargs -0 cp --parents --target-directory="$scratch/lanefuzz"
upstream() { git -C "$scratch/lanefuzz" -c user.name=test -c user.email= -c commit.gpgsign=false "$@"; }
upstream init --quiet --initial-branch=main
upstream add --all
upstream commit --quiet --message=lanefuzz

cp -r docs/examples/bazel "$scratch/project"
cd "$scratch/project"
sed -i "s|FILL_IN_GIT_URL|file://$scratch/lanefuzz|; s|FILL_IN_COMMIT|$(upstream rev-parse HEAD)|" WORKSPACE
cat >>.bazelrc <<RC
startup --output_base=$scratch/output
common --experimental_repository_disable_download
build --show_progress_rate_limit=15
# Compiling the harness is most of this check's time.
build --per_file_copt=external/lanefuzz/@-O0
RC
trap 'bazel shutdown; remove_scratch' EXIT

readonly TESTS_FAILED=3

expect_exit 1 bazel run //:kernels -- fuzz --runs 5000 --seed 1 --jobs 1 --out campaign >"$log"
expect_log 'reproduce +bazel-bin/kernels repro .*output_channels=3\b'
[[ -f campaign/report.json ]] || fail "the campaign is not in the caller's folder"
shrunk=$(sed -n "s/^ *reproduce .*'\(.*\)'$/\1/p" "$log" | head -n 1)
expect_exit 1 bazel-bin/kernels repro "$shrunk"

expect_exit 1 bazel run //:kernels_afl -- fuzz --runs 5000 --seed 1 --jobs 1 --out afl >"$log"
expect_log 'reproduce +bazel-bin/kernels_afl repro .*output_channels=3\b'
grep -qE '"engine": *"afl"' afl/report.json || fail "kernels_afl used another engine"

bazel build //:kernels_fully_connected_fuzzer
expect_exit 77 bazel-bin/kernels_fully_connected_fuzzer -seed=1 -runs=5000 2>"$log"
expect_log 'FuzzerHash=f32-gemm-1x4-sse/mismatch'

bazel run //:kernels -- promote --to regressions "$shrunk"
promoted=$(ls regressions/*_test.cc)
expect_exit $TESTS_FAILED bazel test //... >"$log"
expect_log "^//:${promoted%.cc} +FAILED"
expect_log '^//:kernels_corpus_test +FAILED'

sed -i 's|/\* The deliberate bug.*: \(.*;\) \*/|\1|' gemm.c
bazel test //... | tee "$log"
expect_log '2 tests pass'
bazel run //:kernels -- fuzz --runs 5000 --seed 1 --jobs 1 --require '*' | tail -n 5
bazel run //:kernels_fully_connected_fuzzer -- -seed=1 -runs=5000 2>&1 | tail -n 1
