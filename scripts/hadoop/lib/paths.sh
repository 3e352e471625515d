# shellcheck shell=bash
# Paths that Hadoop can take. Needs process.sh.

# is_plain_path holds for a path that Hadoop can read as a URI in a list split at commas.
is_plain_path() {
  local LC_ALL=C
  [[ $1 == /* && $1 != *[!A-Za-z0-9_./+@=~-]* ]]
}

# make_plain_scratch sets "scratch" to a new directory with a plain path.
make_plain_scratch() {
  local parent=${TMPDIR:-/tmp}
  is_plain_path "$parent" || parent=/tmp
  make_scratch "$parent"
}

# allow_accents leaves an ASCII locale, in which Java turns other letters of a path into "?".
allow_accents() {
  [[ $(locale charmap 2>/dev/null) != ANSI_X3.4-1968 ]] || export LC_ALL=C.UTF-8
}
