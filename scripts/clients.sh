#!/usr/bin/env bash
# Builds and lints the drivers of real Kafka clients in tests/clients.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources=$root/tests/clients
tools=$root/build/tools/clients
conda=$root/build/tools/conda
readonly newest_librdkafka=2.14.1

export NODE_PATH=$tools/node/node_modules

usage() {
  cat >&2 <<'EOF'
usage: scripts/clients.sh COMMAND
  build         build the drivers into build/tools/clients, and install conda-forge's librdkafka
                into build/tools/conda; only what is out of date
  lint          check the Go and JavaScript drivers
  go ARGUMENT…  run go in tests/clients/go, where `-tags dynamic` finds conda-forge's librdkafka
EOF
  exit 2
}

fail() {
  echo "clients.sh: $*" >&2
  exit 1
}

need() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH; $2"
}

# Runs the function STEP unless it last succeeded with this script and these input files.
# Its output is shown only if it fails.
update() {
  local step=$1 state=$tools/steps/$1 fingerprint
  shift
  fingerprint=$(sha256sum "$root/scripts/clients.sh" "$@")
  [[ ! -f $state.stamp || $(<"$state.stamp") != "$fingerprint" ]] || return 0
  echo "clients.sh: ${step//_/ }" >&2
  rm -f "$state.stamp"
  # Tested with `wait`, because `step || …` would turn errexit off inside the step.
  "$step" >"$state.log" 2>&1 &
  if ! wait $!; then
    tail -n 40 "$state.log" >&2
    fail "could not ${step//_/ }; the whole log is $state.log"
  fi
  echo "$fingerprint" >"$state.stamp"
}

install_librdkafka() {
  ! compgen -G "$conda/conda-meta/librdkafka-$newest_librdkafka-*.json" >/dev/null || return 0
  need micromamba "it installs librdkafka $newest_librdkafka from conda-forge"
  echo "clients.sh: install librdkafka $newest_librdkafka" >&2
  rm -rf "$conda"
  micromamba create --quiet --yes --prefix "$conda" --override-channels --channel conda-forge \
    "librdkafka==$newest_librdkafka" >&2
}

# Compiles the C and C++ drivers into DIRECTORY, with the flags that find one librdkafka.
compile_against() {
  local directory=$1 flags=(-O1 -Wall -Wextra -Werror "${@:2}")
  mkdir -p "$directory"
  cc -o "$directory/place" "$sources/c/place.c" "${flags[@]}" -lrdkafka
  cc -o "$directory/produce-c" "$sources/c/produce.c" "${flags[@]}" -lrdkafka
  c++ -o "$directory/produce-cpp" "$sources/cpp/produce.cpp" "${flags[@]}" -lrdkafka++
}

build_c_drivers() {
  compile_against "$tools/system"
  compile_against "$tools/conda" -isystem "$conda/include" -L "$conda/lib" -Wl,-rpath,"$conda/lib"
}

# Every call has the same flags, so that all share Go's build cache. They favour a quick build.
run_go() {
  GOFLAGS="$(go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false' '-ldflags=-s -w'" GOGC=400 \
    PKG_CONFIG_PATH=$conda/lib/pkgconfig CGO_CFLAGS=-O0 CGO_LDFLAGS=-Wl,-rpath,$conda/lib \
    go -C "$sources/go" "$@"
}

build_go_placer() {
  run_go build -o "$tools/go/place" ./place
}

build_go_producers() {
  run_go build -o "$tools/go/produce-static" ./produce
  run_go build -o "$tools/go/produce-dynamic" -tags dynamic ./produce
}

# By default node-rdkafka compiles a librdkafka of its own, which takes minutes, and downloads
# Node's headers. Either way the addon links librdkafka dynamically.
build_node_modules() {
  local node_prefix
  node_prefix=$(dirname "$(dirname "$(node --print process.execPath)")")
  [[ -f $node_prefix/include/node/node.h ]] || fail "Node's headers are not in $node_prefix/include"
  mkdir -p "$tools/node"
  cp "$sources"/node/package{,-lock}.json "$tools/node"
  npm ci --prefix "$tools/node" --ignore-scripts --no-audit --no-fund
  BUILD_LIBRDKAFKA=0 JOBS=2 npm_config_nodedir=$node_prefix \
    CXXFLAGS="-O0 -w -I$conda/include/librdkafka" LDFLAGS="-L$conda/lib -Wl,-rpath,$conda/lib" \
    npm rebuild --prefix "$tools/node" node-rdkafka
  node --eval 'require("node-rdkafka")'
}

need_toolchains() {
  need go "install Go $(sed -n 's/^go //p' "$sources/go/go.mod") or later"
  need npm "install Node.js 20 or later"
}

build() {
  need pkg-config "install it with: apt-get install pkg-config"
  pkg-config --exists rdkafka || fail "librdkafka is missing; apt-get install librdkafka-dev"
  need_toolchains
  mkdir -p "$tools/steps"
  exec 9>"$tools/lock"
  flock 9
  # The slowest step needs no librdkafka, so it runs beside the others' downloads.
  update build_go_placer "$sources"/go/{go.*,{keys,place}/*.go} &
  local placer=$!
  trap wait EXIT
  install_librdkafka
  update build_c_drivers "$sources"/{c,cpp}/*
  update build_node_modules "$sources"/node/package{,-lock}.json
  wait "$placer"
  update build_go_producers "$sources"/go/{go.*,{keys,produce}/*.go}
}

lint() {
  need_toolchains
  cd "$sources/go"
  local unformatted
  unformatted=$(gofmt -l .)
  [[ -z $unformatted ]] || fail "run gofmt -w in $PWD on: $unformatted"
  run_go vet ./...
  local script
  for script in "$sources"/node/*.js; do
    node --check "$script"
  done
}

case "$#:${1:-}" in
  1:build | 1:lint) "$1" ;;
  *:go) run_go "${@:2}" ;;
  *) usage ;;
esac
