# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with keystat-hadoop.
# Pins the layout from the head of the first input, since splits that each guessed could disagree.

# Ample for --describe, which therefore never meets the cut.
sample_bytes=1048576

# pin_layout MAPPER sets "pinned" to the flags that describe the first file with any data.
pin_layout() {
  local input flags sample='' sample_name=''
  pinned=()
  for input in "${inputs[@]}"; do
    if is_local_text "$input"; then
      sample=$input sample_name=$input
    elif $have_hadoop; then
      sample_matches -d "$(as_path "$input")"
    else
      sample_local_matches "$(as_path "$input")"
    fi || {
      give_up_pinning "$input"
      return
    }
    [[ -z $sample ]] || break
  done
  [[ -n $sample ]] || return 0

  if $have_hadoop; then
    flags=$("$1" --describe ${mapper_args[@]+"${mapper_args[@]}"} <"$sample")
  else
    flags=$("$1" --describe ${mapper_args[@]+"${mapper_args[@]}"} "$sample")
  fi || fail $? "cannot pin the layout from $sample_name"
  eval "pinned=($flags)"
}

# is_local_text holds for a file that Hadoop would read as it stands, which spares two JVMs.
is_local_text() {
  $local_mode && [[ -f $1 && -r $1 && -s $1 && ${defines[*]-} != *fs.default* ]] && ! is_hidden "$1" &&
    is_plain_path "/$1" && [[ $1 == *.tsv || $1 == *.csv || $1 == *.txt || $1 == *.log || ${1##*/} != *.* ]]
}

give_up_pinning() {
  if ! $dry_run; then
    cat "$scratch/errors" >&2
    fail 1 "cannot read the input $1"
  fi
  $layout_pinned ||
    warn "cannot read $1, so the layout is not pinned and tasks will infer none:" \
      "add the flags that 'mapper --describe' prints for a copy of its head"
}

# is_hidden holds for the names that Hadoop's input formats pass over.
is_hidden() {
  local name=${1##*/}
  [[ $name == [._]* && $name != . && $name != .. ]]
}

# run_fs keeps the client's chatter off the terminal unless it fails.
run_fs() {
  "${fs[@]}" ${settings[@]+"${settings[@]}"} "$@" 2>"$scratch/errors" &
  await
}

# sample_matches [-d] PATTERN sets "sample" from the first file with data that "fs -ls" leads to.
# It fails only if something could not be read.
sample_matches() {
  local entries kind size path
  run_fs -ls "$@" >"$scratch/listing" || return
  # Owners, groups and paths may all hold spaces, so the date is the landmark.
  entries=$(LC_ALL=C awk 'match($0, / [0-9]+ [0-9]+-[0-9]+-[0-9]+ [0-9]+:[0-9]+ /) {
    split(substr($0, RSTART, RLENGTH), facts, " ")
    print substr($0, 1, 1) ":" facts[1] ":" substr($0, RSTART + RLENGTH)
  }' "$scratch/listing")

  while IFS=: read -r -u 3 kind size path; do
    if [[ -z $path ]] || is_hidden "$path"; then
      continue
    elif [[ $kind == d ]]; then
      sample_matches "$(escape_glob "$path")" || return
    elif [[ $size != 0 ]]; then
      sample_file "$path" || return
    fi
    [[ -z $sample ]] || break
  done 3<<<"$entries"
}

escape_glob() {
  as_path "$1" | LC_ALL=C sed 's/[][{}*?\\]/\\&/g'
}

# sample_file PATH sets "sample" unless the file is an archive of nothing.
sample_file() {
  local reader status=0
  rm -f "$scratch/text" && mkfifo "$scratch/text" || exit 1
  head -c "$sample_bytes" <"$scratch/text" >"$scratch/sample" &
  reader=$!
  run_fs -text "$(escape_glob "$1")" >"$scratch/text" || status=$?
  wait "$reader" || exit 1
  # A full sample excuses a failure, because closing the pipe causes one.
  ((status == 0 || $(wc -c <"$scratch/sample") == sample_bytes)) || return 1
  [[ ! -s $scratch/sample ]] || sample=$scratch/sample sample_name=$1
}

# sample_local_matches PATTERN does the work of sample_matches for a dry run without Hadoop.
sample_local_matches() {
  local pattern=${1#file://} match file IFS=
  local matches=("$pattern")
  # shellcheck disable=SC2206 # An empty IFS leaves only the globbing.
  [[ -e $pattern ]] || matches=($pattern)
  for match in "${matches[@]}"; do
    [[ -r $match ]] || return 1
    is_hidden "$match" && continue
    for file in "$match" "$match"/*; do
      if [[ -f $file && -s $file ]] && ! is_hidden "$file"; then
        sample=$file sample_name=$file
        return
      fi
    done
  done
}
