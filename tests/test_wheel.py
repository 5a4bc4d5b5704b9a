import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_has_one_name_and_every_file(tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", True, shutil.ignore_patterns(".*", "*.egg-info", "__pycache__")
    )
    shutil.rmtree(source / "build", ignore_errors=True)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source], check=True
    )
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    package = shutil.copytree(source / "src/polite_tui", tmp_path / "followed/polite_tui")
    expected = {file.relative_to(package.parent).as_posix() for file in package.rglob("*") if file.is_file()}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert {
        "polite_tui/tui/app.tcss",
        "polite_tui/analysis/reading/sample.tsv",
        "polite_tui/py.typed",
    } < expected
    assert wheel.getinfo("polite_tui/analysis/style/english.safetensors").file_size <= 8_000_000
