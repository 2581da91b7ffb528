#!/usr/bin/env bash
# Scalable vectors under qemu: each built-in kernel runs at each length, and a plug-in that is right
# at one length gives one finding that says so. arm.sh runs the tests.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites emulator

search() { tools/lanefuzz fuzz --seed 1 --arch "$@"; }

search aarch64 --op fully_connected --kernel '*-s[vm]e*' --runs 1000 \
  --require '*sve128' --require '*sve2048' --require '*sme256' --require '*sme512' --out "$scratch/sve" | tail -n 2
search riscv64 --op fully_connected --kernel '*-rvv*' --runs 1000 --require '*' --out "$scratch/rvv" | tail -n 2

while read -r arch debian march lengths; do
  clang-19 --target="$arch-linux-gnu" -march="$march" -fuse-ld=lld -O2 -shared -fPIC -Ikernels/api \
    --sysroot="$(tools/sysroot.sh sysroot trixie "$debian")/runtime" docs/examples/scalable/sum.c -o "$scratch/$arch.so"
  expect_exit 1 search "$arch" --plugin "$scratch/$arch.so" --runs 400 --jobs 1 --out "$scratch/$arch" >"$log" </dev/null
  expect_log "^  lengths +fails at $lengths bits, passes at 256$"
  expect_log ' 1 new finding'
done <<TABLE
aarch64 arm64 armv8-a+sve 128, 512 and 2048
riscv64 riscv64 rv64gcv 128, 512 and 1024
TABLE
