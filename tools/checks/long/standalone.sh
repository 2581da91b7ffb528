#!/usr/bin/env bash
# Each known bug shows with the last of its libraries alone, and the files of passing cases pass under GCC too.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"

need base suites emulator test
bazel test //fuzz/reproducer:reproducer_test \
  --test_env=LANEFUZZ_CC=gcc --test_env=LANEFUZZ_ROUNDS=3

# One case passes, and the other is too large.
for line in 'max_pool input=2x2 kernel=2x2' 'max_pool input=999x999 kernel=2x2'; do
  expect_exit 2 tools/lanefuzz repro --backend xnnpack --standalone --out "$scratch/repro.c" "$line"
  [[ ! -e $scratch/repro.c ]] || fail "a standalone file was written for: $line"
done

sort_libraries
shown=0
declare -A built
while IFS=$'\x1f' read -r name backend kernels line arch suites; do
  suites=${suites:-bookworm}
  suite=${suites##* } arch=${arch%% *}
  subject=(--backend "$backend" --suite "$suite" ${arch:+--arch "$arch"}) key=$backend-$suite-$arch
  if [[ " ${moved[*]}" == *" $backend/$suite/"* ]]; then
    echo "skipped $name: $suite has moved"
    continue
  fi
  [[ -v built[$key] ]] || tools/lanefuzz list "${subject[@]}" </dev/null | grep '^kernels of'
  built[$key]=1
  [[ $backend == acl ]] && file=$scratch/repro.cc || file=$scratch/repro.c
  rm -f "$file"
  read -ra globs <<<"$kernels"
  for glob in "${globs[@]}"; do
    status=0
    built_lanefuzz repro "${subject[@]}" --kernel "$glob" --no-explain --standalone \
      --out "$file" "$line" >/dev/null 2>"$scratch/error" </dev/null || status=$?
    ((status != 1)) || break
  done
  if ((status == 3)); then
    echo "skipped $name: this CPU runs none of its kernels"
    continue
  fi
  if grep -qE 'too large for a standalone file|cannot make allocations fail' "$scratch/error"; then
    echo "skipped $name: $(<"$scratch/error")"
    continue
  fi
  [[ -f $file ]] || fail "$name has no standalone file: $(<"$scratch/error")"
  echo "$name:"
  ! run_standalone "${file##*/}" || fail "the standalone file of $name passes"
  shown=$((shown + 1))
done < <(awk -v OFS=$'\x1f' '
  function flush() {
    if (v["kinds"] == "bad_state") return # a file of C cannot see its registers
    if (v["bug"] != "" && !seen[v["backend"], v["bug"]]++ && v["class"] ~ /ordinary|extreme/)
      print v["bug"], v["backend"], v["kernels"], v["case"], v["arch"], v["suite"]
  }
  { sub(/[ \t]*#.*/, ""); key = $1; sub(/^[ \t]*[^ \t]*[ \t]*/, " ") }
  key == "bug" { flush(); delete v }
  key != "" { v[key] = v[key] == "" ? substr($0, 2) : v[key] $0 }
  END { flush() }' corpus/known_bugs.txt)
((shown > 0)) || fail "no known bug was shown"
echo "$shown known bugs shown"
