# shellcheck shell=bash
# Sourced by the scripts beside it, with `root` set to the checkout.
: "${root:?}"

# shellcheck disable=SC2034
readonly OWN_FAILURE=4 SKIPPED=77

die() {
  echo "lanefuzz: $*" >&2
  exit "$OWN_FAILURE"
}

# shellcheck source=tools/sysroot.sh
source "$root/tools/sysroot.sh"

# Installs what is missing of the named groups of tools/packages.txt, and says so first.
need() {
  [[ -z ${LANEFUZZ_SKIP_SETUP:-} ]] || return 0
  local group names package installed missing=() foreign=()
  installed=$(dpkg-query --show --showformat=' ${db:Status-Status}:${Package} ' 2>/dev/null) || true
  while read -r group names; do
    [[ " $* " == *" $group "* ]] || continue
    for package in $names; do
      # One that is there is used. Versions 4.2.3 and 7.7.1 are tested.
      if [[ $package == bazel-bootstrap* ]] && command -v bazel >/dev/null; then continue; fi
      if [[ $package == *:arm64 && $HOSTTYPE != aarch64 ]]; then
        in_sysroot "${package%:*}" || foreign+=("$package")
      else
        [[ $installed == *" installed:${package%:*} "* ]] || missing+=("$package")
      fi
    done
  done <"$root/tools/packages.txt"
  local all=("${missing[@]}" "${foreign[@]}")
  ((${#all[@]} > 0)) || return 0

  grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release ||
    die "these Debian 12 packages are needed: ${all[*]}"$'\n'"This is another system: install their equivalents, and set LANEFUZZ_SKIP_SETUP=1."
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
  ((${#foreign[@]} == 0)) || add_to_sysroot "${foreign[@]}"
}

install_packages() {
  local needed="these Debian 12 packages are needed: $*" as_root=()
  if ((EUID != 0)); then
    # Without a terminal, sudo must not wait for a password.
    if [[ -t 0 ]]; then as_root=(sudo); else as_root=(sudo --non-interactive); fi
  fi
  echo "lanefuzz: installing $*" >&2
  "${as_root[@]}" true 2>/dev/null || die "$needed"$'\n'"Without root or sudo, ask for: apt-get install $*"
  "${as_root[@]}" apt-get -qq update >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 \
    install --yes --no-install-recommends "$@" >&2 </dev/null || die "$needed"
}

# Builds in the checkout, with all that Bazel says on standard error.
build() {
  (cd "$root" && bazel build --ui_event_filters=-info,-warning --show_result=0 \
    --show_progress_rate_limit=5 "$@" >&2) || die "the build failed"
}

# Prints the checkout's commit, with -dirty if files have changed since.
commit() {
  git -C "$root" describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null || echo unknown
}
