# shellcheck shell=bash
# Child processes and temporary files that never outlive the script.

child=
leftovers=()

# fail CODE MESSAGE... ends the script.
fail() {
  local code=$1
  shift
  warn "$@"
  exit "$code"
}

warn() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# await waits for the command just started with "&" and returns its status.
# Bash would put off a trap until a command in the foreground had ended.
await() {
  local status=0
  child=$!
  wait "$child" || status=$?
  child=
  return "$status"
}

# read_plan BIN SCRIPT ARGUMENT... has the mapper, which holds all flag definitions, read the
# script's arguments. Its plan assigns the script's variables, or prints help and exits.
read_plan() {
  local mapper=$1/mapper plan
  shift
  [[ -x $mapper ]] || fail 1 "cannot find $mapper: run 'make build'"
  plan=$("$mapper" --plan "$@") || exit
  eval "$plan"
}

# make_scratch PARENT sets "scratch" to a new directory.
make_scratch() {
  scratch=$(mktemp -d "${1%/}/keystat.XXXXXX") || fail 1 "cannot make a temporary directory: set TMPDIR"
  leftovers+=("$scratch")
}

# stop_children ends the awaited command first, so that its readers see all that it wrote.
stop_children() {
  local pid
  for pid in $child $(jobs -p); do
    # A child that has only just been forked can lose a signal.
    while kill "$pid"; do
      sleep 0.1
    done
  done 2>/dev/null
  child=
}

clean_up() {
  trap '' HUP INT TERM
  stop_children
  rm -rf -- ${leftovers[@]+"${leftovers[@]}"}
}

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
