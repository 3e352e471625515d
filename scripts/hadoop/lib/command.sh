# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with keystat-hadoop.
# Builds the streaming command from the plan.

stages=(mapper combiner reducer)

# read_settings sets "settings" to the user's -D options, which reading the input needs too.
read_settings() {
  local define
  settings=()
  for define in ${defines[@]+"${defines[@]}"}; do
    case $define in
      mapreduce.job.reduces=0 | mapred.reduce.tasks=0)
        fail 2 "-D $define would leave each key unmerged: --partials saves merged state"
        ;;
      stream.num.*.key.fields=* | stream.*.field.separator=*)
        fail 2 "-D $define would split groups: --key and --delimiter choose the columns"
        ;;
    esac
    settings+=(-D "$define")
  done
}

# find_shipped_binaries NATIVE_DIR sets "shipped" to the directory of the binaries that tasks run.
find_shipped_binaries() {
  local stage
  shipped=$1
  $local_mode || shipped=${KEYSTAT_LINUX_BIN:-$1}
  [[ $shipped == /* ]] || shipped=$PWD/$shipped
  for stage in "${stages[@]}"; do
    [[ -f $shipped/$stage ]] || fail 2 "cannot find $stage in $shipped"
    $local_mode || is_elf "$shipped/$stage" ||
      fail 2 "a cluster needs Linux binaries, and $shipped/$stage is not one: unpack a" \
        "keystat_VERSION_linux_ARCH archive from 'make dist' and set KEYSTAT_LINUX_BIN to its bin/"
  done
}

is_elf() {
  [[ $(od -An -N4 -tx1 <"$1" | tr -d ' \n') == 7f454c46 ]]
}

# as_path prints a path so that it cannot pass for an option.
as_path() {
  [[ $1 != -* ]] || printf ./
  printf '%s' "$1"
}

# as_input prints a pattern for -input, which would split it at each comma outside braces.
as_input() {
  local pattern character depth=0 i
  pattern=$(as_path "$1")
  for ((i = 0; i < ${#pattern}; i++)); do
    character=${pattern:i:1}
    case $character in
      '{') depth=$((depth + 1)) ;;
      '}') depth=$((depth - 1)) ;;
      ,) ((depth > 0)) || character='{\,}' ;;
    esac
    printf '%s' "$character"
  done
}

# file_list DIR prints the value of -files.
file_list() {
  printf '%s' "$1/mapper,$1/combiner,$1/reducer"
}

# build_command sets "before_files" and "after_files", the words on each side of -files' value.
build_command() {
  local input
  before_files=("${streaming[@]}" -D mapreduce.job.name=keystat ${settings[@]+"${settings[@]}"} -files)
  after_files=()
  for input in "${inputs[@]}"; do
    after_files+=(-input "$(as_input "$input")")
  done
  after_files+=(-output "$(as_path "$output")")
  [[ -z $reducers ]] || after_files+=(-numReduceTasks "$reducers")
  after_files+=(-mapper "$mapper_command" -combiner combiner -reducer "$reducer_command")
}

# quote prints its arguments as one line that a POSIX shell reads back unchanged.
quote() {
  local word separator='' apostrophe="'\\''" LC_ALL=C
  for word in "$@"; do
    if [[ -z $word || $word == [=]* || $word == *[!A-Za-z0-9_./,:=@%+-]* ]]; then
      word=${word//\'/$apostrophe}
      word="'$word'"
    fi
    printf '%s%s' "$separator" "$word"
    separator=' '
  done
}

# print_command prints what submit would run. No escape gets a space or a comma through -files,
# so binaries under such a path go by a link.
print_command() {
  local before after
  build_command
  before=$(quote "${before_files[@]}")
  after=$(quote "${after_files[@]}")
  if is_plain_path "$shipped"; then
    printf '%s\n' "$before $(file_list "$shipped") $after"
  else
    # shellcheck disable=SC2016 # The shell that runs the printed command expands these.
    printf '(dir=$(mktemp -d /tmp/keystat.XXXXXX) && trap %s EXIT && ln -s %s "$dir/bin" && %s "%s" %s)\n' \
      "$(quote 'rm -r "$dir"')" "$(quote "$shipped")" "$before" "$(file_list '$dir/bin')" "$after"
  fi
}
