"""Times mrtool beside DuckDB and Polars, checks that their rows agree, and prints Markdown tables.

The sets are core, wide, analysis, compressed, scaling, spill and spark; a workload's name runs it alone.
"""

import argparse
import os
import runpy
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from timing import (
    Timing,
    Tools,
    first_difference,
    input_for,
    mrtool_line,
    peer_lines,
    run_once,
    scratch_folder,
    size_of,
    time_in_turn,
)
from workloads import ANALYSIS, CORE, WIDE, Workload, with_flags

ROOT = Path(__file__).resolve().parents[2]
SPILLED = ["sma-shuffled", "range-sort", "version-diff", "mean-many-keys"]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def shown(timing: Timing | None) -> str:
    return f"{timing.seconds:.3f} s, {timing.mebibytes:.0f} MiB" if timing else "-"


def floor_seconds(tools: Tools, source: Path, size: int, outputs: Path) -> float:
    """Merely reading the input and writing as many bytes as the output has, one after the other."""
    files = shlex.quote(str(source)) + ("/*" if source.is_dir() else "")
    line = f"cat {files} > /dev/null; dd if=/dev/zero of={outputs}/floor bs=1M count={size} iflag=count_bytes"
    return time_in_turn({"floor": line}, outputs, tools.runs)["floor"].seconds


def race(tools: Tools, name: str, work: Workload) -> bool:
    source = input_for(tools, work)
    with scratch_folder() as folder:
        outputs = Path(folder)
        peers = peer_lines(tools, work, source, outputs)
        ours = mrtool_line(tools, work, source, outputs / "mrtool")
        timings = time_in_turn({**peers, "mrtool": ours}, outputs, tools.runs)
        wrong = first_difference(work, outputs / "mrtool", outputs / next(iter(peers))) if peers else None
        floor = floor_seconds(tools, source, size_of(outputs / "mrtool"), outputs)
    mrtool = timings.pop("mrtool")
    polars = min((timings[peer] for peer in timings if peer != "duckdb"), key=lambda run: run.seconds, default=None)
    ratio = f"{min(run.seconds for run in timings.values()) / mrtool.seconds:.1f}x" if timings else "-"
    cells = [shown(mrtool), shown(timings.get("duckdb")), shown(polars), f"{floor:.3f} s"]
    print_row(name, f"{size_of(source) / 1e6:.0f} MB", f"WRONG: {wrong}" if wrong else ratio, *cells)
    return not wrong


def alone(tools: Tools, works: dict[str, Workload]) -> dict[str, Timing]:
    """Each one's best of some runs in a row, since the first ones wait for the input and for fresh memory."""
    timings = {}
    for name, work in works.items():
        with scratch_folder() as folder:
            lines = {name: mrtool_line(tools, work, input_for(tools, work), Path(folder, name))}
            timings[name] = min(time_in_turn(lines, Path(folder), 1)[name] for _ in range(2 * tools.runs))
    return timings


def scaled(work: Workload, factor: float) -> Workload:
    return replace(work, data=(work.data[0], int(work.data[1] * factor), work.data[2]))


def process_milliseconds(command: list[str]) -> float:
    times = []
    for _ in range(300):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def scaling(tools: Tools) -> None:
    print_heading("workload", "2 threads over 1", "one core idle", "time for all rows over a tenth")
    for name, work in CORE.items():
        runs = alone(
            tools,
            {
                "one": with_flags(work, "-j 1"),
                "two": with_flags(work, "-j 2"),
                "tenth": with_flags(scaled(work, 0.1), "-j 2"),
            },
        )
        one, two, tenth = (run.seconds for run in runs.values())
        idle = max(2 - runs["two"].processor_seconds / two, 0)
        print_row(name, f"{one / two:.2f}x", f"{idle:.0%}", f"{two / tenth:.1f}x")
    clean = CORE["sma-shuffled"]
    works = {"clean": clean, "quoted": replace(clean, data=("prices-quoted", *clean.data[1:]))}
    pace = {name: run.seconds / size_of(input_for(tools, works[name])) for name, run in alone(tools, works).items()}
    print(f"\nWith a header, quotes and CRLF: {pace['quoted'] / pace['clean']:.2f}x the clean file's time per byte.")
    sample = str(ROOT / "data" / "gupiao.txt")
    ours, cat = (process_milliseconds([*words, sample]) for words in ([str(tools.mrtool), "sma"], ["cat"]))
    print(f"The 15-row sample as a whole process: {ours:.2f} ms, and {cat:.2f} ms for cat.")


def compressed(tools: Tools) -> None:
    """A folder of gzipped logs, beside decompressing it on all the cores and keeping nothing."""
    work = replace(ANALYSIS["access-clients"], files=12)
    with scratch_folder() as folder:
        logs = Path(shutil.copytree(input_for(tools, work), Path(folder, "logs")))
        subprocess.run(["gzip", "-r", logs], check=True)
        gunzip = f"printf '%s\\n' {logs}/* | xargs -n 1 -P {os.cpu_count()} gzip -dc"
        lines = {
            "mrtool": mrtool_line(tools, work, logs, Path(folder, "mrtool")),
            "gzip": f"{gunzip} > /dev/null",
            "piped": f"{gunzip} | cat > /dev/null",
        }
        ours, bare, piped = (run.seconds for run in time_in_turn(lines, Path(folder), tools.runs).values())
    print(f"\nTwelve gzipped logs: {ours:.2f} s. gzip alone takes {bare:.2f} s, and {piped:.2f} s into a pipe.")


def duckdb_under_limit(tools: Tools, work: Workload) -> str:
    """Its time under 256 MB, or under the least doubling of that with which it finishes."""
    for limit in (256, 512, 1024, 2048, 4096) if tools.duckdb else ():
        with scratch_folder() as folder:
            prelude = f"SET memory_limit='{limit}MB'; SET temp_directory='{tools.folder}/duckdb-spill'; "
            timing = run_once(peer_lines(tools, work, input_for(tools, work), Path(folder), prelude)["duckdb"])
        if isinstance(timing, Timing):
            return f"{shown(timing)} (limit {limit} MB)"
    return "-"


def spill(tools: Tools) -> None:
    print_heading("ten times the rows of", "`--memory 256M`", "time per row over in memory", "DuckDB")
    for name in SPILLED:
        large = with_flags(scaled(CORE[name], 10), f"--memory 256M --temp-dir {tools.folder}")
        runs = alone(tools, {"memory": CORE[name], "disk": large})
        slowdown = runs["disk"].seconds / 10 / runs["memory"].seconds
        print_row(name, shown(runs["disk"]), f"{slowdown:.2f}x", duckdb_under_limit(tools, large))
        input_for(tools, large).unlink()


def spark(tools: Tools) -> None:
    environment = runpy.run_path(str(ROOT / "tests" / "spark" / "environment.py"))
    variables = environment["spark_environment"](str(tools.mrtool)) | {"PYTHONPATH": str(ROOT / "data")}
    inputs = [f"sma={input_for(tools, CORE['sma-shuffled'])}", f"summary={input_for(tools, ANALYSIS['summary'])}"]
    print_heading("job", "input", "ratio", "mrtool on Spark", "Spark SQL")
    command = [*environment["SUBMIT"], Path(__file__).with_name("spark.py"), *inputs]
    run = subprocess.run(
        command, env=variables | {"PYTHONDONTWRITEBYTECODE": "1"}, capture_output=True, text=True, check=False
    )
    rows = [line for line in run.stdout.splitlines() if line.startswith("|")]
    print("\n".join(rows))
    if run.returncode or "WRONG" in run.stdout:
        sys.exit(run.stdout[-2000:] + run.stderr[-2000:])


def find_peers(folder: Path) -> tuple[str | None, str | None]:
    duckdb = shutil.which("duckdb", path=folder / "bin") or shutil.which("duckdb")
    python = shutil.which("python", path=folder / "bin") or sys.executable
    has_polars = subprocess.run([python, "-c", "import polars"], capture_output=True, check=False).returncode == 0
    for name, is_there in ("DuckDB", duckdb), ("Polars", has_polars):
        if not is_there:
            print(f"{name} is missing, so it is left out of every ratio (`make bench-peers` installs it).")
    return duckdb, python if has_polars else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", default=["core", "wide", "analysis", "compressed", "scaling"]
    )
    parser.add_argument("--mrtool", type=Path, default=ROOT / "mrtool")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="holds the generator, peers and inputs")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    build = options.build.resolve()
    (build / "bench-inputs").mkdir(exist_ok=True)
    peers = find_peers(build / "peers")
    tools = Tools(
        options.mrtool.resolve(), build / "generate", build / "bench-inputs", *peers, options.runs, options.seed
    )
    sets = {"core": CORE, "wide": WIDE, "analysis": ANALYSIS}
    sets |= {name: {name: work} for name, work in (CORE | WIDE | ANALYSIS).items()}
    checks = {"compressed": compressed, "scaling": scaling, "spill": spill, "spark": spark}
    if unknown := [name for name in options.names if name not in sets | checks]:
        parser.error(f"there is no {unknown[0]}; choose from {', '.join(sets | checks)}")
    works = {name: work for chosen in options.names for name, work in sets.get(chosen, {}).items()}
    if works:
        print_heading("workload", "input", "ratio", "mrtool", "DuckDB", "Polars", "read + write")
    agreed = [race(tools, name, work) for name, work in works.items()]
    for name in options.names:
        if name in checks:
            checks[name](tools)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
