# shellcheck shell=bash
# Hadoop's jars, which Maven resolves into a cache on first use. Needs process.sh.

# find_java sets "java".
find_java() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  command -v "$java" >/dev/null || fail 1 "cannot find $java: install a JDK, or set JAVA_HOME"
}

# find_classpath DIR [POM] sets "classpath". DIR holds conf and the default pom.xml.
find_classpath() {
  local home=$1 pom=${2:-$1/pom.xml}
  local hadoop=${KEYSTAT_HADOOP_VERSION:-3.4.2}
  local streaming=${KEYSTAT_STREAMING_VERSION:-$hadoop}
  [[ $hadoop$streaming != *[!A-Za-z0-9._-]* ]] || fail 2 "not a version: $hadoop or $streaming"

  # The checksum keeps apart the jars of different POMs.
  local checksum jars
  checksum=$(cksum <"$pom") || exit 1
  jars=$(cache_directory "$home")/$hadoop-streaming-$streaming-${checksum%% *}
  [[ -d $jars ]] || resolve_jars "$pom" "$jars" "$hadoop" "$streaming"
  # shellcheck disable=SC2034 # Read by the caller.
  classpath="$home/conf:$jars/*"
}

cache_directory() {
  local checkout=${1%/scripts/hadoop} cache
  if [[ -n ${KEYSTAT_HADOOP_CACHE:-} ]]; then
    cache=$KEYSTAT_HADOOP_CACHE
  elif [[ -f $checkout/go.mod && -w $checkout ]]; then
    cache=$checkout/.cache/hadoop
  else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/keystat/hadoop
  fi
  [[ $cache == /* ]] || cache=$PWD/$cache
  printf '%s' "$cache"
}

# resolve_jars fills a private directory and renames it, so the cache never holds half a set.
resolve_jars() {
  local pom=$1 jars=$2 hadoop=$3 streaming=$4
  local cache=${jars%/*} name=${jars##*/} work
  command -v mvn >/dev/null || fail 1 "cannot find mvn: install Maven, which fetches Hadoop's jars on first use"
  if ! mkdir -p "$cache" || ! work=$(mktemp -d "$cache/unfinished.XXXXXX"); then
    fail 1 "cannot write to $cache: set KEYSTAT_HADOOP_CACHE to another directory"
  fi
  leftovers+=("$work")

  warn "fetching the jars of Hadoop $hadoop into $cache"
  cp "$pom" "$work/pom.xml" || exit 1
  (cd "$work" && exec mvn --batch-mode --quiet --strict-checksums dependency:copy-dependencies \
    -Dhadoop.version="$hadoop" -Dstreaming.version="$streaming" \
    -DoutputDirectory="$name") >"$work/log" 2>&1 &
  if ! await; then
    cat "$work/log" >&2
    fail 1 "Maven could not fetch Hadoop $hadoop with hadoop-streaming $streaming:" \
      "KEYSTAT_HADOOP_VERSION and KEYSTAT_STREAMING_VERSION choose others"
  fi
  # The rename fails if another process was first, and its jars are as good.
  mv "$work/$name" "$cache" 2>/dev/null || [[ -d $jars ]] || fail 1 "cannot create $jars"
  rm -rf "$work"
}
