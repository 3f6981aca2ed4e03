#!/usr/bin/env bash
# Builds @confluentinc/kafka-javascript in DIRECTORY, which takes over a minute of CPU.
# Its own install downloads from outside the npm registry. This build downloads nothing more, and
# likewise links the bundled librdkafka statically, but leaves out TLS and the other extras.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cd "${1:?usage: build.sh DIRECTORY}"
prefix=$PWD/librdkafka

cp "$here"/package{,-lock}.json .
npm ci --ignore-scripts --no-audit --no-fund
(
  cd node_modules/@confluentinc/kafka-javascript/deps/librdkafka
  ./configure --prefix="$prefix" --disable-{ssl,curl,gssapi,zstd,lz4-ext,zlib,optimization,debug-symbols}
  make libs install-subdirs
)
rm "$prefix"/lib/*.so*

# The headers are named in CXX so that they come before those of the system's librdkafka.
BUILD_LIBRDKAFKA=0 CXX="c++ -I$prefix/include/librdkafka" CXXFLAGS="-O0 -w" LDFLAGS="-L$prefix/lib" \
  npm_config_nodedir=$(dirname "$(dirname "$(node --print process.execPath)")") \
  npm_config_build_from_source=true npm rebuild @confluentinc/kafka-javascript
