#!/usr/bin/env bash
# Builds and tests the Java partitioners. Needs a JDK, 11 or later, and Maven.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
project=$root/partitioners/java
output=$root/build/java
jar=$output/keyway-partitioners.jar

usage() {
  cat >&2 <<'END'
usage: scripts/java.sh COMMAND
  build     make build/java/keyway-partitioners.jar, unless it is up to date
  pack DIRECTORY
            put the jar and a jar of its sources in DIRECTORY
  test      run the JUnit tests, and make the jar if they pass
  programs  make the jar, and the programs of tests/support with the Kafka clients they run on
  bench     make the jar, and the JMH benchmarks of bench/java
END
  exit 2
}

maven() {
  # Maven's runs are too short to repay the optimising compiler.
  MAVEN_OPTS="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --no-transfer-progress --file "$project/pom.xml" "$@"
}

# By name and content, so that a deleted source counts as a change and a fresh checkout does not.
fingerprint() {
  (cd "$project" && find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
}

is_current() {
  local product=$1 inputs=$2
  [[ -e $product && -f $product.stamp && $(<"$product.stamp") == "$inputs" ]]
}

# Runs the given Maven goals, which must compile the classes, and packs those.
pack_after() {
  local inputs
  inputs=$(fingerprint pom.xml src/main)
  rm -f "$output"/maven/keyway-partitioners-*.jar
  maven "$@" jar:jar
  # Renamed into place, because a running JVM may have the old jar open.
  mv "$output"/maven/keyway-partitioners-*.jar "$jar"
  echo "$inputs" >"$jar.stamp"
}

build_jar() {
  is_current "$jar" "$(fingerprint pom.xml src/main)" || pack_after --quiet compiler:compile >&2
}

pack_with_sources() {
  build_jar
  maven --quiet source:jar-no-fork >&2
  install -D -m 644 -t "$1" "$jar"
  mv "$output"/maven/keyway-partitioners-*-sources.jar "$1/keyway-partitioners-sources.jar"
}

fetch_clients() {
  local clients=$output/clients inputs
  inputs=$(fingerprint pom.xml)
  if is_current "$clients" "$inputs"; then return; fi
  rm -rf "$clients"
  maven --quiet dependency:copy@clients >&2
  echo "$inputs" >"$clients.stamp"
}

build_programs() {
  local programs=$output/programs inputs
  inputs=$(fingerprint pom.xml src/main ../../tests/support/programs)
  if is_current "$programs" "$inputs"; then return; fi
  rm -rf "$programs"
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -Xlint:all,-classfile -Werror -encoding UTF-8 \
    -cp "$output/clients/4/*:$output/clients/common/*:$output/clients/avro/*:$output/clients/streams/*:$jar" \
    -d "$programs" "$root"/tests/support/programs/*.java
  echo "$inputs" >"$programs.stamp"
}

build_benchmarks() {
  rm -rf "$output/bench"
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -Xlint:all,-classfile,-processing -Werror \
    -cp "$output/clients/4/*:$output/clients/common/*:$output/clients/jmh/*:$jar" \
    -d "$output/bench" "$root"/bench/java/*.java
}

[[ $#/${1:-} == 2/pack || ($# == 1 && $1 != pack) ]] || usage
mkdir -p "$output"
exec 9>"$output/lock"
flock 9
case $1 in
  build) build_jar ;;
  pack) pack_with_sources "$2" ;;
  test) pack_after compiler:compile compiler:testCompile surefire:test ;;
  programs)
    build_jar
    fetch_clients
    build_programs
    ;;
  bench)
    build_jar
    fetch_clients
    build_benchmarks
    ;;
  *) usage ;;
esac
