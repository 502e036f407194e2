"""Making inputs, and timing mrtool and its peers on them."""

import heapq
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

from workloads import Workload

POLARS = """
import sys, time, polars as pl
def csv(separator=",", ignore_errors=False, null_values=None, **schema):
    return pl.scan_csv({source}, has_header=False, separator=separator, quote_char=None, schema=schema,
                       ignore_errors=ignore_errors, null_values=null_values)
start = time.perf_counter()
({query}).{sink}({target}{options})
print("seconds", time.perf_counter() - start, file=sys.stderr)
"""
POLARS_SINKS = {"polars": "collect(engine='in-memory').write_", "polars-stream": "sink_"}
POLARS_OPTIONS = {"tsv": ", separator='\\t', include_header=False, quote_style='never'", "csv": "", "jsonl": ""}
DUCKDB_OPTIONS = {"tsv": "FORMAT csv, DELIMITER '\t', HEADER false", "csv": "FORMAT csv", "jsonl": "FORMAT json"}


@dataclass(frozen=True)
class Tools:
    mrtool: Path
    generator: Path
    folder: Path  # for the inputs
    duckdb: str | None
    polars: str | None  # a Python that has it
    runs: int
    seed: int


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    mebibytes: float
    processor_seconds: float


def scratch_folder() -> tempfile.TemporaryDirectory:
    """In memory if possible, so that the disk's speed is not what is measured."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def input_for(tools: Tools, work: Workload) -> Path:
    arguments = [*map(str, work.data), str(tools.seed)]
    path = tools.folder / ("-".join(arguments) + ".txt")
    if not path.exists():
        with path.with_suffix(".part").open("wb") as out:
            subprocess.run([tools.generator, *arguments], stdout=out, check=True)
            os.fsync(out.fileno())
        path.with_suffix(".part").rename(path)
    if work.files == 1:
        return path
    folder = path.with_suffix(f".{work.files}")
    if not folder.exists():
        folder.mkdir()
        with path.open("rb") as lines:
            for number in range(work.files):
                (folder / f"{number:05}.csv").write_bytes(b"".join(islice(lines, work.data[1] // work.files)))
    return folder


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in path.iterdir()) if path.is_dir() else path.stat().st_size


def shell_line(work: Workload, words: list[str], source: Path, target: Path) -> str:
    """The words read standard input and write standard output if the workload is piped."""
    line = shlex.join(words)
    return f"cat {shlex.quote(str(source))} | {line} | cat > {shlex.quote(str(target))}" if work.is_piped else line


def mrtool_line(tools: Tools, work: Workload, source: Path, target: Path) -> str:
    words = [str(tools.mrtool), *work.mrtool.split()]
    if work.is_piped:
        return shell_line(work, words, source, target)
    if work.form == "parts":
        return shlex.join([*words, str(source), "--out-dir", str(target)])
    return f"{shlex.join([*words, str(source)])} > {shlex.quote(str(target))}"


def peer_lines(tools: Tools, work: Workload, source: Path, outputs: Path, prelude: str = "") -> dict[str, str]:
    """The peers write one file where mrtool writes parts, which is the easier task."""
    form = "tsv" if work.form == "parts" else work.form
    pattern = f"{source}/*.csv" if work.files > 1 else str(source)
    lines = {}
    if tools.duckdb and work.duckdb:
        query = work.duckdb.replace("{i}", "/dev/stdin" if work.is_piped else pattern)
        target = "/dev/stdout" if work.is_piped else outputs / "duckdb"
        words = [tools.duckdb, "-c", f"{prelude}COPY ({query}) TO '{target}' ({DUCKDB_OPTIONS[form]})"]
        lines["duckdb"] = shell_line(work, words, source, outputs / "duckdb")
    for name, sink in POLARS_SINKS.items() if tools.polars and work.polars else ():
        code = POLARS.format(
            source="sys.stdin.buffer.read()" if work.is_piped else repr(pattern),
            query=work.polars.replace("{i}", pattern),
            sink=sink + ("ndjson" if form == "jsonl" else "csv"),
            target="sys.stdout.buffer" if work.is_piped else repr(str(outputs / name)),
            options=POLARS_OPTIONS[form],
        )
        lines[name] = shell_line(work, [tools.polars, "-c", code], source, outputs / name)
    return lines


def run_once(line: str) -> Timing | str:
    """The timing, or what the command said if it failed. Polars reports its own time, without Python's start."""
    start = time.perf_counter()
    command = ["bash", "-o", "pipefail", "-c", line]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        said = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        return said.strip()[-300:] or "failed"
    own = re.search(r"^seconds (\S+)$", said, re.MULTILINE)
    return Timing(float(own[1]) if own else seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def time_in_turn(lines: dict[str, str], outputs: Path, runs: int) -> dict[str, Timing]:
    """Median seconds and peak memory of each command. Each writes to its own name in `outputs`."""
    timings = {name: [] for name in lines}
    for _ in range(runs):
        for name, line in lines.items():
            remove(outputs / name)
            timing = run_once(line)
            if isinstance(timing, str):
                sys.exit(f"{name} failed: {timing}")
            timings[name].append(timing)
    return {
        name: replace(sorted(done)[len(done) // 2], mebibytes=max(run.mebibytes for run in done))
        for name, done in timings.items()
    }


def cells_of(line: str) -> list[str]:
    if line.startswith("{"):
        return [str(value) for value in json.loads(line).values()]
    return re.split(r"[\t,]| {2,}", re.sub(r"(?<=-\d\d) (?=\d\d:)", "T", line.strip()))


def same_cell(ours: str, theirs: str) -> bool:
    if ours == theirs:
        return True
    try:
        return math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-9)
    except ValueError:
        return ours == theirs.rstrip("0").rstrip(".")


def lines_of(path: Path):
    with ExitStack() as stack:
        yield from heapq.merge(
            *(stack.enter_context(file.open()) for file in (path.iterdir() if path.is_dir() else [path]))
        )


def first_difference(work: Workload, ours: Path, theirs: Path) -> str | None:
    """Compares the number of rows, and the cells of every 97th."""
    our_lines = islice(lines_of(ours), int("--to table" in work.mrtool), None)
    for number, (one, other) in enumerate(zip_longest(our_lines, lines_of(theirs))):
        if one is None or other is None:
            return f"the row counts differ at row {number + 1}"
        is_sampled = number % 97 == int(work.form == "csv")
        if is_sampled and not all(
            same_cell(*pair) for pair in zip_longest(cells_of(one), cells_of(other), fillvalue="")
        ):
            return f"row {number + 1} is {one!r}, but the peer's is {other!r}"
    return None
