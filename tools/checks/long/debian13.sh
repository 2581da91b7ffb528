#!/usr/bin/env bash
# The README's two commands, in a Debian 13 that has nothing installed.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"
if ((EUID != 0)) || ! unshare --mount --pid --fork true; then
  echo "SKIPPED: a chroot takes root, with the right to mount"
  exit "$SKIPPED"
fi
need debian13 suites

fresh=$scratch/debian13
mirror=$(debian_mirror)
debootstrap --variant=minbase --keyring="$DEBIAN_KEYRING" trixie "$fresh" "$mirror" >"$log" ||
  fail "debootstrap: $(tail "$log")"
# This machine's way to the packages, such as a proxy.
apt-config dump Acquire | grep -iE 'proxy|::Check-' >"$fresh/etc/apt/apt.conf.d/50host" || true
echo force-unsafe-io >"$fresh/etc/dpkg/dpkg.cfg.d/unsafe-io"
cp /etc/hosts "$fresh/etc"
mkdir "$fresh/lanefuzz"
sources . | grep -zv user.bazelrc | xargs -0 cp --parents --target-directory="$fresh/lanefuzz"

# The mounts and Bazel's server end with the namespaces.
# shellcheck disable=SC2016
unshare --mount --pid --fork --kill-child bash -euc '
  mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc"
  exec chroot "$0" env --ignore-environment --chdir=/lanefuzz HOME=/root PATH=/usr/sbin:/usr/bin bash -eus
' "$fresh" <<'SH' 2>&1 | tee "$log" | grep -vE '^(Selecting|Preparing|Unpacking|Setting up|Adding debian|update-alt)'
set -o pipefail
tools/lanefuzz fuzz --time 5 </dev/null 2>&1 | while IFS= read -r line; do
  [[ $line == fuzzing* ]] && echo "$line, after $SECONDS s" || echo "$line"
done
SECONDS=0
tools/test </dev/null
echo "tools/test took $SECONDS s"
SH
expect_log '^fuzzing [0-9]+ kernels'
expect_log '^[1-9][0-9]* passed, 0 failed'
