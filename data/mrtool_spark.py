"""Runs an mrtool job on Apache Spark 3.4 or later, with Python 3.10, PyArrow and Java 11 or later.

usage: spark-submit [SPARK OPTION]... mrtool_spark.py JOB [OPTION]... INPUT... OUTPUT

OUTPUT is a new folder. Its parts, read in order, hold the rows of the same job run in one process.
--parts N asks for up to N of them. The program is $MRTOOL, else the one beside this file's folder or on PATH.

Each map task pipes its split through `mrtool --stage map`, and cuts the sorted result at sampled bounds into a piece
for each reducer. Python handles only blocks of lines. This is one file so that every deploy mode ships all of it.
"""

from __future__ import annotations

import bisect
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyspark import AccumulatorParam, SparkFiles, TaskContext
from pyspark.sql import DataFrame, SparkSession

HERE = Path(__file__).resolve().parent
KIBIBYTE, MEBIBYTE = 1 << 10, 1 << 20
FAILURE = re.compile(r"MrtoolFailure: (mrtool: .*)")
# These name files of one machine, or are the driver's to set.
REFUSED = {"output", "out-dir", "rejects", "plot", "explain", "help", "version", "completions"}
REFUSED |= {"stage", "shard", "layout-from", "last-split"}
DRIVERS_OWN = {"parts", "fail-empty", "print-arguments"}
SPLIT_SIZE = "spark.sql.files.maxPartitionBytes"
LEAST_SPARK, LEAST_PYTHON, LEAST_JAVA = (3, 4), (3, 10), 11
# It fits the 384 MiB that Spark by default leaves beside an executor's heap.
TASK_MEMORY = "256M"
SKIP_LAST_LIMIT = 10_000
# Larger blocks cost Python less, but Spark holds thousands of them at once.
BLOCK_SIZE, BLOCKS_A_BATCH = 32 * KIBIBYTE, 64


class MrtoolFailure(Exception):
    pass


@dataclass(frozen=True)
class Command:
    program: Path
    words: list[str]  # the job and the options that every stage gets
    options: dict[str, str]  # every option, by its long name
    inputs: list[str]
    output: str


@dataclass(frozen=True)
class InputFile:
    path: str
    name: str
    offset: int  # the size of the files before it, so that a place in the whole input can number a split
    size: int
    is_compressed: bool
    can_be_split: bool
    head: bytes


class Split(NamedTuple):
    path: str
    start: int
    end: int


class SplitReport(NamedTuple):
    filled_lines: int  # among its first thousands
    has_rows: bool
    notes: str


# The tasks.


def run_task(program: str, words: list[str], blocks: Iterable[bytes], said: list[str]) -> Iterator[bytes]:
    """Pipes the blocks through mrtool, and yields its output in blocks of whole lines. Appends its notes to `said`."""
    task = TaskContext.get()
    folder = os.environ.get("TMPDIR") or SparkFiles.getRootDirectory()
    # These come first, so that the user's own replace them.
    defaults = [f"--threads={task.cpus() if task else 1}", f"--memory={TASK_MEMORY}", f"--temp-dir={folder}"]
    command = [SparkFiles.get(program), words[0], *defaults, *words[1:]]
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as child:
            assert child.stdin and child.stdout
            try:
                # mrtool writes no row before it has read all of its input. If it stops reading, its status says why.
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.writelines(blocks)
                while block := child.stdout.read(BLOCK_SIZE):
                    yield block if block.endswith(b"\n") else block + child.stdout.readline()
            except BaseException:
                child.kill()
                raise
        errors.seek(0)
        said.append(errors.read().decode(errors="replace").strip())
    if child.returncode:
        raise MrtoolFailure(said[-1].replace("\n", " ") or f"mrtool: a task ended with status {child.returncode}")


def joined(column: Any, separator: bytes) -> bytes:
    """The values of a binary Arrow column, each followed by the separator."""
    import pyarrow.compute

    whole = pyarrow.ListArray.from_arrays([0, len(column)], column.cast("binary"))
    return bytes(pyarrow.compute.binary_join(whole, separator)[0].as_py() + separator)


def route_of(line: bytes) -> bytes:
    return line[: line.index(b"\t")]


def cut_at(bounds: list[bytes], block: bytes) -> Iterator[tuple[int, bytes]]:
    """The pieces of a block of sorted stage lines, each with the number of its reducer."""
    first = bisect.bisect(bounds, route_of(block))
    if first == bisect.bisect(bounds, route_of(block[block.rfind(b"\n", 0, -1) + 1 :])):
        yield first, block
        return
    for part, lines in groupby(block.splitlines(True), lambda line: bisect.bisect(bounds, route_of(line))):
        yield part, b"".join(lines)


def as_batches(rows: Iterable[tuple[Any, ...]], names: list[str]) -> Iterator[Any]:
    import pyarrow

    rest = iter(rows)
    while batch := list(islice(rest, BLOCKS_A_BATCH)):
        yield pyarrow.record_batch([pyarrow.array(column) for column in zip(*batch, strict=True)], names)


@dataclass(frozen=True)
class MapTask:
    program: str
    words: list[str]
    files: Any  # a broadcast of each path's InputFile, as a tuple
    text_ends: dict[str, int]  # for each path, a place in the split that has the last line
    bounds: list[bytes]
    labels: list[int]  # for each reducer
    reports: Any  # an accumulator

    def map_split(self, split: Split, first: bytes, blocks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
        file, said, has_rows = InputFile(*self.files.value[split.path]), [""], False
        place = ascii(file.name)[1:-1] + (f", counting from byte {split.start}" if split.start else "")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, file.name).write_bytes(file.head)
            flags = ["--stage=map", f"--shard={file.offset + split.start}", f"--layout-from={folder}/{file.name}"]
            flags += ["--last-split"] * (split.end >= self.text_ends[split.path])
            try:
                for block in run_task(self.program, self.words + flags, chain([first], blocks), said):
                    has_rows = True
                    yield from ((self.labels[part], piece) for part, piece in cut_at(self.bounds, block))
            except MrtoolFailure as failure:
                raise MrtoolFailure(str(failure).replace("standard input", place, 1)) from None
        filled_lines = sum(1 for _ in islice(re.finditer(rb"[^\s,;].*", first), SKIP_LAST_LIMIT))
        self.reports.add({tuple(split): (filled_lines, has_rows, said[-1].replace("standard input", place))})

    def __call__(self, batches: Iterable[Any]) -> Iterator[Any]:
        blocks = (joined(batch["line"], b"\n") for batch in batches)
        if first := next(blocks, None):
            start, length, uri, first = first.split(b"\n", 3)
            split = Split(unquote(uri).replace(":///", ":/", 1), int(start), int(start) + int(length))
            yield from as_batches(self.map_split(split, first, blocks), ["label", "lines"])


@dataclass(frozen=True)
class ReduceTask:
    program: str
    words: list[str]
    labels: list[int]

    def own_lines(self, batches: Iterable[Any]) -> Iterator[bytes]:
        task = TaskContext.get()
        for batch in batches:
            if task and batch["label"].unique().to_pylist() != [self.labels[task.partitionId()]]:
                raise MrtoolFailure("mrtool: this release of Spark places rows by another hash, so it cannot be used")
            yield joined(batch["lines"], b"")

    def __call__(self, batches: Iterable[Any]) -> Iterator[Any]:
        blocks = self.own_lines(batches)
        first = next(blocks, b"")
        if first or len(self.labels) == 1:
            rows = run_task(self.program, [*self.words, "--stage=reduce"], chain([first], blocks), [])
            # Spark ends each with a line feed.
            yield from as_batches(((block[:-1],) for block in rows), ["rows"])


# The driver.


def refuse(message: str) -> SystemExit:
    print(f"mrtool: {message}", file=sys.stderr)
    return SystemExit(2)


def find_program() -> Path:
    """In cluster deploy mode, --files puts it in the current folder, beside this file."""
    places = os.environ.get("MRTOOL"), HERE / "mrtool", HERE.parent / "mrtool", HERE.parent.parent / "bin/mrtool"
    for place in *places, "mrtool":
        if place and (found := shutil.which(place)):
            return Path(found).resolve()
    sys.exit("mrtool: the program was not found (name it in MRTOOL)")


def run_here(program: Path, words: list[str], folder: str | None = None) -> bytes:
    run = subprocess.run([program, *words], cwd=folder, stdout=subprocess.PIPE, check=False)
    if run.returncode:
        sys.exit(run.returncode)
    return run.stdout


def read_command(arguments: list[str]) -> Command:
    if len(arguments) < 3:
        raise refuse(str(__doc__).split("\n\n")[1])
    program, job = find_program(), arguments[0]
    printed = os.fsdecode(run_here(program, [job, "--print-arguments", *arguments[1:]])).split("\0")[:-1]
    flags, paths = printed[: printed.index("--")], printed[printed.index("--") + 1 :]
    options = dict(flag[2:].partition("=")[::2] for flag in flags)
    if refused := REFUSED & set(options):
        raise refuse(f"--{min(refused)} is not for a run on Spark")
    if len(paths) < 2:
        raise refuse("name the input and then the output folder")
    passed = [flag for flag in flags if flag[2:].partition("=")[0] not in DRIVERS_OWN]
    return Command(program, [job, *passed], options, paths[:-1], paths[-1])


class Files:
    """Hadoop's file systems, through the driver's JVM."""

    def __init__(self, spark: SparkSession) -> None:
        context: Any = spark.sparkContext
        self.hadoop = context._jvm.org.apache.hadoop
        self.settings = context._jsc.hadoopConfiguration()
        self.codecs = self.hadoop.io.compress.CompressionCodecFactory(self.settings)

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
        if codec := self.codecs.getCodec(path):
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

    def lines_at(self, file: InputFile, places: Iterable[int]) -> bytes:
        """A few whole lines from each place in the file."""
        system, path = self.locate(file.path)
        stream, lines = system.open(path), []
        for place in places:
            stream.seek(place)
            lines += bytes(stream.readNBytes(4 * KIBIBYTE)).splitlines(keepends=True)[1:-1]
        stream.close()
        return b"".join(lines)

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
    if "quiet" not in command.options:
        print(f"mrtool: {name!a} is read with: {flags.decode(errors='replace').strip()}", file=sys.stderr)


def survey(command: Command, files: Files) -> list[InputFile]:
    found, offset = [], 0
    for status in (status for name in command.inputs for status in files.statuses(name)):
        path = status.getPath()
        head = files.head(path, int(command.options.get("skip-lines", 0)))
        plain_name = re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", path.getName())  # the head is decompressed
        settle_layout(command, plain_name, head)
        codec = files.codecs.getCodec(path)
        can_be_split = not codec or codec.getDefaultExtension() == ".bz2"
        found.append(InputFile(path.toString(), plain_name, offset, status.getLen(), bool(codec), can_be_split, head))
        offset += status.getLen()
    if len({file.path for file in found}) < len(found):
        raise refuse("a file is named twice, and Spark would read it once")
    return found


def sample_stage_lines(command: Command, files: Files, file: InputFile, places: list[int]) -> list[bytes]:
    """A compressed file can be read only from its start. A failure is left for the task that meets it to report."""
    text = file.head[: len(places) * 64 * KIBIBYTE] if file.is_compressed else files.lines_at(file, places)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file.name).write_bytes(file.head)
        words = [
            str(command.program),
            *command.words,
            "--stage=map",
            "--skip-bad",
            f"--layout-from={folder}/{file.name}",
        ]
        return subprocess.run(words, input=text, capture_output=True, check=False).stdout.splitlines()


def choose_bounds(command: Command, files: Files, inputs: list[InputFile], parts: int) -> list[bytes]:
    """Routes sort as their rows do, so parts that are ranges of routes are in order as a whole."""
    total, count = sum(file.size for file in inputs), min(16 * parts, 1000) if parts > 1 else 0
    places, lines = [total * (2 * i + 1) // (2 * count) for i in range(count)], []
    for file in inputs:
        if own := [place - file.offset for place in places if 0 <= place - file.offset < file.size]:
            lines += sample_stage_lines(command, files, file, own)
    if not lines:
        return []
    lines.sort()
    sizes = list(accumulate(map(len, lines)))
    bounds = {route_of(lines[bisect.bisect(sizes, sizes[-1] * part // parts)]) for part in range(1, parts)}
    return sorted(bounds - {route_of(lines[0])})


def partition_labels(spark: SparkSession, count: int) -> list[int]:
    """Spark places rows by a hash, so each reducer gets as its label a number that is placed with it."""
    places = spark.range(0, 40 * count, numPartitions=1).selectExpr(f"pmod(hash(id), {count})").collect()
    label_of = {row[0]: label for label, row in enumerate(places)}
    return [label_of[part] for part in range(count)]


def read_splits(spark: SparkSession, inputs: list[InputFile]) -> tuple[DataFrame, int]:
    """The lines, as bytes, in a partition for each split; and how many those are.

    Only a partition's first line is preceded by its split's start, length and file, since columns for those would take
    longer than all the rest.
    """
    inputs = [file for file in inputs if file.size]
    if not inputs:
        return spark.createDataFrame([], "line binary"), 0
    context: Any = spark.sparkContext
    most = context._jvm.org.apache.spark.network.util.JavaUtils.byteStringAsBytes(spark.conf.get(SPLIT_SIZE))
    size = min(most, max(sum(file.size for file in inputs) // context.defaultParallelism + 1, 4 * MEBIBYTE))
    spark.conf.set(SPLIT_SIZE, size)
    spark.conf.set("spark.sql.files.openCostInBytes", size)  # so no two splits share a partition
    text = spark.read.text([re.sub(r"([][*?{}\\])", r"\\\1", file.path) for file in inputs])
    count = sum(-(-file.size // size) if file.can_be_split else 1 for file in inputs)
    if text.rdd.getNumPartitions() != count:
        sys.exit("mrtool: Spark does not give each split a task (unset spark.sql.files.maxPartitionNum)")
    is_first = "monotonically_increasing_id() = shiftleft(bigint(spark_partition_id()), 33)"
    split = "string(input_file_block_start()), string(input_file_block_length()), input_file_name()"
    marked = f"concat_ws(char(10), {split}, value)"
    return text.selectExpr(f"cast(if({is_first}, {marked}, value) AS binary) AS line"), count


class MergedDicts(AccumulatorParam):  # type: ignore[misc]
    """A task that is run again replaces its report."""

    def zero(self, value: dict[Any, Any]) -> dict[Any, Any]:
        return {}

    def addInPlace(self, value1: dict[Any, Any], value2: dict[Any, Any]) -> dict[Any, Any]:
        value1.update(value2)
        return value1


def map_and_reduce(
    spark: SparkSession, command: Command, files: Files, inputs: list[InputFile], text_ends: dict[str, int], folder: str
) -> dict[Split, SplitReport]:
    context, (lines, split_count) = spark.sparkContext, read_splits(spark, inputs)
    # Each reducer would print its own first rows.
    parts = 1 if "top" in command.options else int(command.options.get("parts", split_count))
    bounds = choose_bounds(command, files, inputs, parts)
    labels = partition_labels(spark, len(bounds) + 1)
    # Plain tuples, because a broadcast cannot carry this script's classes.
    by_path = context.broadcast({file.path: tuple(vars(file).values()) for file in inputs})
    reports = context.accumulator({}, MergedDicts())
    map_task = MapTask(command.program.name, command.words, by_path, text_ends, bounds, labels, reports)
    pieces = lines.mapInArrow(map_task, "label long, lines binary").repartition(len(labels), "label")
    rows = pieces.mapInArrow(ReduceTask(command.program.name, command.words, labels), "rows binary")
    rows.selectExpr("cast(rows as string)").write.mode("overwrite").text(folder, compression="none")
    return {Split(*split): SplitReport(*report) for split, report in sorted(reports.value.items())}


def find_text_ends(command: Command, reports: dict[Split, SplitReport]) -> dict[str, int]:
    """The end of the split that holds each file's last line. That is not the last split if the line runs into it."""
    last_splits = {split.path: split for split, report in reports.items() if report.filled_lines}
    for path, split in last_splits.items():
        if split.start and reports[split].filled_lines < int(command.options.get("skip-last", 0)):
            sys.exit(f"mrtool: {path}: the lines of --skip-last fall in two splits (change {SPLIT_SIZE})")
    return {path: split.end for path, split in last_splits.items()}


def run(spark: SparkSession, command: Command, files: Files, temporary: str) -> None:
    inputs = survey(command, files)
    sizes = {file.path: file.size for file in inputs}
    reports = map_and_reduce(spark, command, files, inputs, sizes, temporary)
    if (text_ends := sizes | find_text_ends(command, reports)) != sizes:
        reports = map_and_reduce(spark, command, files, inputs, text_ends, temporary)
    for report in reports.values():
        if report.notes:
            print(report.notes, file=sys.stderr)
    if "fail-empty" in command.options and not any(report.has_rows for report in reports.values()):
        sys.exit("mrtool: the input has no usable records, and --fail-empty was given")
    if "stats" in command.options:
        print(f"mrtool: {len(reports)} map tasks", file=sys.stderr)
    files.publish(temporary, command.output)


def prepare(spark: SparkSession, program: Path) -> None:
    context: Any = spark.sparkContext
    java = float(context._jvm.java.lang.System.getProperty("java.specification.version"))
    version = tuple(map(int, re.findall(r"\d+", spark.version)[:2]))
    if version < LEAST_SPARK or sys.version_info < LEAST_PYTHON or java < LEAST_JAVA:
        sys.exit("mrtool: the Spark driver needs Spark 3.4, Python 3.10 and Java 11, or later")
    if not all(map(importlib.util.find_spec, ["pyarrow", "pandas"])):
        sys.exit("mrtool: the Spark driver and its executors need PyArrow and pandas (pip install 'pyspark[sql]')")
    context.addFile(program.as_uri())
    # It would drop a reducer that gets no rows, and an empty input may still have a row to print.
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    # Before Spark 4 nothing limits a batch's bytes, and a reducer's rows are blocks.
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 2000 if version < (4, 0) else 50_000)


def run_whole_or_not_at_all(spark: SparkSession, command: Command) -> None:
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


def main() -> None:
    command = read_command(sys.argv[1:])
    with SparkSession.builder.appName(f"mrtool {command.words[0]}").getOrCreate() as spark:
        prepare(spark, command.program)
        run_whole_or_not_at_all(spark, command)


if __name__ == "__main__":
    main()
