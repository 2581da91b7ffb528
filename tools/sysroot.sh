# shellcheck shell=bash
# Sourced by setup.sh. The sysroot is a folder of arm64 packages, unpacked and not installed: that
# takes no root, and leaves the machine's own architectures as they are.

# third_party/sysroot.bzl has the same default, for a Bazel that no script started.
sysroot=${LANEFUZZ_SYSROOT:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/lanefuzz/aarch64}

# That folder has a file for each package, which holds its version.
in_sysroot() { [[ -e $sysroot/.unpacked/$1 ]]; }

# Unpacks the named packages and all that they depend on, and says so first.
add_to_sysroot() (
  echo "lanefuzz: unpacking $* into $sysroot" >&2
  local state archive package link
  mkdir -p "$sysroot/.unpacked" || die "cannot write to $sysroot; set LANEFUZZ_SYSROOT to another folder"
  exec 9<"$sysroot/.unpacked"
  flock 9
  state=$(mktemp -d)
  trap 'rm -rf "$state"' EXIT
  mkdir -p "$state"/{lists,archives}/partial "$state/versions"
  touch "$state/status"
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --download-only --no-install-recommends "$@" >&2 </dev/null ||
    die "these Debian 12 packages are needed: $*"

  for archive in "$state"/archives/*.deb; do
    package=$(dpkg-deb --field "$archive" Package)
    in_sysroot "$package" || dpkg-deb --extract "$archive" "$sysroot" || die "cannot unpack $package"
    dpkg-deb --field "$archive" Version >"$state/versions/$package"
  done
  # An absolute link would lead out of the sysroot.
  find "$sysroot" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done
  cp --no-clobber "$state"/versions/* "$sysroot/.unpacked"
)
