"""Runs every job on Spark, with two executor processes and many splits, and compares with one process.

usage: check_spark.py MRTOOL      with spark-submit on PATH, from a PySpark package or a Spark distribution
"""

import gzip
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from environment import DRIVER, SUBMIT, spark_environment

MRTOOL = sys.argv.pop(1)
SPLIT_SIZE = 60_000
SETTINGS = {"spark.sql.files.maxPartitionBytes": SPLIT_SIZE, "spark.task.maxFailures": 1}
SETTINGS |= {"spark.hadoop.mapreduce.output.fileoutputformat.compress": "true"}


def prices(seed: int, rows: int) -> bytes:
    """Only the head settles the day and the mark, keys are in GBK, and times and values tie."""
    chance = random.Random(seed)
    lines = ["Closing prices", "symbol;date;it's $(the) close", "A;13/01/2024;1,5"]
    for _ in range(rows):
        key = chance.choice(["A", "B;x", "浦发", "招商", f"K{chance.randrange(300)}"])
        day, month, whole = (chance.randint(1, 9) for _ in range(3))
        lines.append(f'"{key}";0{day}/0{month}/2024;{whole},{chance.randint(100, 140)}')
    return "\r\n".join(lines).encode("gbk")


class OnSpark(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "in").mkdir()
        (self.folder / "in" / "a [1].csv").write_bytes(prices(1, 9000))
        (self.folder / "in" / "b%20.csv").write_bytes(prices(2, 6000))

    def submit(self, *words: str) -> subprocess.CompletedProcess:
        settings = [word for name, value in SETTINGS.items() for word in ("--conf", f"{name}={value}")]
        command = [*SUBMIT, *settings, DRIVER, *words, "in", "out"]
        run = subprocess.run(
            command, cwd=self.folder, env=spark_environment(MRTOOL), capture_output=True, timeout=600, check=False
        )
        run.stdout = (run.stdout + run.stderr).decode(errors="replace")
        return run

    def check_job(self, *words: str, header_lines: int = 0, least_parts: int = 2) -> str:
        run = self.submit(*words, "--parts", "3", "--stats")
        self.assertEqual(run.returncode, 0, re.sub(r"(?m)^(\tat |.* INFO ).*\n", "", run.stdout)[-4000:])
        self.assertGreater(int(re.search(r"(\d+) map tasks", run.stdout)[1]), 3)
        self.assertTrue((self.folder / "out" / "_SUCCESS").exists())
        parts = [part.read_bytes().splitlines(True) for part in sorted((self.folder / "out").glob("part-r-*"))]
        self.assertGreaterEqual(len(parts), least_parts)
        rows = parts[0][:header_lines] + [row for part in parts for row in part[header_lines:]]
        self.assertEqual(b"".join(rows), subprocess.check_output([MRTOOL, *words, "-q", "in"], cwd=self.folder))
        return run.stdout

    def check_refusal(self, pattern: str, *words: str):
        run = self.submit(*words)
        self.assertNotEqual(run.returncode, 0)
        self.assertRegex(run.stdout, re.compile(pattern, re.MULTILINE))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["in"])

    def append(self, text: bytes):
        with (self.folder / "in" / "b%20.csv").open("ab") as file:
            file.write(text)

    def test_moving_average(self):
        self.check_job("sma", "-w", "3,20d", "-v", "it's $(the) close")

    def test_mean_with_a_bad_row_skipped(self):
        self.append(b"\nA;01/01/2024;oops\n")
        self.assertIn(
            "skipped 1 bad row", self.check_job("mean", "-k", ":file,1", "--skip-bad", "--to=csv", header_lines=1)
        )

    def test_range_sort(self):
        self.check_job("range-sort", "-r", header_lines=1)

    def test_the_top_of_json_lines(self):
        shutil.rmtree(self.folder / "in")
        (self.folder / "in").write_text("".join(f'{{"n": {n}, "v": {n * 7 % 500}}}\n' for n in range(20000)))
        self.check_job("range-sort", "-v", "v", "--top", "90", least_parts=1)

    def test_summary_of_access_logs(self):
        shutil.rmtree(self.folder / "in")
        (self.folder / "in").mkdir()
        line = '192.0.2.{} - - [06/May/2024:09:12:40 +0200] "GET / HTTP/1.1" 200 {}\n'
        log = "".join(line.format(n % 200, n * 7 % 999) for n in range(5000)).encode()
        (self.folder / "in" / "a.log").write_bytes(log)
        (self.folder / "in" / "b.log.gz").write_bytes(gzip.compress(log))
        self.check_job("summary", "-k", ":file,client", "-v", "bytes", "-a", "p95,distinct,last")

    def test_traffic_sum_under_a_footer(self):
        self.append(b"\nEnd of report\n")
        self.check_job("traffic-sum", "-k", "1", "-v", "3,-1")

    def write_total_across_splits(self):
        """The last split starts within the total, and so has no line. A row like it ends the first split."""
        shutil.rmtree(self.folder / "in")
        rows = [f"k{n % 90:04},{n % 10}\n" for n in range(4 * SPLIT_SIZE // 8 - 1)]
        rows[SPLIT_SIZE // 8] = "Total,1\n"
        (self.folder / "in").write_text("".join(rows) + "Total,1234567\n")

    def test_a_total_is_asked_about(self):
        self.write_total_across_splits()
        self.check_refusal(rf"^mrtool: in, counting from byte {3 * SPLIT_SIZE}:.*total", "mean", "-k1", "-v2")

    def test_a_total_is_left_out(self):
        self.write_total_across_splits()
        self.check_job("mean", "-k1", "-v2", "--skip-last", "1")

    def test_an_empty_input_is_counted(self):
        for file in (self.folder / "in").iterdir():
            file.write_bytes(b"")
        self.assertEqual(self.submit("summary").returncode, 0)
        self.assertEqual((self.folder / "out" / "part-r-00000").read_text(), "0\n")

    def test_mrtool_checks_the_options(self):
        self.check_refusal(r"^mrtool: there is no option --windw; did you mean --window", "sma", "--windw", "3")

    def test_version_diff(self):
        self.check_job("version-diff", "-k", "1", "-v", "3", header_lines=1)

    def test_minmax_count_of_xml(self):
        shutil.rmtree(self.folder / "in")
        rows = (f'<row UserId="{n * 7 % 500}" CreationDate="2020-01-{n % 28 + 1:02}"/>\n' for n in range(9000))
        (self.folder / "in").write_text('<?xml version="1.0"?>\n<rows>\n' + "".join(rows) + "</rows>\n")
        self.check_job("minmax-count")

    def test_a_bad_row_fails_the_job_with_its_message(self):
        self.append(b"\nA;01/01/2024;18O,5\n")
        self.check_refusal(r'^mrtool: b%20.csv, counting from byte \d+:\d+: .*"18O,5" is not a number', "mean", "-k1")

    def test_a_quoted_line_break_is_refused(self):
        self.append(b'\n"two\nlines";01/01/2024;1\n')
        self.check_refusal(r"^mrtool: .*cannot be split", "mean", "-k1", "--skip-bad")


if __name__ == "__main__":
    unittest.main(verbosity=2)
