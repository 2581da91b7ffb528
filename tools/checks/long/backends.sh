#!/usr/bin/env bash
# All that checks/backends.sh can do.
exec "$(dirname "$0")/../backends.sh" --all
