#!/usr/bin/env bash
# The manual's generated page is current, its links lead somewhere, and each command of a `console`
# block prints the lines that are shown under it. In those lines, `...` stands for any text.
# shellcheck disable=SC2016
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites models test
sort_libraries

build //tools/manual:tables
bazel-bin/tools/manual/tables | diff docs/fields.md - ||
  fail "run: bazel run //tools/manual:tables >docs/fields.md"

anchors() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

commands=0
pages=(README.md docs/*.md)
(($# == 0)) || pages=("$@")
for page in "${pages[@]}"; do
  while IFS='#' read -r file anchor; do
    file=$(dirname "$page")/${file:-$(basename "$page")}
    [[ -e $file ]] || fail "$page links to $file"
    [[ -z $anchor ]] || grep -qxF -- "$anchor" <(anchors "$file") || fail "$page links to $file#$anchor"
  done < <(sed '/^```/,/^```/d' "$page" | grep -oP '\]\(\K(?!https?:)[^) ]+')

  # A page's commands share a folder that looks like the checkout.
  folder=$scratch/$(basename "$page" .md)
  mkdir "$folder"
  ln -s "$root"/{corpus,docs,kernels,tools} "$folder"
  while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
      echo "$page: $line"
      backend=$(grep -oP -- '--backend \K(ggml|\w+(?= --suite forky))' <<<"$line") || true
      if [[ -n $backend && " ${moved[*]}" == *" $backend/forky/"* ]]; then break; fi
      status=0 commands=$((commands + 1))
      (cd "$folder" && bash -c "${line#$ }" </dev/null) >"$log" 2>&1 || status=$?
      ((status <= 1)) || { cat "$log" && fail "exit $status"; }
    else
      expect_log "^$(sed -E -e 's/[][\\.*^$+?(){}|]/\\&/g' -e 's/(\\\.){3}/.*/g' <<<"$line")$"
    fi
  done < <(sed -n '/^```console$/,/^```$/{/^```/!p}' "$page" | grep .)
done
((commands > 0)) || fail "no command ran"
