#!/usr/bin/env bash
# Prints, as C, what one fuzz target has compiled in. An empty BACKEND takes every known bug.
# usage: settings.sh OP BACKEND KNOWN_BUGS_FILE
set -euo pipefail

# As numbers, so that no text can be taken for code.
define() {
  echo "const unsigned char lanefuzz_$1[] = {"
  od -An -v -tu1 | sed 's/[0-9]\+/&,/g'
  echo "0};"
}

printf %s "$1" | define op
printf %s "$2" | define backend
define known_bugs <"$3"
