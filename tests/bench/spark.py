"""Times jobs on Spark beside the same queries in Spark SQL, in one session, and prints a Markdown table.

usage: spark-submit spark.py NAME=INPUT...      with the driver's folder on PYTHONPATH; bench.py runs this
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mrtool_spark
from pyspark.sql import SparkSession

WARMING_RUNS, RUNS = 3, 3
JOBS = {
    "sma": (
        "sma -w 20",
        "k string, t date, v double",
        "SELECT k, t, avg(v) OVER (PARTITION BY k ORDER BY t ROWS 19 PRECEDING) FROM input ORDER BY k, t",
    ),
    "summary": (
        "summary -k 1 -v 2 -a count,min,mean,max,stdev",
        "k string, v double",
        "SELECT k, count(v), min(v), avg(v), max(v), stddev(v) FROM input GROUP BY k ORDER BY k",
    ),
}


def median_seconds(action, output: Path) -> float:
    """The first runs are left out: they start the workers, and the JVM compiles during them."""
    times = []
    for _ in range(WARMING_RUNS + RUNS):
        shutil.rmtree(output, ignore_errors=True)
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times[WARMING_RUNS:])


def time_job(spark: SparkSession, name: str, source: str, output: Path) -> None:
    words, schema, query = JOBS[name]
    for setting in "adaptive.enabled", "files.maxPartitionBytes", "files.openCostInBytes":
        spark.conf.unset(f"spark.sql.{setting}")  # the driver's, from the job before
    spark.read.csv(source, schema=schema, quote="").createOrReplaceTempView("input")
    sql = median_seconds(lambda: spark.sql(query).write.csv(str(output), sep="\t"), output)
    command = mrtool_spark.read_command([*words.split(), "-q", source, str(output)])
    mrtool_spark.prepare(spark, command.program)
    ours = median_seconds(lambda: mrtool_spark.run_whole_or_not_at_all(spark, command), output)
    rows = b"".join(part.read_bytes() for part in sorted(output.glob("part-r-*")))
    is_right = rows == subprocess.check_output([command.program, *words.split(), source])
    ratio = f"{sql / ours:.1f}x" if is_right else "WRONG"
    print(f"| {name} | {os.path.getsize(source) / 1e6:.0f} MB | {ratio} | {ours:.1f} s | {sql:.1f} s |", flush=True)


def main() -> None:
    with SparkSession.builder.getOrCreate() as spark, tempfile.TemporaryDirectory() as folder:
        spark.sparkContext.setLogLevel("ERROR")
        spark.sparkContext.addPyFile(mrtool_spark.__file__)
        for name, _, source in (argument.partition("=") for argument in sys.argv[1:]):
            time_job(spark, name, source, Path(folder, "out"))


if __name__ == "__main__":
    main()
