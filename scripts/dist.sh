#!/usr/bin/env bash
# Makes the files of a release. The exit status is 77 if this machine cannot get a toolchain.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly all_parts=(x86_64 aarch64 deb jars python npm go)
version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$root/partitioners/java/pom.xml")
# A fixed time makes the archives reproducible.
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-1735689600}
umask 022

usage() {
  cat >&2 <<'END'
usage: scripts/dist.sh DIRECTORY [PART...]
Replaces the release in DIRECTORY with these parts, or with all of them, and their SHA256SUMS:
  x86_64, aarch64  the tarball and the wheel for glibc 2.28, and the licences of what they bundle
  deb              the package for this machine's Debian
  jars             the jar, its sources and the agent
  python           the pure wheel
  npm              the package for Node.js
  go               the Go module
END
  exit 2
}

build() {
  cmake --preset release -B "$1" --log-level=WARNING "${@:2}" >/dev/null
  cmake --build "$1" --target keyway --parallel "$(nproc)" >&2
}

pack_portable() {
  local arch=$1 home=$root/build/portable/$1 name=keyway-$version-linux-$1
  local tree=$home/$name
  scripts/install.sh build python package
  [[ $arch == "$(uname -m)" ]] || scripts/install.sh emulator
  scripts/dist/toolchain.sh "$arch"
  build "$home/build" --toolchain "$root/cmake/portable-toolchain.cmake" -DKEYWAY_TOOLCHAIN="$home"
  rm -rf "$tree"
  cmake --install "$home/build" --component runtime --strip --prefix "$tree" >/dev/null
  tar --create --gzip --file "$stage/$name.tar.gz" --sort=name --mtime="@$SOURCE_DATE_EPOCH" \
    --owner=0 --group=0 --numeric-owner --directory "$home" "$name"
  scripts/python.sh wheel "$stage" "$tree" "manylinux_2_28_$arch" >/dev/null
  (cd "$home/licenses" && tail -n +1 -- *) >"$stage/$name.licenses.txt"
}

pack_deb() {
  scripts/install.sh build java package
  scripts/java.sh build
  build "$root/build"
  cpack --config build/CPackConfig.cmake -B "$stage/cpack" >&2
  mv "$stage"/cpack/*.deb "$stage"
  rm -r "$stage/cpack"
}

pack() {
  case $1 in
    x86_64 | aarch64) pack_portable "$1" ;;
    deb) pack_deb ;;
    jars)
      scripts/install.sh java
      scripts/java.sh pack "$stage"
      ;;
    python) scripts/python.sh wheel "$stage" >/dev/null ;;
    npm) scripts/node.sh pack "$stage" >/dev/null ;;
    go) scripts/go.sh pack "$stage" >/dev/null ;;
  esac
}

[[ ${1:--} != -* ]] || usage
directory=$(realpath -m "$1")
shift
(($# > 0)) || set -- "${all_parts[@]}"
for part; do [[ " ${all_parts[*]} " == *" $part "* ]] || usage; done

cd "$root"
mkdir -p build/portable
exec 8>build/portable/lock
flock 8
# The files move into place only when every part is done, so a failure leaves no half release.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for part; do pack "$part"; done
(cd "$stage" && sha256sum -- keyway* >SHA256SUMS)
mkdir -p "$directory"
if [[ -f $directory/SHA256SUMS ]]; then
  (cd "$directory" && cut -d ' ' -f 3- SHA256SUMS | xargs -d '\n' rm -f --)
fi
mv "$stage"/* "$directory"
ls -d "$directory"/*
