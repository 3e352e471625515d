"""The benchmark's jobs in DuckDB and Polars: peers.py duckdb|polars pairs|csv INPUT OUTPUT.

Each is given the column types, so that it spends no time on guessing them.
"""

import sys

COLUMNS = {
    "pairs": {"key": "VARCHAR", "value": "DOUBLE"},
    "csv": {
        "id": "BIGINT",
        "region": "VARCHAR",
        "product": "VARCHAR",
        "note": "VARCHAR",
        "day": "VARCHAR",
        "price": "DOUBLE",
        "quantity": "DOUBLE",
    },
}


def run_duckdb(job: str, source: str, target: str) -> None:
    import duckdb

    if job == "pairs":
        results, dialect = "key, avg(value)", "delim = '\t', header = false, quote = ''"
    else:
        results = "region, product, avg(price), stddev(price), avg(quantity), stddev(quantity)"
        dialect = "header = true, quote = '\"', escape = '\"'"
    table = f"read_csv($source, auto_detect = false, columns = {COLUMNS[job]}, {dialect})"
    query = f"SELECT {results} FROM {table} GROUP BY ALL ORDER BY ALL"
    duckdb.execute(f"COPY ({query}) TO $target (FORMAT csv, DELIMITER '\t', HEADER false)", {"source": source, "target": target})


def run_polars(job: str, source: str, target: str) -> None:
    import polars as pl

    types = {"VARCHAR": pl.String, "DOUBLE": pl.Float64, "BIGINT": pl.Int64}
    schema = {name: types[kind] for name, kind in COLUMNS[job].items()}
    if job == "pairs":
        table = pl.scan_csv(source, separator="\t", has_header=False, quote_char=None, schema=schema)
        keys, results = ["key"], [pl.mean("value")]
    else:
        table = pl.scan_csv(source, schema=schema)
        keys = ["region", "product"]
        results = [result for name in ("price", "quantity") for result in (pl.mean(name), pl.std(name).alias(name + "_std"))]
    table.group_by(keys).agg(results).sort(keys).sink_csv(target, separator="\t", include_header=False)


if __name__ == "__main__":
    {"duckdb": run_duckdb, "polars": run_polars}[sys.argv[1]](*sys.argv[2:])
