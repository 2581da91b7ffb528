#!/usr/bin/env bash
# Unpacks a group of tools/packages.txt from a Debian suite, with all that it depends on, and prints
# its folder. Nothing is installed, so this takes no root. Bazel calls it; see docs/backends.md.
# usage: sysroot.sh GROUP SUITE DEBIAN_ARCHITECTURE
#
#   runtime/        the C and C++ libraries, as a root; for the group `sysroot`, every package
#   include/, lib/  the other packages, as a prefix
#   versions        of each package, the group's first at the top
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
group=$1 suite=$2 arch=$3
readonly NOT_UNPACKED=3 RUNTIME=(libc6 libgcc-s1 libstdc++6)

# A folder appears whole and never changes, so another list of packages has another name.
read -ra packages <<<"$(packages_of "$group") ${RUNTIME[*]}"
home=$(realpath -m -- "${LANEFUZZ_SYSROOT:-$cache}")
folder=$home/$suite-$arch-$group-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)
finish_if_there() { [[ ! -d $folder ]] || { echo "$folder" && exit; }; }
finish_if_there
if [[ -n ${LANEFUZZ_SKIP_SETUP:-} ]]; then
  echo "lanefuzz: $folder is missing, and LANEFUZZ_SKIP_SETUP is set" >&2
  exit "$NOT_UNPACKED"
fi
mirror=$(debian_mirror)
{ mkdir -p "$home" && exec 9>"$folder.lock"; } || die "cannot write to $home; set LANEFUZZ_SYSROOT to another folder"
flock 9
finish_if_there

# An interrupted run leaves its downloads here for the next.
echo "lanefuzz: unpacking ${packages[*]} from $suite into $folder" >&2
work=$folder.partial
rm -rf "$work/tree"
mkdir -p "$work"/{lists/partial,archives/partial,none,tree/runtime,tree/packages}
: >"$work/status"
echo "deb [signed-by=$DEBIAN_KEYRING] $mirror $suite main" >"$work/sources.list"
apt=(apt-get -qq -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
  -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
  -o Dir::Etc::Preferences=/dev/null -o "Dir::Etc::PreferencesParts=$work/none" -o APT::Default-Release=
  -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)"
  -o Acquire::Languages=none -o Acquire::Retries=3)
{
  "${apt[@]}" update --error-on=any && "${apt[@]}" autoclean &&
    "${apt[@]}" install --yes --download-only --no-install-recommends "${packages[@]}"
} >&2 </dev/null || die "cannot download ${packages[*]} for $arch from $suite"

cd "$work/tree"
for archive in ../archives/"${packages[0]}"_*.deb ../archives/*.deb; do
  # shellcheck disable=SC2016
  read -r package version < <(dpkg-deb --show --showformat='${Package} ${Version}\n' "$archive")
  ! grep -qsxF "$package $version" versions || continue
  [[ $group == sysroot || " ${RUNTIME[*]} " == *" $package "* ]] && into=runtime || into=packages
  dpkg-deb --extract "$archive" "$into" || die "cannot unpack $package"
  echo "$package $version" >>versions
done
# An absolute link would lead out of the folder.
for top in runtime packages; do
  find "$top" -type l -lname '/*' | while read -r link; do ln -sfnr "$top$(readlink "$link")" "$link"; done
done
# Since trixie, packages count on these links.
for name in lib lib64; do [[ -e runtime/$name ]] || ln -s "usr/$name" "runtime/$name"; done
triple=$(basename runtime/usr/lib/*-linux-gnu)
[[ ! -d packages/usr/include/$triple ]] || cp -al "packages/usr/include/$triple/." packages/usr/include
ln -s packages/usr/include include
ln -s "packages/usr/lib/$triple" lib
mv "$work/tree" "$folder"
cd / && rm -rf "$work"
echo "$folder"
