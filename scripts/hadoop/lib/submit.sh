# shellcheck shell=bash disable=SC2154 # Variables are shared with keystat-hadoop.
# Runs the job and explains a failure.

submit() {
  local directory=$shipped copier status=0
  if ! is_plain_path "$shipped"; then
    directory=$scratch/bin
    ln -s "$shipped" "$directory" || exit 1
  fi
  build_command

  output_is_new=false
  [[ -e $output ]] || output_is_new=true
  : >"$scratch/log" && mkfifo "$scratch/messages" || exit 1
  trap 'abandon_job; clean_up' EXIT

  tee "$scratch/log" <"$scratch/messages" >&2 &
  copier=$!
  "${before_files[@]}" "$(file_list "$directory")" "${after_files[@]}" >"$scratch/messages" 2>&1 &
  await || status=$?
  wait "$copier"

  trap clean_up EXIT
  if ((status != 0)); then
    remove_unfinished_output
    explain_failure
  fi
}

# logged PATTERN prints the group of the last line in the job's log that matches.
logged() {
  LC_ALL=C sed -n "s/$1/\\1/p" "$scratch/log" | tail -n 1
}

job_id() {
  logged '.*Running job: \(job_[a-z0-9_]*\).*'
}

# abandon_job follows an interrupt. A job on a cluster does not depend on its client.
abandon_job() {
  local job
  trap '' HUP INT TERM
  stop_children
  remove_unfinished_output
  job=$(job_id)
  [[ $job != job_[0-9]* ]] || warn "the job may still be running; to stop it: mapred job -kill $job"
}

# remove_unfinished_output clears the way for another try, if this local job made the directory.
remove_unfinished_output() {
  if $local_mode && $output_is_new && [[ -n $(job_id) ]]; then
    rm -rf -- "$output/_temporary"
    rmdir -- "$output" 2>/dev/null
  fi
}

# first_stage_error passes over notices, since local mode runs the other tasks to their end.
first_stage_error() {
  LC_ALL=C grep -a -E '^(mapper|combiner|reducer): ' "$scratch/log" |
    LC_ALL=C grep -a -v -E '^[a-z]+: (skipped |left out |quantiles are |--weight applies |[a-z_]+ [0-9]+$)' |
    head -n 1
}

# explain_failure exits with the code of the stage that failed, if one did.
explain_failure() {
  local job code cause where
  job=$(job_id)
  if [[ -z $job ]]; then
    [[ -z $(logged '.*\(Output directory .* already exists\).*') ]] ||
      fail 2 "the output $output exists: remove it, or choose another --output"
    fail 1 "Hadoop did not start the job; its reason is above"
  fi

  code=$(logged '.*subprocess failed with code \([1-5]\)$')
  case $code in
    1) cause=" on an I/O error" ;;
    2) cause=" on wrong usage" ;;
    3) cause=" on a bad record" ;;
    4) cause=" on a bad partial" ;;
    5) cause=" at a limit" ;;
    *) cause='' code=1 ;;
  esac

  if [[ $job == job_local* ]]; then
    where=$(first_stage_error)
    fail "$code" "the job failed$cause: ${where:-the reason is above}"
  fi
  fail "$code" "the job failed$cause; the task's message is in:" \
    "yarn logs -applicationId application_${job#job_} -log_files stderr"
}
