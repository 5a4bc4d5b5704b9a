"""How the files in 60dc375/ were written. It runs only against that release, and need never run again.

PYTHONPATH=CHECKOUT_OF_60DC375/src:. python tests/release/record_60dc375.py
"""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import polite_tui
from polite_tui.build.recipe import Recipe
from polite_tui.codes.book import Given, Item
from polite_tui.study.findings import Findings
from polite_tui.study.hits import selections_of
from polite_tui.study.lookup import find_tree
from polite_tui.study.search import search
from polite_tui.study.selection import NodeAddress
from polite_tui.study.subject import Subject
from polite_tui.userdata.history import History
from polite_tui.userdata.opening import open_notes
from tests.release.calls import MODEL
from tests.release.recording import SETTINGS, run, save, scratch_folder
from tests.support import save_model, write_csv

RECORDED = Path(__file__).with_name("60dc375")
WRAPPINGS = [
    "{}",
    "<p>{}</p>",
    "{}\n-- \nLamps Ltd",
    "{}\n\nThanks,\nOle",
    "{}\n\nIda wrote:\n> Where is it?",
]


def write_corpora():
    """These model-written texts have mail, HTML, ligatures and ß, which later releases read differently."""
    rng, rows = random.Random(0), []
    for number in range(120):
        things = " ".join(rng.sample(["page", "table", "link", "draft", "photo", "list", "note", "map"], 4))
        opening, score = rng.choice([("Could you please conﬁrm", 1), ("Why not mend the Straße", -1)])
        text = rng.choice(WRAPPINGS).format(f"{opening} {things} {number}?")
        rows.append((text, round(rng.gauss(score, 0.7), 2), f"writer {number % 40}"))
    others = [(f"Note {text}", *rest) for text, *rest in rows]
    for name, part in (("mail.csv", rows), ("part.csv", rows[:30]), ("stripped.csv", others)):
        shutil.copy(write_csv(name, part, ("text", "score", "writer"), lineterminator="\n"), RECORDED)


def record_codes():
    """The part shares the whole's codes, and has given one. The third corpus was coded under --strip."""
    both = polite_tui.Reading(strip=["html", "replies"])
    for recipe, rows in (
        (Recipe("mail.csv"), range(0, 120, 4)),
        (Recipe("part.csv"), [1]),
        (Recipe("stripped.csv", both), range(20)),
    ):
        opened = recipe.open(print).opened
        for row in rows:
            start = opened.as_read.texts[row].find("please")
            item = Item(row, start, start + len("please")) if start > 0 else Item(row)
            opened.codes.change({item: Given(f"{recipe.source} {row}", "read")})
        opened.codes.describe("spare", "It has no use yet.")
    lines = {"mail.csv": "", "part.csv": "", "stripped.csv": "--strip html --strip replies"}
    save(
        RECORDED / "codes.json",
        {name: json.loads(run(f"codes list -c {name} {more} --json")) for name, more in lines.items()},
    )
    with closing(sqlite3.connect("data/codes.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE corpora SET location = replace(location, ?, '/corpora')", (str(Path.cwd()),))
        database.execute("VACUUM")
    shutil.copy("data/codes.sqlite", RECORDED)


def record_notes():
    builder = Recipe("mail.csv", settings=SETTINGS).open(print)
    built = builder.build()
    notes = open_notes(builder, built)
    phrases = [each for each in Findings(built).listed(unconfirmed=True) if each.kind == "phrase"]
    subjects = {
        **{
            word: find_tree(built, word, "senses").branch(0).subject
            for word in ("straße", "conﬁrm", "please", "lamps")
        },
        "gain tree": find_tree(built, "straße", "gain").branch(0).subject,
        "query": search(built, selections_of("the straße")).subject,
        "phrase": Subject.of(next(each for each in phrases if "straße" in each.a.name)),
    }
    for name, subject in subjects.items():
        notes.change(subject, marked=True, name=name, note=f"On {name}")
    shutil.copy("data/notes.json", RECORDED)
    listed = json.loads(run(f"notes -c mail.csv {MODEL} --examples 999 --json"))
    save(RECORDED / "noted_uses.json", {note["name"]: len(note["sentences"]) for note in listed})


def record_history():
    history = History(sentences=["Would you mind?"], theme="nord")
    settings = polite_tui.Settings(control=["team"], unit="row", language="es")
    history.visit(
        Recipe("/corpora/a.csv", polite_tui.Reading(strip="html"), settings), NodeAddress("puede", 1)
    )
    history.visit(Recipe("sample"), None)
    shutil.copy("data/history.json", RECORDED)


RECORDED.mkdir(exist_ok=True)
with scratch_folder() as folder:
    Path("tiny").symlink_to(save_model(Path(folder, "model")))
    write_corpora()
    record_codes()
    record_notes()
    record_history()
