#!/usr/bin/env bash
# Runs a real Apache Kafka on loopback. Needs Java 17 and Maven.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources=$root/scripts/kafka
tools=$root/build/tools/kafka
readonly patience_seconds=90

usage() {
  cat >&2 <<'EOF'
usage: scripts/kafka.sh COMMAND
  run [BROKERS]        run in the foreground on temporary data, until Ctrl-C
  start DIR [BROKERS]  start in the background and print the addresses; DIR keeps ports, data and
                       kafka.log, and DIR/extra.properties overrides the server's properties
  stop DIR             shut down cleanly
  kill DIR             end with SIGKILL
  fetch                only download the jars, into build/tools/kafka/libs

BROKERS is 1 by default, and at most 9. With more than one, the controller has DIR/0 and broker N
has DIR/N. Give such a folder to stop, kill or start that node alone.

KEYWAY_KAFKA_FULL_JIT=1 trades a slower start for a faster broker.
KEYWAY_KAFKA_LOG_LEVEL=INFO makes kafka.log say more.
EOF
  exit 2
}

fail() {
  echo "kafka.sh: $*" >&2
  exit 1
}

# A subshell, so that the broker does not inherit the lock.
fetch() (
  mkdir -p "$tools"
  exec 9>"$tools/lock"
  flock 9
  if [[ -d $tools/libs ]] && cat "$sources"/{pom.xml,FreePorts.java} | cmp -s - "$tools/stamp"; then
    return
  fi
  echo "kafka.sh: fetching Apache Kafka" >&2
  rm -rf "$tools/libs" "$tools/stamp"
  mvn --batch-mode --quiet --file "$sources/pom.xml" dependency:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$tools/libs" >&2
  javac -d "$tools/classes" "$sources/FreePorts.java"
  cat "$sources"/{pom.xml,FreePorts.java} >"$tools/stamp"
)

jvm=(java -Xms128m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1)
if [[ ${KEYWAY_KAFKA_FULL_JIT:-} == 1 ]]; then
  jvm=(java -Xms1g -Xmx1g)
fi
jvm+=(-Djava.net.preferIPv4Stack=true -Dlog4j2.configurationFile="$sources/log4j2.properties"
  -cp "$tools/libs/*:$tools/classes")

# The command line is checked because a stale pid may belong to another process by now.
running() {
  [[ -s $dir/pid ]] && grep -qszxF -- "$dir/server.properties" "/proc/$(<"$dir/pid")/cmdline"
}

write_properties() {
  local broker_port=$1 controller_port=$2
  cat <<EOF
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://127.0.0.1:$broker_port,CONTROLLER://127.0.0.1:$controller_port
advertised.listeners=PLAINTEXT://127.0.0.1:$broker_port
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:$controller_port
log.dirs=$dir/data
auto.create.topics.enable=false
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
group.consumer.min.heartbeat.interval.ms=200
group.consumer.heartbeat.interval.ms=200
group.consumer.min.session.timeout.ms=6000
group.consumer.session.timeout.ms=6000
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
share.coordinator.state.topic.num.partitions=1
share.coordinator.state.topic.replication.factor=1
share.coordinator.state.topic.min.isr=1
log.cleaner.dedupe.buffer.size=16777216
log.cleaner.backoff.ms=500
# After a kill, the broker cannot register again until its old session has run out.
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
EOF
  local overrides
  for overrides in "$dir"/{node,extra}.properties; do
    [[ ! -f $overrides ]] || cat "$overrides"
  done
}

# The controller is a node of its own, so that any number of brokers can be stopped.
write_node_properties() {
  local node=$1 brokers=$2 controller_port=$3 port
  local replicas=$((brokers < 3 ? brokers : 3))
  read -r port _ <"$dir/ports"
  cat <<EOF
node.id=$node
controller.quorum.voters=0@127.0.0.1:$controller_port
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
default.replication.factor=$replicas
offsets.topic.num.partitions=3
offsets.topic.replication.factor=$replicas
transaction.state.log.replication.factor=$replicas
share.coordinator.state.topic.replication.factor=$replicas
replica.fetch.backoff.ms=200
EOF
  if ((node == 0)); then
    echo process.roles=controller
    printf '%s=CONTROLLER://127.0.0.1:%d\n' listeners "$controller_port" advertised.listeners "$controller_port"
  else
    printf 'process.roles=broker\nlisteners=PLAINTEXT://127.0.0.1:%d\n' "$port"
  fi
}

fail_with_log() {
  tail -n 40 "$dir/kafka.log" >&2
  fail "$1; the whole log is $dir/kafka.log"
}

# Kafka logs this line once the broker is unfenced and its listeners take requests.
await_serving() {
  local pid=$1 deadline=$((SECONDS + patience_seconds))
  until grep -q 'Kafka Server started' "$dir/kafka.log"; do
    if ! kill -0 "$pid" 2>/dev/null; then
      rm -f "$dir/pid"
      fail_with_log "the broker ended while starting"
    fi
    if ((SECONDS > deadline)); then
      end_with KILL
      fail_with_log "the broker did not serve within $patience_seconds seconds"
    fi
    sleep 0.1
  done
}

choose_ports() {
  mkdir -p -- "$dir"
  [[ -s $dir/ports ]] || "${jvm[@]}" FreePorts >"$dir/ports"
}

launch() {
  if running; then return; fi
  choose_ports
  local broker_port controller_port
  read -r broker_port controller_port <"$dir/ports"
  write_properties "$broker_port" "$controller_port" >"$dir/server.properties"
  echo "127.0.0.1:$broker_port" >"$dir/bootstrap"
  [[ -s $dir/cluster-id ]] || printf keywayLocalKafka%05dA "$broker_port" >"$dir/cluster-id"

  if [[ ! -f $dir/data/meta.properties ]]; then
    "${jvm[@]}" kafka.tools.StorageTool format --config "$dir/server.properties" \
      --cluster-id "$(<"$dir/cluster-id")" >"$dir/kafka.log" 2>&1 ||
      fail_with_log "could not format $dir/data"
  fi

  : >"$dir/kafka.log"
  setsid "${jvm[@]}" kafka.Kafka "$dir/server.properties" </dev/null >>"$dir/kafka.log" 2>&1 &
  echo $! >"$dir/pid"
  disown
}

start() {
  local brokers=$1 top=$dir node controller_port
  fetch
  if ((brokers == 1)); then
    launch
    await_serving "$(<"$dir/pid")"
    cat "$dir/bootstrap"
    return
  fi
  local dir
  for ((node = 0; node <= brokers; ++node)); do
    dir=$top/$node
    choose_ports
    read -r _ controller_port <"$top/0/ports"
    write_node_properties "$node" "$brokers" "$controller_port" >"$dir/node.properties"
    printf keywayLocalKafka%05dA "$controller_port" >"$dir/cluster-id"
    launch
  done
  for dir in "$top"/[0-9]; do await_serving "$(<"$dir/pid")"; done
  cat "$top"/[1-9]/bootstrap | paste -sd, | tee "$top/bootstrap"
}

# Returns once no thread is left, so that the ports and the data are free for the next start.
end_with() {
  if running; then
    local pid deadline=$((SECONDS + patience_seconds))
    pid=$(<"$dir/pid")
    kill -s "$1" "$pid"
    while grep -qs '^State:\s*[^Z[:space:]]' "/proc/$pid"/task/*/status; do
      ((SECONDS <= deadline)) || fail "the broker outlived SIG$1; try: scripts/kafka.sh kill $dir"
      sleep 0.1
    done
  fi
  rm -f "$dir/pid"
}

# The brokers go first, since a clean shutdown needs the controller.
end_all_with() {
  local top=$dir dir
  for dir in "$top"/[1-9] "$top/0" "$top"; do end_with "$1"; done
}

run() {
  local brokers=$1 top
  top=$(mktemp -d -t keyway-kafka.XXXXXX)
  dir=$top
  # shellcheck disable=SC2064 # The folder is known now, and $dir may name a node by then.
  trap "dir=${top@Q}; end_all_with KILL; rm -rf ${top@Q}" EXIT
  trap 'exit 0' INT TERM HUP
  start "$brokers" >/dev/null
  cat <<EOF
Kafka is serving at $(<"$top/bootstrap"). In another terminal, try:

  build/bin/keyway produce gen:uuid -b $(<"$top/bootstrap") -t orders --partitions 12

Ctrl-C stops it and deletes its data.
EOF
  if ((brokers > 1)); then
    echo "To stop broker 2, run scripts/kafka.sh stop $top/2; kill and start work likewise."
    dir=$top/0
  fi
  while running; do
    sleep 0.5
  done
  tail -n 40 "$dir/kafka.log" >&2
  fail "Kafka ended"
}

case "$#:${1:-}" in
  1:fetch) fetch ;;
  [12]:run)
    [[ ${2:-1} == [1-9] ]] || usage
    run "${2:-1}"
    ;;
  [23]:start | 2:stop | 2:kill)
    [[ ${3:-1} == [1-9] ]] || usage
    [[ $1 != start ]] || mkdir -p -- "$2"
    [[ -d $2 ]] || fail "$2 is not a directory; give the one that start was given"
    dir=$(realpath -- "$2")
    case $1 in
      start) start "${3:-1}" ;;
      stop) end_all_with TERM ;;
      kill) end_all_with KILL ;;
    esac
    ;;
  *) usage ;;
esac
