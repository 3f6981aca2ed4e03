#!/usr/bin/env bash
# Builds and tests the Java partitioners and gates. Needs a JDK, 11 or later, and Maven.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
project=$root/partitioners/java
output=$root/build/java
jar=$output/keyway-partitioners.jar
agent=$output/keyway-agent.jar

usage() {
  cat >&2 <<'END'
usage: scripts/java.sh COMMAND
  build     make keyway-partitioners.jar and keyway-agent.jar in build/java, unless they are
            up to date
  pack DIRECTORY
            put both jars, and the sources of the first, in DIRECTORY
  test      run the JUnit tests, and make the first jar if they pass
  programs  make the jars, and the programs of tests/support with the Kafka clients they run on
  spring VERSION
            make those, and the tests' Spring Boot application in build/java/spring/VERSION
  client VERSION
            put that version of kafka-clients in build/java/clients/VERSION
  bench     make the jars, and the benchmarks of bench/java
END
  exit 2
}

maven_in() {
  # Maven's runs are too short to repay the optimising compiler.
  MAVEN_OPTS="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --no-transfer-progress --file "$1/pom.xml" "${@:2}"
}

maven() { maven_in "$project" "$@"; }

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
  is_current "$jar" "$(fingerprint pom.xml src/main)" || pack_after --quiet resources:resources compiler:compile >&2
}

build_agent() {
  local inputs version work=$output/agent
  inputs=$(fingerprint pom.xml src/main agent)
  if is_current "$agent" "$inputs"; then return; fi
  version=$(sed -n '/<version>/{s|.*<version>\(.*\)</version>.*|\1|p;q}' "$project/pom.xml")
  local goals=("$project/agent" --quiet "-Drevision=$version")
  rm -rf "$work"
  maven_in "${goals[@]}" compiler:compile dependency:copy >&2
  mkdir -p "$work"/classes/{gate,META-INF}
  (cd "$work/classes/gate" && jar --extract --file "$jar" io/keyway && rm -r io/keyway/spring)
  (cd "$work/asm" && jar --extract --file asm-*-sources.jar org/objectweb/asm/Type.java)
  sed -n '/^package/q; s|^// \?||p' "$work/asm/org/objectweb/asm/Type.java" \
    >"$work/classes/META-INF/LICENSE-asm.txt"
  cp "$root/LICENSE" "$work/classes/META-INF"
  maven_in "${goals[@]}" jar:jar shade:shade >&2
  mv "$work/keyway-agent.jar" "$agent"
  echo "$inputs" >"$agent.stamp"
}

build_jars() {
  build_jar
  build_agent
}

pack_with_sources() {
  build_jars
  maven --quiet source:jar-no-fork >&2
  install -D -m 644 -t "$1" "$jar" "$agent"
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

build_spring_application() {
  local sources=$root/tests/gates/java/spring application=$output/spring/$1 inputs
  inputs=$(fingerprint pom.xml src/main "$sources" ../../tests/support/programs)
  if is_current "$application" "$inputs"; then return; fi
  rm -rf "$application"
  maven_in "$sources" --quiet dependency:copy-dependencies "-Dboot.version=$1" \
    "--activate-profiles=boot-${1%%.*}" "-DoutputDirectory=$application/libs" >&2
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -Xlint:all,-classfile -Werror -proc:none \
    -parameters -cp "$application/libs/*:$jar:$output/programs" -d "$application" "$sources"/*.java
  echo "$inputs" >"$application.stamp"
}

build_benchmarks() {
  rm -rf "$output/bench"
  mkdir -p "$output/bench/generated"
  protoc -I/usr/include -I"$root/bench/protobuf" --java_out="$output/bench/generated" order.proto
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -nowarn -cp "$output/clients/protobuf/*" \
    -d "$output/bench" "$output"/bench/generated/*.java
  javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -Xlint:all,-classfile,-processing -Werror \
    -cp "$output/clients/4/*:$output/clients/common/*:$output/clients/jmh/*:$output/clients/protobuf/*:$output/bench:$jar" \
    -d "$output/bench" "$root"/bench/{java,protobuf}/*.java
}

[[ $#/${1:-} =~ ^(2/(pack|spring|client)|1/(build|test|programs|bench))$ ]] || usage
mkdir -p "$output"
exec 9>"$output/lock"
flock 9
case $1 in
  build) build_jars ;;
  pack) pack_with_sources "$2" ;;
  test) pack_after resources:resources compiler:compile compiler:testCompile surefire:test ;;
  programs | spring)
    build_jars
    fetch_clients
    build_programs
    [[ $1 == programs ]] || build_spring_application "$2"
    ;;
  client)
    fetch_clients
    [[ -d $output/clients/$2 ]] ||
      maven --quiet dependency:copy "-Dartifact=org.apache.kafka:kafka-clients:$2" \
        "-DoutputDirectory=$output/clients/$2" >&2
    ;;
  bench)
    build_jars
    fetch_clients
    build_benchmarks
    ;;
esac
