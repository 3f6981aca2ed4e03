#!/usr/bin/env bash
# Installs what is missing for each GROUP: Debian packages, and tools under build/tools.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/build/tools
packages=()

want_package() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      packages+=("$package")
  done
}

# For tools that people often have from elsewhere.
want_program() { command -v "$1" >/dev/null || want_package "${2:-$1}"; }

run_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@" >/dev/null
}

install_packages() {
  ((${#packages[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so going on as if these were installed: ${packages[*]}" >&2
    return 0
  fi
  echo "Installing ${packages[*]}" >&2
  run_apt update
  run_apt install -y --no-install-recommends "${packages[@]}"
}

install_venv() {
  local requirements=$root/$1/requirements.txt venv=$tools/$2
  cmp -s "$requirements" "$venv/requirements.txt" && return
  echo "Installing the Python packages in $1/requirements.txt" >&2
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}

# Installing Debian's package would also start a Prometheus server, so only promtool is unpacked.
install_promtool() (
  [[ ! -x $tools/promtool/usr/bin/promtool ]] || return 0
  mkdir -p "$tools/promtool"
  cd "$tools/promtool"
  run_apt update
  apt-get -qq -o APT::Sandbox::User="$(id -un)" download prometheus
  dpkg-deb --fsys-tarfile prometheus_*.deb | tar --extract ./usr/bin/promtool
  rm prometheus_*.deb
)

for group; do
  case $group in
    build)
      for program in g++ cmake pkg-config; do want_program "$program"; done
      want_program ninja ninja-build
      want_package librdkafka-dev libxxhash-dev libcli11-dev libfmt-dev nlohmann-json3-dev libutf8proc-dev
      want_package zlib1g-dev libzstd-dev liblz4-dev libsnappy-dev libre2-dev libssl-dev
      want_package libprotobuf-dev libprotoc-dev
      pkg-config --exists libcurl 2>/dev/null || want_package libcurl4-openssl-dev
      ;;
    test)
      want_package libgtest-dev libgmock-dev libbenchmark-dev
      want_program protoc protobuf-compiler
      ;;
    python) python3 -c 'import ensurepip' 2>/dev/null || want_package python3-venv ;;
    browser) want_program chromium ;;
    emulator) want_program qemu-x86_64 qemu-user ;;
    java)
      want_program javac default-jdk-headless
      want_program mvn maven
      ;;
    clients)
      for program in kcat make; do want_program "$program"; done
      ;;
    shells)
      for program in zsh fish; do want_program "$program"; done
      want_program groff groff-base
      ;;
    lint)
      want_program git
      want_package clang-format-19 clang-tidy-19 shellcheck
      ;;
    package)
      want_program git
      want_package dpkg-dev file
      ;;
    sandbox)
      want_program bwrap bubblewrap
      want_program pipx
      ;;
    bench) want_program kcat && want_program valgrind ;;
    metrics) ;;
    *)
      echo "usage: scripts/install.sh build|test|python|browser|emulator|java|clients|shells|lint|package|sandbox|metrics|bench..." >&2
      exit 2
      ;;
  esac
done
install_packages
for group; do
  case $group in
    python) install_venv tests venv ;;
    bench) install_venv bench peers ;;
    metrics) install_promtool ;;
  esac
done
