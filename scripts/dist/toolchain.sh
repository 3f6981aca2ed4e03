#!/usr/bin/env bash
# usage: scripts/dist/toolchain.sh ARCH
# Installs into build/portable/ARCH a compiler for glibc 2.28, every library that keyway links, and
# their licences. The exit status is 77 if this machine cannot get them.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
arch=${1:-}
home=$root/build/portable/$arch
sysroot=$home/compiler/$arch-conda-linux-gnu/sysroot
downloads=$home/downloads
licences=$home/licenses

readonly gcc_version=14.3.0 glibc_version=2.28 confluent_kafka_version=2.16.1
# These are the versions that the tests run on. A static archive names no version of glibc's
# symbols, so the linker binds it to glibc 2.28, or fails.
readonly debian_release=bookworm
readonly debian_packages=(libcli11-dev liblz4-dev librdkafka-dev libre2-dev libsnappy-dev libssl-dev
  libprotobuf-dev libprotoc-dev libutf8proc-dev libxxhash-dev libzstd-dev
  nlohmann-json3-dev zlib1g-dev)

case $arch in
  x86_64) conda_arch=64 debian_arch=amd64 ;;
  aarch64) conda_arch=aarch64 debian_arch=arm64 ;;
  *) echo "usage: scripts/dist/toolchain.sh x86_64|aarch64" >&2 && exit 2 ;;
esac

lack() {
  echo "$*" >&2
  exit 77
}

# Prints the address and the suite of each of this machine's sources for that release.
debian_sources() {
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' |
    grep -E " $debian_release(-security|-updates)?$" | sort -u
}

# This apt has lists of its own, so it needs no root and leaves the machine's as they are.
private_apt() {
  apt-get -o Dir::State="$downloads/apt" -o Dir::State::Status=/dev/null \
    -o Dir::Cache="$downloads/apt" -o Dir::Etc::SourceList="$downloads/apt/sources.list" \
    -o Dir::Etc::SourceParts=- -o APT::Architecture="$debian_arch" "$@"
}

conda_install() {
  micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
}

install_compiler() {
  conda_install "$home/compiler" "gxx_impl_linux-$conda_arch=$gcc_version" \
    "sysroot_linux-$conda_arch=$glibc_version" patchelf
  # conda's compiler writes its own folder into the search path of all that it links.
  sed -i 's/%{!static:-rpath [^}]*}//' "$home"/compiler/lib/gcc/*/*/specs
  cp "$home/compiler/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" "$licences/gcc-runtime"
}

install_debian_libraries() {
  mkdir -p apt/lists/partial
  debian_sources | sed "s/.*/deb [arch=$debian_arch target=Packages] & main\ndeb-src & main/" \
    >apt/sources.list
  private_apt update --error-on=any
  # These three hold the licences of their -dev packages.
  private_apt download "${debian_packages[@]}" libre2-9 libprotobuf32 libprotoc32
  local file name libraries=debian/usr/lib/$arch-linux-gnu
  for file in *.deb; do dpkg-deb --extract "$file" debian; done
  for name in "${debian_packages[@]}"; do
    cp "debian/usr/share/doc/$name/copyright" "$licences/${name%-dev}"
  done
  # Only librdkafka's header is Debian's, so that the command runs on any later librdkafka too.
  rm "$libraries"/librdkafka* "$libraries"/pkgconfig/rdkafka*
  mkdir -p "$sysroot"/usr/lib/{cmake,pkgconfig}
  cp -r debian/usr/include/. "debian/usr/include/$arch-linux-gnu/." "$sysroot/usr/include"
  cp "$libraries"/*.a "$sysroot/usr/lib"
  cp "$libraries"/pkgconfig/* "$sysroot/usr/lib/pkgconfig"
  cp -r debian/usr/share/cmake "$sysroot/usr/share"
}

# Confluent's own build has TLS, compression and OIDC linked in, and looks for the system's
# certificate authorities by itself.
install_librdkafka() {
  python3 -m venv venv
  venv/bin/pip download --no-deps --only-binary :all: --python-version 3.11 \
    --platform "manylinux_2_28_$arch" "confluent-kafka==$confluent_kafka_version"
  python3 -m zipfile --extract confluent_kafka-*.whl confluent
  "$home/compiler/bin/patchelf" --set-soname librdkafka.so.1 \
    --output "$sysroot/usr/lib/librdkafka.so.1" confluent/*.libs/librdkafka-*
  ln -s librdkafka.so.1 "$sysroot/usr/lib/librdkafka.so"
  printf '%s\n' "Name: rdkafka" "Description: Confluent's build of librdkafka" \
    "Version: $confluent_kafka_version" "Libs: -lrdkafka" >"$sysroot/usr/lib/pkgconfig/rdkafka.pc"
  cp confluent/*.dist-info/licenses/LICENSE "$licences/confluent-kafka"
  # Neither that file nor Debian's has the notices of all the code inside today's librdkafka.
  conda_install "$downloads/notices" --no-deps librdkafka=2.14.1
  cp notices/share/doc/librdkafka/LICENSES.txt "$licences/librdkafka"
}

# Builds Debian's source package NAME, with Debian's patches and the given CMake definitions.
install_from_source() {
  local name=$1
  private_apt source --download-only "$name"
  dpkg-source --no-check --extract "$name"_*.dsc "$name"
  cmake -S "$name" -B "$name/build" -G Ninja --toolchain "$root/cmake/portable-toolchain.cmake" \
    -DKEYWAY_TOOLCHAIN="$home" -DCMAKE_BUILD_TYPE=MinSizeRel -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_C_FLAGS="-ffunction-sections -fdata-sections -ffile-prefix-map=$downloads/=" "${@:2}"
  cmake --build "$name/build"
  DESTDIR=$sysroot cmake --install "$name/build"
  cp "$name/debian/copyright" "$licences/$name"
}

install_all() {
  cd "$downloads"
  install_compiler
  install_debian_libraries
  install_librdkafka
  # Debian has no static fmt, and its static libcurl needs Kerberos, LDAP and SSH.
  install_from_source fmtlib -DFMT_DOC=OFF -DFMT_TEST=OFF
  install_from_source curl -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON -DCURL_USE_LIBSSH2=OFF \
    -DCURL_USE_LIBPSL=OFF -DUSE_LIBIDN2=OFF -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none \
    -DCURL_DISABLE_OPENSSL_AUTO_LOAD_CONFIG=ON -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF
  # curl lists its libraries by path, and CMake would put those before libcurl in the link.
  sed -i '/^Libs.private:/d; s/^Libs:.*/Libs: -lcurl -lssl -lcrypto -lz/' \
    "$sysroot/usr/lib/pkgconfig/libcurl.pc"
  list_licences
}

list_licences() {
  # The notices refer to these texts, and GCC's is an exception to GPL-3.
  { grep -oh '/usr/share/common-licenses/[A-Za-z0-9.-]*[a-z0-9]' "$licences"/* &&
    echo /usr/share/common-licenses/GPL-3; } | sort -u | xargs cp -t "$licences"
  {
    echo "confluent-kafka $confluent_kafka_version (librdkafka, with its own OpenSSL, curl, zlib and zstd)"
    echo "gcc-runtime $gcc_version"
    basename -a ./*.deb ./*.dsc | sed -E 's/(-dev)?_/ /; s/(_.*|\.dsc)$//; s/%3a/:/' |
      grep -vE '^(librdkafka|libre2-9|libprotobuf32|libprotoc32) '
  } | sort >"$licences/VERSIONS"
}

fingerprint=$(cat "$0" "$root/cmake/portable-toolchain.cmake" | sha256sum)
[[ ! -f $home/stamp || $(<"$home/stamp") != "$fingerprint" ]] || exit 0
[[ $(uname -m) == x86_64 ]] || lack "the compilers for the portable builds run only on x86-64"
command -v micromamba >/dev/null ||
  lack "micromamba, which installs the compiler for glibc $glibc_version, is not on PATH"
debian_sources >/dev/null 2>&1 ||
  lack "apt has no source for Debian $debian_release, whose libraries the portable builds link"

echo "dist.sh: install the compiler and the libraries for $arch" >&2
rm -rf "$home"
mkdir -p "$downloads" "$licences"
# Tested with `wait`, because `install_all || …` would turn errexit off inside it.
install_all >"$home/log" 2>&1 &
if ! wait $!; then
  tail -n 40 "$home/log" >&2
  echo "dist.sh: could not install them; the whole log is $home/log" >&2
  exit 1
fi
rm -rf "$downloads"
echo "$fingerprint" >"$home/stamp"
