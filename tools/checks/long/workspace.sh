#!/usr/bin/env bash
# docs/examples/bazel as its user would go through it, with lanefuzz behind a git URL: by WORKSPACE
# on Bazel 4, and by MODULE.bazel on 8. On 7 it is a module too, and runs its tests alone.
# usage: workspace.sh [4|7|8]...
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"
# shellcheck source=tools/checks/long/bazels.bash
source tools/checks/long/bazels.bash
need base afl workspace bazels

readonly TESTS_FAILED=3

# The files as they are now, committed or not.
mkdir "$scratch/lanefuzz"
sources . | grep -zv user.bazelrc | xargs -0 cp --parents --target-directory="$scratch/lanefuzz"
upstream() { git -C "$scratch/lanefuzz" -c user.name=test -c user.email= -c commit.gpgsign=false "$@"; }
upstream init --quiet --initial-branch=main
upstream add --all
upstream commit --quiet --message=lanefuzz

# A Bazel finds its helpers' libraries only from its usual install base, so that stays where it is.
bazel() { "${bazel_command[@]:?}" --output_base="$scratch/output$version" "$@"; }

check_campaigns() {
  local seeded=(--runs 5000 --seed 1 --jobs 1)
  expect_exit 1 bazel run //:kernels -- fuzz "${seeded[@]}" --out campaign >"$log"
  expect_log 'reproduce +bazel-bin/kernels repro .*output_channels=3\b'
  [[ -f campaign/report.json ]] || fail "the campaign is not in the caller's folder"
  local shrunk
  shrunk=$(sed -n "s/^ *reproduce .*'\(.*\)'$/\1/p" "$log" | head -n 1)
  expect_exit 1 bazel-bin/kernels repro "$shrunk"

  bazel build //:kernels.so
  expect_exit 1 bazel run //:kernels -- fuzz --time 10 --unsanitized bazel-bin/kernels.so >"$log"
  expect_log 'reproduce +bazel-bin/kernels repro .*output_channels=3\b'

  expect_exit 1 bazel run //:kernels_afl -- fuzz "${seeded[@]}" --out afl >"$log"
  expect_log 'reproduce +bazel-bin/kernels_afl repro .*output_channels=3\b'
  grep -qE '"engine": *"afl"' afl/report.json || fail "kernels_afl used another engine"

  bazel build //:kernels_fully_connected_fuzzer
  expect_exit 77 bazel-bin/kernels_fully_connected_fuzzer -seed=1 -runs=5000 2>"$log"
  expect_log 'FuzzerHash=f32-gemm-1x4-sse/mismatch'

  bazel run //:kernels -- promote --to regressions "$shrunk"
}

# The GEMM of docs/plugins.md, in a package of its own.
check_avx2_example() {
  grep -qw avx2 /proc/cpuinfo || return 0
  mkdir avx2
  cp "$root"/docs/examples/{gemm.c,gemm_plugin.c,kernels.h} avx2
  cat >avx2/BUILD <<'BUILD'
load("@lanefuzz//:defs.bzl", "lanefuzz_kernels")
lanefuzz_kernels(name = "gemm", srcs = glob(["*.c", "*.h"]), ops = [])
BUILD
  expect_exit 1 bazel run //avx2:gemm -- fuzz --runs 5000 --seed 1 --jobs 1 >"$log"
  expect_log 'reproduce +bazel-bin/avx2/gemm repro .*output_channels=3\b'
  grep -A 4 '^MISMATCH' "$log"
  rm -r avx2
}

# The operator of docs/own-operators.md, from its bug to a test that passes once it is mended.
check_own_operator() {
  mkdir own
  cp "$root"/docs/examples/{layer_norm.c,layer_norm_plugin.c,kernels.h} own
  cat >own/BUILD <<'BUILD'
load("@lanefuzz//:defs.bzl", "lanefuzz_kernels")
lanefuzz_kernels(name = "norm", srcs = glob(["*.c", "*.h"]), cases = ["cases.txt"], own_ops = ["layer_norm"])
BUILD
  echo 'layer_norm channels=7' >own/cases.txt
  expect_exit 1 bazel run //own:norm -- fuzz --runs 2000 --seed 1 --jobs 1 >"$log"
  expect_log "reproduce +bazel-bin/own/norm repro .*'layer_norm .*channels=5\\b"
  expect_exit 77 bazel run //own:norm_layer_norm_fuzzer -- -seed=1 -runs=2000 2>"$log"
  expect_log 'FuzzerHash=f32-layer_norm-sse/mismatch'

  bazel run //own:norm -- promote --to own/regressions 'layer_norm channels=7'
  expect_exit $TESTS_FAILED bazel test //own:all >"$log"
  expect_log '^//own:norm_corpus_test +FAILED'
  expect_log '^//own:regressions/plugin_layer_norm_.* FAILED'
  sed -i '1i #define FIXED' own/layer_norm.c
  bazel test //own:all
  rm -r own
}

check_tests() {
  local source
  expect_exit $TESTS_FAILED bazel test //... >"$log"
  expect_log '^//:kernels_corpus_test +FAILED'
  for source in $(compgen -G 'regressions/*_test.cc'); do expect_log "^//:${source%.cc} +FAILED"; done
  sed -i 's|/\* The deliberate bug.*: \(.*;\) \*/|\1|' gemm.c
  bazel test //...
}

(($# > 0)) || set -- 4 7 8
for version in "$@"; do
  echo "--- Bazel $version"
  use_bazel "$version"
  cp -r docs/examples/bazel "$scratch/project$version"
  (
    trap 'bazel shutdown' EXIT
    if ((version > 4)); then
      cd "$scratch/lanefuzz"
      bazel version >"$log"
      expect_log "^Build label: $version\\."
      bazel build --nobuild //... //fuzz:max_pool_fuzzer
      bazel shutdown
      rm -rf "$scratch/output$version"
    fi
    cd "$scratch/project$version"
    sed -i "s|FILL_IN_GIT_URL|file://$scratch/lanefuzz|; s|FILL_IN_COMMIT|$(upstream rev-parse HEAD)|" \
      WORKSPACE MODULE.bazel
    if ((version == 7)); then
      bazel build --nobuild //:kernels //:kernels_afl //:kernels_fully_connected_fuzzer
      check_tests
      bazel build --nobuild --noenable_bzlmod --override_repository=rules_cc=/usr/share/bazel/rules/cc //:kernels
    else
      check_campaigns
      check_avx2_example
      check_own_operator
      check_tests
      bazel run //:kernels -- fuzz --runs 5000 --seed 1 --jobs 1 --require '*' | tail -n 5
    fi
  )
done
