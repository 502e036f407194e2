"""Starting Spark on this machine, with two executor processes of one core each."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

DRIVER = Path(__file__).resolve().parents[2] / "data" / "mrtool_spark.py"
SUBMIT = ["spark-submit", "--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]


def spark_environment(mrtool: str) -> dict[str, str]:
    submit = shutil.which("spark-submit") or sys.exit("spark-submit is not on PATH")
    python = shutil.which("python3", path=Path(submit).parent) or sys.executable
    finder = "import os, pyspark; print(os.path.dirname(pyspark.__file__))"
    home = os.environ.get("SPARK_HOME") or subprocess.check_output([python, "-c", finder], text=True).strip()
    defaults = {"SPARK_HOME": home, "SPARK_SCALA_VERSION": "2.13", "PYSPARK_PYTHON": python}
    return defaults | dict(os.environ) | {"SPARK_LOCAL_IP": "127.0.0.1", "MRTOOL": mrtool}
