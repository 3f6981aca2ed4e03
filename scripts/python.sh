#!/usr/bin/env bash
# Builds and lints the Python package, keyway_kafka.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
project=$root/partitioners/python
venv=$root/build/tools/venv

usage() {
  cat >&2 <<'END'
usage: scripts/python.sh COMMAND
  wheel DIRECTORY                    put the pure wheel in DIRECTORY, and print its path
  wheel DIRECTORY TREE PLATFORM_TAG  the same for a wheel that also holds the installed TREE, which
                                     has bin/keyway and lib/keyway/*.so. A tag is, for example,
                                     manylinux_2_28_x86_64.
  client NAME==VERSION               install another version of a client for the tests, and print
                                     its folder
  example                            generate examples/python-gate/growth_gate.py from the package
  lint                               run ruff and mypy on the package
END
  exit 2
}

fail() {
  echo "scripts/python.sh: $1" >&2
  exit 2
}

build_pure_wheel() {
  local version source=$stage/source
  version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$root/partitioners/java/pom.xml")
  mkdir "$source"
  cp -R "$project/keyway_kafka" "$root/LICENSE" "$source"
  sed "s/^version = .*/version = \"$version\"\nlicense-files = [\"LICENSE\"]/" \
    "$project/pyproject.toml" >"$source/pyproject.toml"
  (cd "$source" && "$venv/bin/python" -c 'from flit_core import buildapi; buildapi.build_wheel("..")')
}

check_native_arguments() {
  local tree=$1 tag=$2
  [[ -x $tree/bin/keyway && -f $tree/lib/keyway/elastic.so ]] ||
    fail "$tree lacks bin/keyway or lib/keyway/elastic.so: give the root of an installed tree"
  [[ $tag =~ ^[a-z0-9_]+(\.[a-z0-9_]+)*$ && $tag != any ]] ||
    fail "'$tag' is not a platform's tag: give one such as manylinux_2_28_x86_64"
}

add_native_tree() {
  local tree=$1 tags contents native folder
  IFS=. read -ra tags <<<"$2"
  "$venv/bin/python" -m wheel unpack --dest "$stage/unpacked" "$stage"/*.whl >/dev/null
  rm "$stage"/*.whl
  contents=$(echo "$stage"/unpacked/*)
  native=$contents/keyway_kafka/native
  # A wheel cannot hold symbolic links.
  cp -RL "$tree/." "$native"
  # pip installs these under the environment's own share/, where man, the shells and pipx look.
  local share=$contents/${contents##*/}.data/data/share
  for folder in man bash-completion zsh fish; do
    [[ -d $native/share/$folder ]] || continue
    mkdir -p "$share"
    mv "$native/share/$folder" "$share"
  done
  local metadata=$contents/${contents##*/}.dist-info/WHEEL
  sed -i '/^Tag:/d; /^$/d; s/^Root-Is-Purelib:.*/Root-Is-Purelib: false/' "$metadata"
  printf 'Tag: py3-none-%s\n' "${tags[@]}" >>"$metadata"
  chmod -R u=rwX,go=rX "$contents"
  "$venv/bin/python" -m wheel pack --dest-dir "$stage" "$contents" >/dev/null
}

build_wheel() {
  local directory=$1 wheel
  shift
  (($# == 0)) || check_native_arguments "$@"
  "$root/scripts/install.sh" python
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  # A fixed time makes the wheel reproducible.
  export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-1735689600}
  build_pure_wheel
  (($# == 0)) || add_native_tree "$@"
  wheel=$(basename "$stage"/*.whl)
  install -D -m 644 "$stage/$wheel" "$directory/$wheel"
  realpath "$directory/$wheel"
}

install_client() {
  local folder=$root/build/tools/python-clients/${1/==/-}
  if [[ ! -d $folder ]]; then
    "$root/scripts/install.sh" python
    mkdir -p "${folder%/*}"
    # The folder appears only when it is complete, even if two tests ask for it at once.
    stage=$(mktemp -d "$folder.XXXXXX")
    trap 'rm -rf "$stage"' EXIT
    "$venv/bin/pip" install --quiet --disable-pip-version-check --target "$stage" "$1" >&2
    mv -T "$stage" "$folder" || [[ -d $folder ]]
  fi
  echo "$folder"
}

write_example() {
  local source
  "$root/scripts/install.sh" python
  source=$("$venv/bin/python" "$project/example/generate.py")
  printf '%s\n' "$source" >"$root/examples/python-gate/growth_gate.py"
}

lint() {
  "$root/scripts/install.sh" python
  cd "$root"
  "$venv/bin/ruff" format --check --quiet "$project"
  "$venv/bin/ruff" check --quiet "$project"
  "$venv/bin/mypy" "$project/keyway_kafka" "$project/example"
}

case ${1:-}/$# in
  wheel/2 | wheel/4) build_wheel "${@:2}" ;;
  client/2) install_client "$2" ;;
  example/1) write_example ;;
  lint/1) lint ;;
  *) usage ;;
esac
