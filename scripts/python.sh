#!/usr/bin/env bash
# Builds and lints the Python package, keyway_kafka.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
project=$root/partitioners/python
output=$root/build/python
packages=$root/build/packages
venv=$root/build/tools/venv

usage() {
  cat >&2 <<'END'
usage: scripts/python.sh COMMAND
  build  make build/packages/keyway_kafka-VERSION-py3-none-any.whl, and print its path
  lint   run ruff and mypy on the package
END
  exit 2
}

need_modules() {
  "$venv/bin/python" -c "import $1" 2>/dev/null || "$root/scripts/install.sh" python
}

build_wheel() {
  local version wheel stage=$output/source
  version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$root/partitioners/java/pom.xml")
  need_modules flit_core
  rm -rf "$stage"
  mkdir -p "$stage" "$packages"
  cp -R "$project/keyway_kafka" "$root/LICENSE" "$stage"
  sed "s/^version = .*/version = \"$version\"\nlicense-files = [\"LICENSE\"]/" \
    "$project/pyproject.toml" >"$stage/pyproject.toml"
  # A fixed time makes the wheel reproducible.
  wheel=$(cd "$stage" && SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-1735689600} \
    "$venv/bin/python" -c 'from flit_core import buildapi; print(buildapi.build_wheel("."))')
  chmod 644 "$stage/$wheel"
  mv "$stage/$wheel" "$packages"
  echo "$packages/$wheel"
}

lint() {
  need_modules 'mypy, ruff, aiokafka, kafka'
  cd "$root"
  "$venv/bin/ruff" format --check --quiet "$project"
  "$venv/bin/ruff" check --quiet "$project"
  "$venv/bin/mypy" "$project/keyway_kafka"
}

(($# == 1)) || usage
mkdir -p "$output"
exec 9>"$output/lock"
flock 9
case $1 in
  build) build_wheel ;;
  lint) lint ;;
  *) usage ;;
esac
