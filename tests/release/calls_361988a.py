"""Command lines and API calls that use what release 361988a offers, and the files that they read."""

import shutil
from pathlib import Path

import polite_tui
from tests.release.calls import MODEL
from tests.support import POLITE, ROWS, write_csv

RECORDED = Path(__file__).with_name("361988a")
CORPUS = f"-c requests.csv {MODEL}"
SCORER = f"--scorer mine.scorer {MODEL}"
BLUNT = "Please fix the map. Why did you break it? What is wrong?"
UNUSUAL = "日本語 🙏 🙏 🙏"


FILE_CALLS = {
    f"report {CORPUS} -o a.html --column writer --by team": "<html",
    f"report {CORPUS} -o b.html --no-sentences": "<html",
    f"figure tree please {CORPUS} -o a.svg --kind senses": "<svg",
    f"figure map please {CORPUS} -o b.svg --gray": "<svg",
    f"figure forest {CORPUS} -o c.svg --rows 2 --grey": "<svg",
    f"contrasts {CORPUS} --all -o a.md": "| ",
    f"search please {CORPUS} --sort file -o a.csv": "please",
    f"compare please why {CORPUS} -o a.tex": r"\toprule",
    "groups --by team -c requests.csv -o b.md": "north",
    f"score {SCORER} -f typed.txt -o a.jsonl": '"probabilities"',
}
"""Each has a part of the file that it writes."""


def lay_out_files():
    """Add this release's files to those that `calls.lay_out_files` wrote."""
    for name in ("requests.csv", "mine.scorer", "own.bin", "own.bin.extras"):
        shutil.copy(RECORDED / name, name)
    Path("data").mkdir(exist_ok=True)
    for name in ("notes.json", "history.json"):
        shutil.copy(RECORDED / name, "data")
    write_csv("typed.csv", [(POLITE, "Ada"), (BLUNT, "Ben"), (UNUSUAL, "Cy")], ("text", "writer"))
    Path("typed.txt").write_text(f"{POLITE}\n{BLUNT}\n")
    Path("texts.txt").write_text("".join(f"{text}\n" for text, _ in ROWS))
    Path("labels.txt").write_text("".join(f"{label}\n" for _, label in ROWS))


def open_study(source="requests.csv"):
    settings = polite_tui.Settings(model="tiny", precision="float32", device="cpu")
    return polite_tui.open_corpus(source, settings=settings)


def essence_of(note):
    """Return what a listed note must keep, whichever node it stands on: its words and its sentences."""
    kept = {key: note[key] for key in ("kind", "word", "marked", "name", "note")}
    origin = {key: note["written_on"][key] for key in ("cluster", "against", "corpus", "model")}
    # The span and the text of a use are one string, so that the recorded file has one line for each.
    uses = {f"{use['start']}-{use['end']} {use['text']}" for use in note["sentences"]}
    return kept | origin | {"sentences": sorted(uses)}
