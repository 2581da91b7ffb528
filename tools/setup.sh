# shellcheck shell=bash
# Sourced by the scripts beside it, with `root` set to the checkout.
: "${root:?}"

# shellcheck disable=SC2034
readonly OWN_FAILURE=4 SKIPPED=77 DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/lanefuzz

die() {
  echo "lanefuzz: $*" >&2
  exit "$OWN_FAILURE"
}

packages_of() { sed -n "s/^$1 //p" "$root/tools/packages.txt" | paste -sd ' '; }

# Prints a value of /etc/os-release.
system() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'; }

# Prints the address of Debian's packages. Until apt has its lists, only their address tells them.
debian_mirror() {
  local found=${LANEFUZZ_MIRROR:-}
  # shellcheck disable=SC2016
  [[ -n $found ]] || found=$({
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'
    apt-get indextargets --format '$(REPO_URI)' --no-release-info | grep '/debian/$'
  } 2>/dev/null | sed -n 1p) || true
  [[ -n $found ]] || die "apt knows no source of Debian's packages here; set LANEFUZZ_MIRROR to the address of one"
  echo "$found"
}

# Installs what is missing of the named groups of tools/packages.txt, and says so first.
need() {
  [[ -z ${LANEFUZZ_SKIP_SETUP:-} ]] || return 0
  local group package installed missing=()
  installed=$(dpkg-query --show --showformat=' ${db:Status-Status}:${Package} ' 2>/dev/null) || true
  for group in "$@"; do
    for package in $(packages_of "$group"); do
      # One that is there is used.
      if [[ $package == bazel-bootstrap* ]] && command -v bazel >/dev/null; then continue; fi
      [[ $installed == *" installed:$package "* ]] || missing+=("$package")
    done
  done
  ((${#missing[@]} > 0)) || return 0
  case $(system VERSION_CODENAME) in
    bookworm | trixie | noble) install_packages "${missing[@]}" ;;
    *) die "these Debian packages are needed: ${missing[*]}
This is not Debian 12, Debian 13 or Ubuntu 24.04: install their equivalents, and set LANEFUZZ_SKIP_SETUP=1.
docs/install.md says what each is for." ;;
  esac
}

install_packages() {
  local needed="these packages are needed: $*" as_root=()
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
