# shellcheck shell=bash disable=SC2034,SC2154 # Variables are shared with keystat-hadoop.
# Finds the user's Hadoop.

# find_client LAUNCHER_DIR sets the commands "streaming" and "fs", and "have_hadoop".
find_client() {
  have_hadoop=true
  if $local_mode; then
    streaming=("$1/streaming")
    fs=("$1/fs")
    return
  fi

  local prefix=
  if ! is_command mapred && ! is_command hadoop && [[ -n ${HADOOP_HOME:-} ]]; then
    prefix=$HADOOP_HOME/bin/
  fi
  local hadoop=${prefix}hadoop mapred=${prefix}mapred
  if ! is_command "$hadoop" && ! is_command "$mapred"; then
    assume_client
    return
  fi

  # Given a class in place of a subcommand, mapred runs it.
  local run_jar=("$mapred" org.apache.hadoop.util.RunJar)
  fs=("$mapred" org.apache.hadoop.fs.FsShell)
  if is_command "$hadoop"; then
    run_jar=("$hadoop" jar)
    fs=("$hadoop" fs)
  fi

  if [[ -n $streaming_jar ]]; then
    [[ -f $streaming_jar ]] || fail 2 "there is no streaming jar at $streaming_jar"
    streaming=("${run_jar[@]}" "$streaming_jar")
  elif is_command "$mapred"; then
    streaming=("$mapred" streaming)
  else
    find_streaming_jar "$hadoop"
    streaming=("${run_jar[@]}" "$found_jar")
  fi
}

is_command() {
  command -v "$1" >/dev/null
}

# assume_client lets a dry run print a command for a machine that does have Hadoop.
assume_client() {
  local missing="cannot find Hadoop: neither mapred nor hadoop is on PATH or in \$HADOOP_HOME/bin"
  $dry_run || fail 2 "$missing; --local runs the job here, with only a JDK and Maven"
  warn "$missing"
  have_hadoop=false
  streaming=(mapred streaming)
  [[ -z $streaming_jar ]] || streaming=(hadoop jar "$streaming_jar")
}

# find_streaming_jar HADOOP sets "found_jar" to where Apache's archive keeps it.
find_streaming_jar() {
  local home
  for home in ${HADOOP_HOME:+"$HADOOP_HOME"} "$(dirname -- "$(command -v "$1")")/.."; do
    for found_jar in "$home"/share/hadoop/tools/lib/hadoop-streaming-*.jar; do
      [[ ! -f $found_jar ]] || return 0
    done
  done
  fail 2 "found hadoop, but neither mapred nor the streaming jar:" \
    "name it with --streaming-jar or HADOOP_STREAMING_JAR"
}
