import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_alone_does_all_three_jobs(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    code = (
        "import json, sys, numhg; news = sys.stdin.read(); "
        "print(json.dumps([numhg.__file__, numhg.fill(news, '$____K Raised for Crew').ans, "
        "numhg.check(news, '$184M Raised for Crew').ok, '184' in numhg.write(news).headline]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=(ROOT / "examples/article.txt").read_bytes(),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(done.stdout) == [str(tmp_path / "site/numhg/__init__.py"), "184", False, True]
    assert wheel.stat().st_size < 40_000_000
