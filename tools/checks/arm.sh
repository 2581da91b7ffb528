#!/usr/bin/env bash
# Arm under qemu: the tests that no wildcard runs, a short search, a CPU without the extensions,
# vector lengths, and a planted fault from its discovery to its test.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites emulator

readonly TESTS_FAILED=3
arm() { tools/lanefuzz "$1" --arch aarch64 "${@:2}"; }

bazel query 'attr(tags, emulated, tests(//...)) except attr(tags, suite, //...)' >"$scratch/tests"
bazel test --show_progress_rate_limit=15 --target_pattern_file="$scratch/tests"

neon=(--kernel '*-neon*' --seed 1 --jobs 1)
arm fuzz "${neon[@]}" --runs 3000 --require '*' --out "$scratch/neon" | tail -n 3
arm fuzz --kernel '*-scalar' --runs 2000 --seed 1 --jobs 1 --out "$scratch/scalar" | tail -n 3

# A kernel that ran here despite its contract would die of an illegal instruction.
old=(--run-under 'qemu-aarch64 -cpu cortex-a53')
arm fuzz "${old[@]}" "${neon[@]}" --runs 2000 --require '*-neon' --out "$scratch/old" | tail -n 3
expect_exit 3 arm repro "${old[@]}" --require '*-neon?*' 'fully_connected type=qs8' 'max_pool type=f16' >"$log"
expect_log '^SKIP qs8-fully_connected-.*-neondot: .*asimddp'
expect_log '^SKIP f16-max_pool-.*-neonfp16: .*asimdhp'

expect_exit 2 arm fuzz --engine afl 2>"$log"
expect_log 'afl cannot run kernels under an emulator'

# The emulator gives each variant the vector length that its name says, or this plug-in aborts.
cat - tools/services/faulty_kernel.c >"$scratch/lengths.c" <<'C'
#define lanefuzz_plugin add_kernel
#define lanefuzz_abi_version unused_version
C
cat >>"$scratch/lengths.c" <<'C'
#undef lanefuzz_plugin
#undef lanefuzz_abi_version
#include <sys/prctl.h>
LF_PLUGIN(host) {
  if (!host->variant) return host->add_variant(host, "sve256"), host->add_variant(host, "sve2048");
  if ((prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) * 8 != atoi(host->variant + 3)) abort();
  setenv("KERNEL_NAME", host->variant, 1);
  add_kernel(host);
}
C
clang-19 --target=aarch64-linux-gnu --sysroot="$(tools/sysroot.sh sysroot trixie arm64)/runtime" -fuse-ld=lld \
  -w -shared -fPIC -I. "$scratch/lengths.c" -o "$scratch/lengths.so"
arm fuzz --plugin "$scratch/lengths.so" --runs 200 --seed 1 --jobs 1 --require sve256 --require sve2048 \
  --out "$scratch/lengths" | tail -n 2

# The fault goes into a copy of its package, which Bazel lays over the checkout so as to build
# nothing else again. The promoted test goes there too.
mkdir "$scratch/tree"
cp -r --parents kernels/builtin corpus "$scratch/tree"
overlay=("--package_path=$scratch/tree:%workspace%" "--sandbox_add_mount_pair=$scratch")
cat - kernels/builtin/neon/max_pool.cc >"$scratch/tree/kernels/builtin/neon/max_pool.cc" <<'CC'
#include "kernels/builtin/neon/lanes.h"
struct ShortTail : lanefuzz::builtin::Neon::Bytes<uint8_t> {
  static Vector Load(const uint8_t* from, size_t n) { return Bytes::Load(from, n == 7 ? 6 : n); }
};
CC
sed -i 's/kMaximum<Neon::Bytes<uint8_t>/kMaximum<ShortTail/' "$scratch/tree/kernels/builtin/neon/max_pool.cc"
build "${overlay[@]}" //kernels/builtin:aarch64/builtin.libfuzzer.so
planted() {
  LANEFUZZ_BUILT=$root/bazel-bin LANEFUZZ_CORPUS=$scratch/tree/corpus \
    bazel-bin/tools/cli/lanefuzz "$1" --arch aarch64 "${@:2}"
}

expect_exit 1 planted fuzz --op max_pool --no-seeds --runs 2000 --seed 1 --jobs 1 --out "$scratch/planted" >"$log"
expect_log '^MISMATCH u8-max_pool-.*-neon:'
expect_log "reproduce .* repro --arch aarch64 'max_pool type=u8 channels=7\b"
expect_log ' 1 new finding'
promoted=$(planted promote 'max_pool type=u8 input=5x4 channels=39 kernel=3x2' | tee "$log" | tail -n 1)
expect_log '^ *case +max_pool type=u8 channels=7\b'
expect_exit $TESTS_FAILED bazel test "${overlay[@]}" "$promoted" >"$log"
expect_log 'MISMATCH u8-max_pool-.*-neon:'

rm -r "$scratch/tree/kernels"
bazel test "${overlay[@]}" "$promoted"
