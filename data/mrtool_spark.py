"""Runs an mrtool job on Apache Spark 3.4 or later, with Python 3.10 and Java 11 or later.

usage: spark-submit [SPARK OPTION]... mrtool_spark.py JOB [OPTION]... INPUT... OUTPUT

OUTPUT is a new folder. Its parts, read in order, hold the rows of the same job run in one process.
--parts N asks for up to N of them. The program is $MRTOOL, else the one beside this file's folder or on PATH.
In cluster deploy mode, ship mrtool_task.py with --py-files.
"""

from __future__ import annotations

import base64
import bisect
import getopt
import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mrtool_task
from pyspark import RDD, SparkFiles, StorageLevel, TaskContext
from pyspark.sql import SparkSession

HERE = Path(__file__).resolve().parent
MEBIBYTE = 1 << 20
FAILURE = re.compile(r"MrtoolFailure: (mrtool: .*)")
# These name files of one machine, or are the driver's to set.
REFUSED = {"output", "out-dir", "rejects", "plot", "explain", "help", "version"}
REFUSED |= {"stage", "shard", "layout-from", "last-split"}
LEAST_PYTHON, LEAST_JAVA = (3, 10), 11
# It fits the 384 MiB that Spark by default leaves beside an executor's heap.
TASK_MEMORY = "256M"


class MrtoolFailure(Exception):
    pass


@dataclass(frozen=True)
class Command:
    program: Path
    words: list[str]  # the job and the options that every stage gets
    own: dict[str, str]  # every option, by its long name
    inputs: list[str]
    output: str


@dataclass(frozen=True)
class InputFile:
    path: str
    name: str
    offset: int  # the size of the files before it, so that a place in the whole input can number a split
    size: int
    head: bytes


def find_program() -> Path:
    for place in os.environ.get("MRTOOL"), HERE.parent / "mrtool", HERE.parent.parent / "bin/mrtool", "mrtool":
        if place and (found := shutil.which(place)):
            return Path(found).resolve()
    sys.exit("mrtool: the program was not found (name it in MRTOOL)")


def run_here(program: Path, words: list[str], folder: str | None = None) -> str:
    run = subprocess.run([program, *words], cwd=folder, stdout=subprocess.PIPE, check=False)
    if run.returncode:
        sys.exit(run.returncode)
    return run.stdout.decode(errors="replace")


def refuse(message: str) -> SystemExit:
    print(f"mrtool: {message}", file=sys.stderr)
    return SystemExit(2)


def read_command(arguments: list[str]) -> Command:
    """The job's own help says which options there are, and which take an argument."""
    if len(arguments) < 3:
        raise refuse(str(__doc__).split("\n\n")[1])
    program, job = find_program(), arguments[0]
    table = re.findall(r"  (?:-(\w), )?--([a-z-]+)( [A-Z]+\b)?", run_here(program, [job, "--help"]))
    letters = "".join(letter + ":" * bool(argument) for letter, _, argument in table if letter)
    try:
        found, paths = getopt.gnu_getopt(arguments[1:], letters, [name + "=" * bool(a) for _, name, a in table])
    except getopt.GetoptError as error:
        raise refuse(f"{error} (mrtool {job} --help lists the options)") from None
    names = {flag: (name, bool(a)) for letter, name, a in table for flag in (f"-{letter}", f"--{name}")}
    options = [(*names[flag], value) for flag, value in found]
    own = {name: value for name, _, value in options}
    if refused := REFUSED & set(own):
        raise refuse(f"--{min(refused)} is not for a run on Spark")
    if len(paths) < 2 or not re.fullmatch(r"[1-9]\d{0,3}|10000", own.get("parts", "1")):
        raise refuse("name the input and then the output folder; --parts takes 1 to 10,000")
    passed = [option for option in options if option[0] not in ("parts", "fail-empty")]
    words = [f"--{name}={value}" if has_argument else f"--{name}" for name, has_argument, value in passed]
    return Command(program, [job, *words], own, paths[:-1], paths[-1])


class Files:
    """Hadoop's file systems, through the driver's JVM."""

    def __init__(self, spark: SparkSession) -> None:
        context: Any = spark.sparkContext
        self.hadoop = context._jvm.org.apache.hadoop
        self.settings = context._jsc.hadoopConfiguration()

    def locate(self, name: str) -> tuple[Any, Any]:
        path = self.hadoop.fs.Path(name)
        return path.getFileSystem(self.settings), path

    def statuses(self, name: str) -> list[Any]:
        system, path = self.locate(name)
        if not system.exists(path):
            sys.exit(f"mrtool: cannot read {name}: no such file or folder")
        found = [status for status in system.listStatus(path) if status.getPath().getName()[0] not in "._"]
        if any(status.isDirectory() for status in found) or (system.isFile(path) and not found):
            sys.exit(f"mrtool: {name}: Spark reads no folder inside a folder, and no file that starts with . or _")
        return sorted(found, key=lambda status: status.getPath().getName().encode())

    def head(self, path: Any, skipped_lines: int) -> bytes:
        """Whole lines, and more of them than mrtool's sample takes."""
        stream = path.getFileSystem(self.settings).open(path)
        if codec := self.hadoop.io.compress.CompressionCodecFactory(self.settings).getCodec(path):
            stream = codec.createInputStream(stream)
        head, lines = b"", [b""]
        while sum(map(len, lines[skipped_lines:-1])) < 2 * MEBIBYTE and len(lines) <= skipped_lines + 2000:
            more = bytes(stream.readNBytes(max(len(head), MEBIBYTE // 4)))
            if not more or len(head) > 128 * MEBIBYTE:
                lines.append(b"")
                break
            head += more
            lines = head.splitlines(keepends=True)
        stream.close()
        return b"".join(lines[:-1][: skipped_lines + 2000])

    def publish(self, temporary: str, output: str) -> None:
        system, folder = self.locate(temporary)
        for number, status in enumerate(self.statuses(temporary)):
            if not system.rename(status.getPath(), self.hadoop.fs.Path(folder, f"part-r-{number:05}")):
                sys.exit(f"mrtool: cannot rename the parts in {temporary}")
        if system.exists(self.locate(output)[1]) or not system.rename(folder, self.locate(output)[1]):
            sys.exit(f"mrtool: cannot create {output}")


def settle_layout(command: Command, name: str, head: bytes) -> None:
    """Every task settles the same layout from the same head. Trying it here first stops a bad run early."""
    if b"\0" in head:
        sys.exit(f"mrtool: {name}: it holds NUL bytes, as UTF-16 does, and cannot be split at line ends (convert it)")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(head)
        flags = run_here(command.program, [*command.words, "--explain", "--", name], folder)
    if "quiet" not in command.own:
        print(f"mrtool: {name!a} is read with: {flags.strip()}", file=sys.stderr)


def survey(command: Command, files: Files) -> list[InputFile]:
    found, offset = [], 0
    skipped = command.own.get("skip-lines", "")
    for status in (status for name in command.inputs for status in files.statuses(name)):
        path = status.getPath()
        head = files.head(path, int(skipped) if skipped.isdecimal() else 0)
        plain_name = re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", path.getName())  # the head is decompressed
        settle_layout(command, plain_name, head)
        found.append(InputFile(path.toString(), plain_name, offset, status.getLen(), head))
        offset += status.getLen()
    if len({file.path for file in found}) < len(found):
        raise refuse("a file is named twice, and Spark would read it once")
    return found


def data_lines(lines: Iterable[bytes]) -> Iterator[str]:
    rest = iter(lines)
    while batch := list(islice(rest, 1000)):
        yield "=" + base64.b64encode(b"\n".join([*batch, b""])).decode()


def task_lines(program: str, words: list[str], lines: Iterable[bytes], **details: object) -> Iterator[str]:
    """One run of mrtool, in the words of mrtool_task.py."""
    # These come first, so that the user's own replace them.
    task = TaskContext.get()
    defaults = [
        f"--threads={task.cpus() if task else 1}",
        f"--memory={TASK_MEMORY}",
        f"--temp-dir={SparkFiles.getRootDirectory()}",
    ]
    yield "@" + json.dumps({"command": [SparkFiles.get(program), words[0], *defaults, *words[1:]], **details})
    yield from data_lines(lines)
    yield "."


def piped(tasks: RDD[str]) -> RDD[str]:
    """What the runs print. RDD.pipe's own error has only a status, so their messages are added to it."""

    def guarded(lines: Iterable[str]) -> Iterator[str]:
        """An error in the thread that feeds the pipe would leave it open for ever."""
        try:
            yield from lines
        except Exception as error:
            yield "!" + json.dumps(f"{error!r}")

    def without_messages(lines: Iterable[str]) -> Iterator[str]:
        message = ""
        try:
            for line in lines:
                if line.startswith("!"):
                    message = json.loads(line[1:])
                else:
                    yield line
        except Exception:
            if not message:
                raise
            raise MrtoolFailure(message) from None

    launcher = shlex.join([tasks.context.pythonExec, "-c", inspect.getsource(mrtool_task)])
    printed = tasks.mapPartitions(guarded).pipe(launcher, {"PATH": os.environ["PATH"]}, checkCode=True)
    return printed.mapPartitions(without_messages)


def map_stage(spark: SparkSession, command: Command, inputs: list[InputFile]) -> RDD[str]:
    if not inputs:
        return spark.sparkContext.emptyRDD()
    program, words = command.program.name, command.words
    # Plain tuples, because a broadcast cannot carry this script's classes.
    by_path = spark.sparkContext.broadcast(
        {file.path: (file.name, file.offset, file.size, file.head) for file in inputs}
    )

    def tasks(rows: Iterable[Any]) -> Iterator[str]:
        for (uri, start, length), split in groupby(rows, lambda row: row[:3]):
            name, offset, size, head = by_path.value[unquote(uri).replace(":///", ":/", 1)]
            flags = ["--stage=map", f"--shard={offset + start}"] + ["--last-split"] * (start + length >= size)
            details = {"name": name, "start": start, "head": base64.b64encode(head).decode()}
            yield from task_lines(program, words + flags, (row[3] for row in split), **details)

    # As binary, the lines keep bytes that are not UTF-8.
    paths = [re.sub(r"([][*?{}\\])", r"\\\1", file.path) for file in inputs]
    columns = (
        "_metadata.file_path",
        "_metadata.file_block_start",
        "_metadata.file_block_length",
        "cast(value as binary)",
    )
    return piped(spark.read.text(paths).selectExpr(*columns).rdd.mapPartitions(tasks))


def route_of(line: str) -> str:
    return line.partition("\t")[0]


def shuffle(lines: RDD[str], parts: int) -> RDD[str]:
    """Routes sort as their rows do, so parts that are ranges of routes are in order as a whole."""
    sample = sorted(lines.map(route_of).takeSample(False, 200 * parts, seed=1))
    bounds = sorted({sample[len(sample) * i // parts] for i in range(1, parts) if sample} - set(sample[:1]))
    return lines.keyBy(route_of).partitionBy(len(bounds) + 1, lambda route: bisect.bisect(bounds, route)).values()


def reduce_stage(spark: SparkSession, command: Command, lines: RDD[str], folder: str) -> None:
    program, words = command.program.name, [*command.words, "--stage=reduce"]
    printed = piped(lines.mapPartitions(lambda part: task_lines(program, words, map(str.encode, part))))
    rows = printed.filter(lambda line: line.startswith("=")).map(lambda line: (base64.b64decode(line[1:])[:-1],))
    spark.createDataFrame(rows, "rows binary").selectExpr("cast(rows as string)").write.text(folder, compression="none")


def run(spark: SparkSession, command: Command, files: Files, temporary: str) -> None:
    inputs = survey(command, files)
    spark.sparkContext.addFile(command.program.as_uri())
    printed = map_stage(spark, command, inputs).persist(StorageLevel.DISK_ONLY)
    for note in printed.filter(lambda line: line.startswith("#")).collect():
        print(json.loads(note[1:]), file=sys.stderr)
    lines = printed.filter(lambda line: not line.startswith("#"))
    if "fail-empty" in command.own and lines.isEmpty():
        sys.exit("mrtool: the input has no usable records, and --fail-empty was given")
    if "stats" in command.own:
        print(f"mrtool: {printed.getNumPartitions()} map tasks", file=sys.stderr)
    # Each reducer would print its own first rows.
    parts = 1 if "top" in command.own else int(command.own.get("parts", max(printed.getNumPartitions(), 1)))
    reduce_stage(spark, command, shuffle(lines, parts), temporary)
    files.publish(temporary, command.output)


def check_versions(spark: SparkSession) -> None:
    context: Any = spark.sparkContext
    java = float(context._jvm.java.lang.System.getProperty("java.specification.version"))
    if sys.version_info < LEAST_PYTHON or java < LEAST_JAVA:
        sys.exit("mrtool: the Spark driver needs Python 3.10 and Java 11, or later")


def main() -> None:
    command = read_command(sys.argv[1:])
    spark = SparkSession.builder.appName(f"mrtool {command.words[0]}").getOrCreate()
    check_versions(spark)
    files = Files(spark)
    system, output = files.locate(command.output)
    if system.exists(output):
        raise refuse(f"{command.output} is already there (name a new folder)")
    temporary = f"{output}.mrtool-{uuid.uuid4().hex}"
    try:
        run(spark, command, files, temporary)
    except Exception as error:
        failure = FAILURE.search(str(error))
        if not failure:
            raise
        sys.exit(failure[1])
    finally:
        system.delete(files.locate(temporary)[1], True)
        spark.stop()


if __name__ == "__main__":
    main()
