#!/usr/bin/env bash
# Checks all code, tests too. The compilers' own warnings are errors in the test builds.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
venv=build/tools/venv

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' ':!tests/compatibility/release' |
  xargs -0 clang-format-19 --dry-run -Werror
git ls-files -z '*.sh' dev .ci/run | xargs -0 shellcheck
"$venv/bin/ruff" format --check --quiet
"$venv/bin/ruff" check --quiet
"$venv/bin/mypy" bench examples/python-gate
scripts/clients.sh lint
scripts/go.sh lint
scripts/node.sh lint
scripts/python.sh lint
scripts/java.sh bench

# Each folder is one translation unit here, as in the build: most of clang-tidy's time goes to the
# standard headers.
cmake --preset full -B build/lint --log-level=WARNING >/dev/null
python3 -c 'import json, sys; print(*(unit["file"] for unit in json.load(sys.stdin)), sep="\n")' \
  <build/lint/compile_commands.json | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build/lint --config-file=.clang-tidy --quiet \
    2> >(grep -v 'warnings\? generated' >&2)
echo "lint: clean"
