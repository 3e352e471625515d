"""Runs keystat's mapper, combiner and reducer on Spark, through SQL's TRANSFORM.

Usage: spark-submit keystat_spark.py --input PATH --output DIR [MAPPER FLAG...] [-- REDUCER FLAG...]
"""

import argparse
import codecs
import os
import re
import shlex
import subprocess
import sys
import tempfile
import urllib.parse
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

STAGES = ["mapper", "combiner", "reducer"]
SAMPLE_LINES = 20_000
# An executor runs a task on each of its cores, beside its JVM.
TASK_FLAGS = ["--memory=64M", "--threads=1"]

# Spark would merge keys that are not UTF-8. So within Spark each byte is the Latin-1 character of
# its number, which also keeps the bytes' order. No line then holds U+0100, so it is one field,
# and none of its parts can pass for \N, which is NULL.
AS_LATIN1 = "decode(CAST(value AS BINARY), 'ISO-8859-1') AS line"
AS_BYTES = "encode(line, 'ISO-8859-1')"
WHOLE_LINES = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\u0100'"


def transform(spark: SparkSession, lines: DataFrame, command: str) -> DataFrame:
    """Pipes each partition through a command, whose failure fails the job."""
    script = f"set -o pipefail; iconv -f UTF-8 -t LATIN1 | {command} | iconv -f LATIN1 -t UTF-8"
    query = f"SELECT TRANSFORM(line) {WHOLE_LINES} USING '{script}' AS (line STRING) {WHOLE_LINES}"
    return spark.sql(query + " FROM {lines}", lines=lines)


def pin_layout(mapper: Path, flags: list[str], lines: DataFrame) -> list[str]:
    """Returns the flags under which every partition is read as the start of a file is."""
    sample = b"".join(row[0] + b"\n" for row in lines.selectExpr(AS_BYTES).take(SAMPLE_LINES))
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        sys.exit("keystat_spark: Spark cannot cut UTF-16 into lines; convert it to UTF-8")
    described = subprocess.run([mapper, "--describe", *flags], input=sample, stdout=subprocess.PIPE, check=False)
    if described.returncode != 0:
        sys.exit(described.returncode)
    layout = os.fsdecode(described.stdout)
    if re.search(r"--from (w3c|state|parquet)|--skip [1-9]", layout):
        sys.exit(f"keystat_spark: Spark's partitions cannot be read as: {layout.strip()}")
    # No partition knows whether it starts a file. The mapper skips any line that repeats --columns.
    pinned = ["--no-header" if flag == "--header" else flag for flag in shlex.split(layout)]
    return [flag for flag in flags if flag != "--header"] + pinned


def ship_flags(spark: SparkSession, path: Path, flags: list[str]) -> str:
    """Returns a flag that stands for all these, which neither SQL nor a shell then has to quote."""
    path.write_text("".join(urllib.parse.quote(os.fsencode(flag), safe="=") + "\n" for flag in TASK_FLAGS + flags))
    spark.sparkContext.addFile(str(path))
    return f"--flags-from={path.name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, usage=argparse.SUPPRESS, allow_abbrev=False)
    parser.add_argument("--input", action="append", required=True, help="a file, directory or pattern")
    parser.add_argument("--output", required=True, help="a directory that must not exist")
    parser.add_argument("--reducers", type=int, default=1, help="the number of parts")
    words = [*sys.argv[1:], "--"]
    options, mapper_flags = parser.parse_known_args(words[: words.index("--")])
    reducer_flags = words[words.index("--") + 1 : -1]
    if any(re.search(r"\bfile\s*\(|^--encoding", flag) for flag in mapper_flags):
        parser.error("Spark passes on lines alone, so file() and --encoding cannot work")

    # This file is in scripts/spark of a checkout, or in share/keystat/spark of an installation.
    binaries = next(up / "bin" for up in Path(__file__).resolve().parents if (up / "bin/mapper").exists())
    spark = SparkSession.builder.appName("keystat").getOrCreate()
    for stage in STAGES:
        spark.sparkContext.addFile(os.path.join(os.environ.get("KEYSTAT_LINUX_BIN") or binaries, stage))
    lines = spark.read.text(options.input, recursiveFileLookup=True).selectExpr(AS_LATIN1)

    with tempfile.TemporaryDirectory() as scratch:
        mapper_flags = pin_layout(binaries / "mapper", mapper_flags, lines)
        mapping = "./mapper " + ship_flags(spark, Path(scratch, "mapper.flags"), mapper_flags)
        reducing = "./combiner | ./reducer " + ship_flags(spark, Path(scratch, "reducer.flags"), reducer_flags)
        partials = transform(spark, lines, mapping).selectExpr("line", r"substring_index(line, '\t', 1) AS key")
        shuffled = partials.repartition(options.reducers, "key").sortWithinPartitions("key")
        transform(spark, shuffled, reducing).selectExpr(f"CAST({AS_BYTES} AS STRING)").write.text(options.output)


if __name__ == "__main__":
    main()
