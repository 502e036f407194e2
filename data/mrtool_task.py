"""The far end of RDD.pipe for mrtool_spark.py, which carries only UTF-8 and gives every partition one command.

It reads       @JSON     start a run: its command, and for a map the split's file name, start and head
               =BASE64   input for the run
               .         its input is complete
               !JSON     the partition could not be read to its end
and writes     a map's stage lines as they are; a reduce's whole lines as =BASE64
               #JSON     a note
               !JSON     the message of a run that failed, before exiting with its status
"""

import base64
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any


def content_of(line: str, mark: str) -> str:
    if not line.startswith(mark):
        print("!" + json.dumps(f"mrtool: a task's input was cut short: {line[1:].strip()}"), flush=True)
        sys.exit(1)
    return line[1:]


def input_blocks() -> Iterator[bytes]:
    while (line := sys.stdin.readline()) != ".\n":
        yield base64.b64decode(content_of(line, "="))


def feed(pipe: IO[bytes]) -> None:
    """If mrtool stops reading, its status says why."""
    with suppress(BrokenPipeError), pipe:
        for block in input_blocks():
            pipe.write(block)


def report(said: str, task: dict[str, Any], status: int) -> None:
    if "name" in task:
        place = f", counting from byte {task['start']}" if task["start"] else ""
        said = said.replace("standard input", ascii(task["name"])[1:-1] + place, 1)
    if status:
        print("!" + json.dumps(" ".join(said.split("\n")).strip() or f"mrtool: a task ended with status {status}"))
    else:
        print(*("#" + json.dumps(note) + "\n" for note in said.splitlines()), sep="", end="", flush=True)


def run(task: dict[str, Any], folder: Path) -> int:
    command, is_map = task["command"], "head" in task
    if is_map:
        (folder / task["name"]).write_bytes(base64.b64decode(task["head"]))
        command.append(f"--layout-from={folder / task['name']}")
    with tempfile.TemporaryFile() as errors:
        output = None if is_map else subprocess.PIPE
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors) as child:
            assert child.stdin
            feed(child.stdin)  # mrtool writes no row before it has read all of its input
            while child.stdout and (lines := child.stdout.readlines(1 << 16)):
                print("=" + base64.b64encode(b"".join(lines)).decode())
        errors.seek(0)
        report(errors.read().decode(errors="replace"), task, child.returncode)
    return child.returncode


def main() -> int:
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as folder:
            if status := run(json.loads(content_of(line, "@")), Path(folder)):
                sys.stdin.read()
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
