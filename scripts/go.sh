#!/usr/bin/env bash
# Builds, lints and packs the Go module, and the Go programs that test it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
module=$root/partitioners/go
tests=$root/tests/partitioners/go
output=$root/build/go

usage() {
  cat >&2 <<'EOF'
usage: scripts/go.sh COMMAND
  lint            run gofmt and go vet on the module and its tests
  pack DIRECTORY  make DIRECTORY/keyway-go-VERSION.tar.gz, and print its path
  bench           make build/go/bench and build/go/gatebench, optimised
  go ARGUMENT…    run go in the current directory, with the flags of the tests' quick builds
The exit status is 77 if this machine lacks Go.
EOF
  exit 2
}

need_go() {
  # From 1.21, Go fetches the toolchain that go.mod names.
  if ! go -C "$tests" list -m >/dev/null 2>&1; then
    echo "Go $(sed -n 's/^go //p' "$tests/go.mod") or later is not on PATH" >&2
    exit 77
  fi
}

# It takes the flags of clients.sh, so that the Kafka clients are compiled once for both.
run_go() {
  local names=(GOFLAGS CGO_CFLAGS CGO_LDFLAGS) values
  values=$("$root/scripts/clients.sh" go env "${names[@]}")
  mapfile -t values <<<"$values"
  GOFLAGS=${values[0]} CGO_CFLAGS=${values[1]} CGO_LDFLAGS=${values[2]} GOGC=400 go "$@"
}

lint() {
  local unformatted
  unformatted=$(gofmt -l "$module" "$tests")
  if [[ -n $unformatted ]]; then
    echo "go.sh: run gofmt -w on: $unformatted" >&2
    exit 1
  fi
  run_go -C "$tests" vet ./... keyway.invalid/keyway/...
}

pack() {
  local version archive
  version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$root/partitioners/java/pom.xml")
  mkdir -p "$1"
  archive=$(cd "$1" && pwd)/keyway-go-$version.tar.gz
  # A fixed order, owner and time make the archive reproducible.
  tar --create --gzip --file "$archive" --sort=name --owner=0 --group=0 --numeric-owner \
    --mode=u=rwX,go=rX --mtime="@${SOURCE_DATE_EPOCH:-1735689600}" --transform 's|^\.|keyway-go|' \
    --directory "$module" . --directory "$root" ./LICENSE
  echo "$archive"
}

case "$#:${1:-}" in
  1:lint)
    need_go
    lint
    ;;
  2:pack) pack "$2" ;;
  1:bench)
    need_go
    go -C "$tests" build -o "$output/" ./bench ./gatebench
    ;;
  *:go)
    need_go
    run_go "${@:2}"
    ;;
  *) usage ;;
esac
