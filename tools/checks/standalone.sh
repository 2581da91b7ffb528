#!/usr/bin/env bash
# Each known bug shows with its library alone, and the files of passing cases pass under GCC too.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"

need base xnnpack onednn standalone aarch64 xnnpack-aarch64 acl-aarch64
bazel test //fuzz/reproducer:reproducer_test \
  --test_env=LANEFUZZ_CC=gcc --test_env=LANEFUZZ_ROUNDS=3

# One case passes, and the other is too large.
for line in 'max_pool input=2x2 kernel=2x2' 'max_pool input=999x999 kernel=2x2'; do
  expect_exit 2 tools/lanefuzz repro --backend xnnpack --standalone --out "$scratch/repro.c" "$line"
  [[ ! -e $scratch/repro.c ]] || fail "a standalone file was written for: $line"
done

# XNNPACK cannot tell its version, so the packages are asked too.
for backend in xnnpack onednn; do
  tools/lanefuzz list --backend "$backend" | grep '^kernels of'
  sed -n "s/^$backend //p" tools/packages.txt | xargs dpkg-query --show || true
done >"$scratch/versions"
cat "$sysroot"/.unpacked/lib{arm-compute,xnnpack}-dev >>"$scratch/versions"

shown=0
while IFS=$'\t' read -r name backend library kernels line arch; do
  if ! grep -qwF -- "${library##* }" "$scratch/versions"; then
    echo "skipped $name: $library is not installed"
    continue
  fi
  [[ $backend == acl ]] && file=$scratch/repro.cc || file=$scratch/repro.c
  rm -f "$file"
  read -ra globs <<<"$kernels"
  for glob in "${globs[@]}"; do
    status=0
    tools/lanefuzz repro --backend "$backend" ${arch:+--arch "$arch"} --kernel "$glob" --standalone \
      --out "$file" "$line" >/dev/null </dev/null || status=$?
    ((status != 1)) || break
  done
  if ((status == 3)); then
    echo "skipped $name: this CPU runs none of its kernels"
    continue
  fi
  [[ -f $file ]] || fail "$name has no standalone file"
  echo "$name:"
  ! run_standalone "${file##*/}" || fail "the standalone file of $name passes"
  shown=$((shown + 1))
done < <(awk '
  function flush() {
    if (v["bug"] != "")
      print v["bug"] "\t" v["backend"] "\t" v["library"] "\t" v["kernels"] "\t" v["case"] "\t" v["arch"]
  }
  { sub(/[ \t]*#.*/, ""); key = $1; $1 = "" }
  key == "bug" { flush(); delete v }
  key != "" { v[key] = v[key] == "" ? substr($0, 2) : v[key] $0 }
  END { flush() }' corpus/known_bugs.txt)
((shown > 0)) || fail "no known bug's library is installed"
echo "$shown known bugs shown"
