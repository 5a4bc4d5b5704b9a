import re
import shutil
import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    ignored = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path_factory.mktemp("wheel") / "source", True, ignored)
    shutil.rmtree(source / "build", ignore_errors=True)
    return source


@pytest.fixture(scope="module")
def wheel(source):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", source.parent, source], check=True
    )
    with zipfile.ZipFile(next(source.parent.glob("*.whl"))) as wheel:
        yield wheel


def test_the_wheel_has_one_name_and_every_file(source, wheel, tmp_path):
    package = shutil.copytree(source / "src/polite_tui", tmp_path / "followed/polite_tui")
    expected = {file.relative_to(package.parent).as_posix() for file in package.rglob("*") if file.is_file()}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert {
        "polite_tui/tui/app.tcss",
        "polite_tui/analysis/reading/sample.tsv",
        "polite_tui/py.typed",
    } < expected
    assert wheel.getinfo("polite_tui/analysis/style/english.safetensors").file_size <= 8_000_000


def test_the_wheel_declares_and_credits_all_its_data(wheel):
    about = next(name for name in wheel.namelist() if name.endswith("/METADATA")).removesuffix("METADATA")
    metadata = message_from_bytes(wheel.read(about + "METADATA"))
    assert metadata["License-Expression"].split(" AND ") == [
        "MIT",
        "CC-BY-4.0",
        "CC-BY-SA-4.0",
        "BSD-3-Clause",
        "LicenseRef-WordNet-3.0",
    ]
    texts = {
        name: wheel.read(f"{about}licenses/{name}").decode() for name in metadata.get_all("License-File")
    }
    assert "Princeton University" in texts["analysis/style/WORDNET-LICENSE.txt"]
    data = [name for name in wheel.namelist() if name.endswith((".safetensors", ".extras", ".tsv"))]
    authors = re.findall(r"\(([\w-]+) et al\. \d+\) \|", (ROOT / "docs/style-vectors.md").read_text())
    assert data
    assert authors
    assert [each for each in data + authors if each not in texts["NOTICE"]] == []
