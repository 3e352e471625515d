# shellcheck shell=bash disable=SC2154 # "scratch" comes from process.sh.
# A pipeline in which no stage sees the end of its input unless the stage before it succeeded.
#
# In a plain pipe, a stage that is killed looks to the next one like a short input. Here the script
# keeps each pipe's writing end open, on descriptors 201 to 203, until it has the writer's status.
# Descriptor 200 is the input of the next stage to start. The numbers are high so that they leave
# the user's own descriptors alone.

stage_pids=()
stage_names=()

# open_pipe WRITING READING opens the ends of a new pipe on two descriptors.
open_pipe() {
  mkfifo "$scratch/pipe$1" || exit 1
  # Neither end alone would open without waiting for the other.
  eval "exec 209<>\"\$scratch/pipe$1\" $1>\"\$scratch/pipe$1\" $2<\"\$scratch/pipe$1\" 209>&-" || exit 1
}

# launch OUTPUT NAME COMMAND... starts a stage that writes to a descriptor.
launch() {
  local out=$1
  # Standard input that is closed becomes one that cannot be read.
  ((${#stage_pids[@]} > 0)) || { exec 200<&0; } 2>/dev/null || exec 200>/dev/null
  stage_names+=("$2")
  shift 2
  "$@" <&200 >&"$out" 200<&- 201>&- 202>&- 203>&- 208<&- &
  stage_pids+=($!)
  exec 200<&-
}

# start_stage NAME COMMAND... starts a stage that another will follow.
start_stage() {
  local out=$((201 + ${#stage_pids[@]}))
  open_pipe "$out" 208
  launch "$out" "$@"
  exec 200<&208 208<&-
}

start_last_stage() {
  launch 1 "$@"
}

# await_stages returns 0, or else the code of the stage to blame.
await_stages() {
  local i status
  for ((i = 0; i < ${#stage_pids[@]}; i++)); do
    wait "${stage_pids[i]}" 2>/dev/null
    status=$?
    if ((status != 0)); then
      blame "$i" "$status"
      return
    fi
    eval "exec $((201 + i))>&-"
  done
}

# blame STAGE STATUS ends the later stages. A stage that lost its reader was not the cause.
blame() {
  local culprit=$1 status=$2 i later broken_pipe=141
  for ((i = $1 + 1; i < ${#stage_pids[@]}; i++)); do
    # A child that has only just been forked would take any other signal for the script's traps.
    kill -KILL "${stage_pids[i]}"
    wait "${stage_pids[i]}"
    later=$?
    if ((status == broken_pipe && later != 0)); then
      culprit=$i status=$later
    fi
  done 2>/dev/null
  if ((status > 128 && status != broken_pipe)); then
    warn "${stage_names[culprit]} was ended by signal $(kill -l "$status")"
  elif [[ ${stage_names[culprit]} == sort ]] && ((status != broken_pipe)); then
    warn "sort failed; its temporary files go to TMPDIR, or else to /tmp"
    status=1
  fi
  return "$status"
}
