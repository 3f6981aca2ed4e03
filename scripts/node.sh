#!/usr/bin/env bash
# Builds, packs and lints the npm package, keyway-kafka.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
project=$root/partitioners/node
tools=$root/build/tools/node
# The sources are copied below the tools, because that is where Node looks for their packages.
package=$tools/keyway-kafka

PATH=$tools/node_modules/.bin:$PATH

usage() {
  cat >&2 <<'END'
usage: scripts/node.sh COMMAND
  build           compile the package into build/tools/node/keyway-kafka, if it is out of date
  pack DIRECTORY  make DIRECTORY/keyway-kafka-VERSION.tgz, and print its path
  lint            run prettier, tsc and eslint on the package and on the programs that test it

The exit status is 77 if this machine lacks Node.js.
END
  exit 2
}

need_node() {
  if ! { command -v npm && node --eval 'process.exit(+(parseInt(process.versions.node) < 20))'; } \
    >/dev/null 2>&1; then
    echo "Node.js 20 or later, with npm, is not on PATH" >&2
    exit 77
  fi
}

# Runs the function STEP unless it last succeeded with this script and these files and folders.
update() {
  local step=$1 stamp=$tools/$1.stamp fingerprint
  fingerprint=$(find "$root/scripts/node.sh" "${@:2}" -type f -exec sha256sum {} + | sort)
  [[ ! -f $stamp || $(<"$stamp") != "$fingerprint" ]] || return 0
  rm -f "$stamp"
  "$step" >&2
  echo "$fingerprint" >"$stamp"
}

install_tools() {
  cp "$project"/package{,-lock}.json "$tools"
  npm ci --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel error
}

prepare() {
  need_node
  mkdir -p "$tools"
  exec 9>"$tools/lock"
  flock 9
  update install_tools "$project"/package{,-lock}.json
}

compile() (
  version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$root/partitioners/java/pom.xml")
  rm -rf "$package"
  mkdir "$package"
  cd "$package"
  cp -R "$project"/{src,package.json,tsconfig.json,README.md} "$root/LICENSE" .
  npm pkg set "version=$version"
  tsc
)

build() {
  prepare
  update compile "$project"/{src,*.json,README.md} "$root"/{LICENSE,partitioners/java/pom.xml}
}

pack() {
  local directory
  mkdir -p "$1"
  directory=$(cd "$1" && pwd)
  build
  cd "$package"
  local file
  file=$(npm pack --pack-destination "$directory" --loglevel error)
  echo "$directory/$file"
}

lint() {
  local programs=("$root"/tests/{partitioners,gates}/node/programs)
  prepare
  prettier --print-width 100 --log-level warn --check "$project"/{src,bench,*.mjs} "${programs[@]}"
  rm -rf "$tools/lint"
  mkdir "$tools/lint"
  cd "$tools/lint"
  cp -R "$project"/{src,bench,*.json,*.mjs} "${programs[@]}" .
  tsc --project tsconfig.lint.json
  eslint --max-warnings 0 src bench programs
}

case "$#:${1:-}" in
  1:build) build ;;
  2:pack) pack "$2" ;;
  1:lint) lint ;;
  *) usage ;;
esac
