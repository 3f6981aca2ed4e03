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
  build PART    build one part into build/tools/clients, if it is out of date. The exit status is 77
                if this machine lacks its toolchain. The parts are:
                  librdkafka  conda-forge's newest librdkafka, in build/tools/conda
                  c-system    the C and C++ drivers on Debian's librdkafka
                  c-conda     the same drivers on the newest librdkafka
                  kafkajs     the Node packages
                  node        node-rdkafka's addon
                  go-place    the partitioners of sarama, kafka-go and franz-go
                  go-static   a confluent-kafka-go producer with its bundled librdkafka
                  go          the same producer on the newest librdkafka
  lint          check the Go and JavaScript drivers
  go ARGUMENT…  run go in tests/clients/go, where `-tags dynamic` finds conda-forge's librdkafka
EOF
  exit 2
}

fail() {
  echo "clients.sh: $*" >&2
  exit 1
}

lack() {
  echo "$*" >&2
  exit 77
}

need_go() {
  local version
  version=$(sed -n 's/^go //p' "$sources/go/go.mod")
  # From 1.21, Go fetches the toolchain that go.mod names.
  go -C "$sources/go" list -m >/dev/null 2>&1 || lack "Go $version or later is not on PATH"
}

need_node() {
  { command -v npm && node --eval 'process.exit(+(parseInt(process.versions.node) < 20))'; } \
    >/dev/null 2>&1 || lack "Node.js 20 or later, with npm, is not on PATH"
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
  command -v micromamba >/dev/null ||
    lack "micromamba, which installs librdkafka $newest_librdkafka from conda-forge, is not on PATH"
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

build_system_drivers() {
  compile_against "$tools/system"
}

build_conda_drivers() {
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

build_static_go_producer() {
  run_go build -o "$tools/go/produce-static" ./produce
}

build_dynamic_go_producer() {
  run_go build -o "$tools/go/produce-dynamic" -tags dynamic ./produce
}

install_node_packages() {
  mkdir -p "$tools/node"
  cp "$sources"/node/package{,-lock}.json "$tools/node"
  npm ci --prefix "$tools/node" --ignore-scripts --no-audit --no-fund
}

# By default node-rdkafka compiles a librdkafka of its own, which takes minutes, and downloads
# Node's headers. Either way the addon links librdkafka dynamically.
build_node_rdkafka() {
  local node_prefix
  node_prefix=$(dirname "$(dirname "$(node --print process.execPath)")")
  [[ -f $node_prefix/include/node/node.h ]] || fail "Node's headers are not in $node_prefix/include"
  BUILD_LIBRDKAFKA=0 JOBS=2 npm_config_nodedir=$node_prefix \
    CXXFLAGS="-O0 -w -I$conda/include/librdkafka" LDFLAGS="-L$conda/lib -Wl,-rpath,$conda/lib" \
    npm rebuild --prefix "$tools/node" node-rdkafka
  node --eval 'require("node-rdkafka")'
}

build() {
  local node_inputs=("$sources"/node/package{,-lock}.json)
  local go_inputs=("$sources"/go/{go.*,*/*.go})
  case $1 in
    librdkafka) install_librdkafka ;;
    c-system) update build_system_drivers "$sources"/{c,cpp}/* ;;
    c-conda)
      install_librdkafka
      update build_conda_drivers "$sources"/{c,cpp}/*
      ;;
    kafkajs)
      need_node
      update install_node_packages "${node_inputs[@]}"
      ;;
    node)
      build kafkajs
      install_librdkafka
      update build_node_rdkafka "${node_inputs[@]}"
      ;;
    go-place)
      need_go
      update build_go_placer "${go_inputs[@]}"
      ;;
    go-static)
      need_go
      update build_static_go_producer "${go_inputs[@]}"
      ;;
    go)
      need_go
      install_librdkafka
      update build_dynamic_go_producer "${go_inputs[@]}"
      ;;
    *) usage ;;
  esac
}

lint() {
  need_go
  need_node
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
  2:build)
    mkdir -p "$tools/steps"
    exec 9>"$tools/lock"
    flock 9
    build "$2"
    ;;
  1:lint) lint ;;
  *:go) run_go "${@:2}" ;;
  *) usage ;;
esac
