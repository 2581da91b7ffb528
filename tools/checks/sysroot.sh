#!/usr/bin/env bash
# tools/sysroot.sh, without root: an unsigned source, an interrupted run, and two runs at once.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need suites

mkdir -p "$scratch"/{tools,"my cache",unsigned/dists/trixie/main/binary-amd64}
cp tools/{packages.txt,setup.sh,sysroot.sh} "$scratch/tools"
unpack=(env LANEFUZZ_SYSROOT="$scratch/my cache" "$scratch/tools/sysroot.sh" xnnpack trixie amd64)
if ((EUID == 0)); then
  chown -R nobody "$scratch"
  unpack=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${unpack[@]}")
fi
cd "$scratch"

touch unsigned/dists/trixie/{Release,main/binary-amd64/Packages}
LANEFUZZ_MIRROR=file:$scratch/unsigned expect_exit "$OWN_FAILURE" "${unpack[@]}" 2>"$log"
expect_log 'is not signed'

# Its own group of processes, so that apt goes with it.
set -m
"${unpack[@]}" &
set +m
until compgen -G "my cache/*.partial/archives/*.deb" >/dev/null || ! kill -0 $! 2>/dev/null; do sleep 0.02; done
kill -KILL -- -$! || true
wait $! || true

"${unpack[@]}" >first 2>first.log &
"${unpack[@]}" >second 2>second.log
wait $!
cmp first second
(($(cat ./*.log | grep -c unpacking) <= 1)) || fail "both runs unpacked"
[[ -e $(<first)/include/xnnpack.h && -e $(<first)/lib/libXNNPACK.so ]] || fail "the library is not whole"
[[ ! -e $(<first)/lib/libc.so.6 ]] || fail "the C library would take the place of the machine's"
