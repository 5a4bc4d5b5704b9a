"""How the files in cdc4923/ were written. It runs only against that release, and need never run again.

PYTHONPATH=CHECKOUT_OF_CDC4923/src:. python tests/release/record_cdc4923.py
"""

import json
import random
import shutil
from pathlib import Path

import polite_tui
from polite_tui.workspace.history import History, Place
from polite_tui.workspace.notebook import Notebook
from polite_tui.workspace.recipe import Recipe
from polite_tui.workspace.trees import Cluster, WordTree
from tests.release import calls
from tests.release.calls import RECORDED
from tests.release.recording import SETTINGS, run, save, scratch_folder
from tests.support import ROWS, save_model, write_csv


def record_vectors():
    Path("utterances.txt").write_text("\n".join(text for text, _ in ROWS))
    neighbours = {}
    for name in ("vectors.bin", "vectors.txt"):
        run(f"style train utterances.txt --size 8 --threads 1 -o {name}")
        shutil.copy(name, RECORDED)
        neighbours[name] = json.loads(run(f"style neighbors please --vectors {name} --json"))
    save(RECORDED / "neighbours.json", neighbours)


def write_corpora():
    """A fifth of the labels are flipped, so that the trees are deep."""
    rng = random.Random(0)
    rows = [
        (text, rng.choice(["polite", "impolite"]) if rng.random() < 0.4 else label) for text, label in ROWS
    ]
    write_csv("unsplit.csv", rows[:120] + rows[:6], lineterminator="\n")
    parts = [(*row, "test" if n % 5 == 0 else "train") for n, row in enumerate(rows[120:180])]
    write_csv("no_dev.csv", parts, ("text", "label", "split"), lineterminator="\n")
    scores = [
        (text, round(rng.gauss(label == "polite", 0.6), 2)) for text, label in ROWS[180:] + ROWS[180:190]
    ]
    write_csv("scored.csv", scores, ("text", "score"), lineterminator="\n")
    for name in ("unsplit.csv", "no_dev.csv", "scored.csv"):
        shutil.copy(name, RECORDED)


def record_notes():
    write_corpora()
    noted = {
        "sample": ["please", "sorry"],
        "unsplit.csv": ["please", "link"],
        "no_dev.csv": ["you"],
        "scored.csv": ["fix", "thanks"],
    }
    sentences, notebook = {}, Notebook()
    for source, words in noted.items():
        workspace = Recipe(source, settings=SETTINGS).open(print)
        sentences[source] = {}
        for word in words:
            tree = WordTree(workspace, word)
            # The first nodes, parents first, are a root, inner nodes and leaves.
            for node in tree.nodes[1:5] or tree.nodes:
                name = f"{word} {node.index}"
                notebook.change(Cluster(tree, node), marked=True, name=name, note=f"On “{name}” [/b] é")
                sentences[source][name] = sorted(example.text for example in tree.examples(node, node.n))
    shutil.copy("data/notes.json", RECORDED)
    save(RECORDED / "noted_sentences.json", sentences)


def record_history():
    history = History(sentences=["Would you mind?", "Mend it, café [/b]"], theme="nord")
    reading = polite_tui.Reading(text_column="body", score_column="stars", cut="3", label_names="bad,good")
    history.visit(Recipe("/corpora/reviews.csv", reading, polite_tui.Settings(seed=2)), Place("fine", 3))
    history.visit(Recipe("wikipedia"), None)
    history.visit(Recipe("sample", settings=SETTINGS), Place("sorry", 1))
    shutil.copy("data/history.json", RECORDED)


with scratch_folder() as folder:
    record_vectors()
    calls.lay_out_files(save_model(Path(folder, "model")))
    record_notes()
    record_history()
