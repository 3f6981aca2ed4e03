#!/usr/bin/env bash
# usage: scripts/fuzz.sh [SECONDS] [inputs|records|config]
# Fuzzes the readers of key files, of batches, Avro and Protobuf, or of config files. It runs on one
# core, for 600 seconds unless told. Needs clang-19 and libclang-rt-19-dev. The corpus, and any input
# that fails, stay in build/fuzz.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
target=${2:-inputs}
out=build/fuzz/$target
mkdir -p "$out/corpus"

if ! command -v clang++-19 >/dev/null; then
  echo "clang++-19 is missing: install clang-19 and libclang-rt-19-dev" >&2
  exit 1
fi

printf '#include "%s"\n' producer/{base,keys}/*.cpp partitioners/options/{iso_time,nearest,option_text}.cpp \
  "tests/fuzz/${target}_fuzz.cpp" >"$out/unity.cpp"
[[ $(uname -m) != x86_64 ]] || echo '#include "partitioners/hashing/x86/processor.cpp"' >>"$out/unity.cpp"
if [[ $target == records ]]; then
  printf '#include "%s"\n' producer/{decode,protobuf}/*.cpp \
    producer/kafka/direct/{batch_reader,crc32c,inflater}.cpp >>"$out/unity.cpp"
elif [[ $target == config ]]; then
  printf '#include "%s"\n' producer/kafka/client/{client_config,config_*,java_{escapes,login},key_store,properties_text}.cpp \
    >>"$out/unity.cpp"
fi
clang++-19 -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I. -Iproducer -Ipartitioners -Ipartitioners/include -Iproducer/kafka/reader/include "$out/unity.cpp" \
  -lcrypto -lfmt -lutf8proc -lz -lzstd -llz4 -lsnappy -lprotobuf -lrdkafka -o "$out/fuzz"

# The first five bytes of a key file choose the flags, and spaces choose none.
seed() { { [[ $target != inputs ]] || printf '     ' && cat; } >"$out/corpus/seed-$1"; }
printf 'a\n\nNULL\nb,c\n' | seed list
printf 'Title\nkey,n,value\n"a""b",2,x\n,1.0,\n"",3,"y\nz"\n' | seed csv
printf 'sep=;\nid; name\n1; "a\\"b"\n2; c\n' | seed dialect
printf '{"key":"\\ud83d\\ude00","value":"{\\"a\\":[1]}"}\n{"key":null,"n":1e3}\n' | seed json-lines
printf '[\n{\n "key": {"a": [1, true]}\n},\n{}\n]\n' | seed json-array
printf '3 a\nb\n-1 \n0 NULL\n' | seed length-key
printf 'a\t{}\n\t{}\n' | seed key-value
printf 'CreateTime:1\tOffset:2\tNO_HEADERS\tnull\tv\n' | seed console
printf '      2 a\n      1 \n' | seed uniq-c
printf '\xff\xfea\0\r\0=\xd8\0\xde' | seed utf-16
printf 'a\nb\n' | gzip | seed gzip
printf '\x28\xb5\x2f\xfd\x20\x02\x11\0\0a\n' | seed zstd
printf 'Partition:1 | a | v\nPartition:2 | {"a":1} | v\n' | seed console-bar
printf '| offset: 0 keySize: 1 valueSize: 1 headerKeys: [] key: a payload: v\n' | seed dump-log
printf '{"key":{"0":"a","1":"b"},"n":{"0":1,"1":2}}' | seed columns
printf 'orders:1:a:{"n":1}\norders:1:a:{"n":2}\n' | seed joined
printf 'Sun Dec 20 2026 3:04:05.5 PM GMT+0530' | seed time
printf 'syntax="proto3"; message M { message N { int32 a = 1; } N n = 1; map<bool, M> m = 3; }' | seed proto
printf '\0\0\0\0\1\0\x0a\x06\x0a\x01k\x12\x01\x10\x42\x05\x0a\x03a/R' | seed message
printf '\3\5aaaaaaaaaaaaaaaa\x78\x9c\x63\0\0\0\1\0\1' | seed glue
# shellcheck disable=SC2016 # The reference is for a config provider.
printf '%s\n' 'sasl.jaas.config=M required username="u" password="${e:HOME}" extension_a="b";' \
  'config.providers e' 'config.providers.e.class=a.EnvVarConfigProvider' \
  'ssl.ca.pem=-----BEGIN A----- b\n -----END A-----' | seed properties
printf '\xfe\xed\xfe\xed\0\0\0\2\0\0\0\1\0\0\0\1\0\0aaaaaaaa\0\0\0\x33\x30\x31\x30\3\6\1\1\4\x2a%042d\0\0\0\0' 0 | seed jks

"$out/fuzz" -max_total_time="${1:-600}" -max_len=2048 -len_control=10 -timeout=20 \
  -print_final_stats=1 -artifact_prefix="$out/" "$out/corpus"
