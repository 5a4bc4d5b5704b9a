"""How the files in 361988a/ were written. It runs only against that release, and need never run again.

PYTHONPATH=CHECKOUT_OF_361988A/src:. python tests/release/record_361988a.py
"""

import json
import random
import shutil
from pathlib import Path

import polite_tui
from polite_tui.build.recipe import Recipe
from polite_tui.study.findings import ContrastFilter, Findings
from polite_tui.study.lookup import find_tree
from polite_tui.study.nodes import NodeAddress
from polite_tui.study.search import search
from polite_tui.study.trees import Branch
from polite_tui.userdata.history import History
from polite_tui.userdata.opening import open_notes
from tests.release import calls, calls_361988a
from tests.release.calls_361988a import CORPUS, RECORDED, SCORER
from tests.release.recording import SETTINGS, run, save, scratch_folder
from tests.support import ROWS, save_model, write_csv


def write_corpus():
    """Compose requests from parts, each of which moves the score. Few of them are near copies."""
    rng = random.Random(0)
    openings = {"": 0, "Hi there! ": 0.5, "Thanks a lot! ": 0.8, "What is wrong? ": -0.8, "Stop it. ": -0.6}
    requests = {
        "Please {}.": -1.2,
        "Could you please {}?": 1,
        "Would you {}, please?": 0.8,
        "Why can't you {}?": -1,
    }
    verbs = ["check", "fix", "move", "read", "mend", "undo"]
    things = ["page", "table", "link", "draft", "photo", "list", "title", "note", "map", "source"]
    rows = []
    for number in range(200):
        opening, request = rng.choice(list(openings)), rng.choice(list(requests))
        first, second, third, fourth = rng.sample(things, 4)
        wish = f"{rng.choice(verbs)} {rng.choice(['the', 'my', 'a'])} {first} {second}"
        text = f"{opening}{request.format(wish)} The {third} is a {fourth}."
        score = round(rng.gauss(openings[opening] + requests[request], 0.9), 2)
        rows.append((text, score, rng.choice(["north", "south", "west"]), f"writer {number % 50}"))
    write_csv("requests.csv", rows, ("text", "score", "team", "writer"), lineterminator="\n")
    shutil.copy("requests.csv", RECORDED)


def record_scorer():
    run(f"build {CORPUS} --save-scorer mine.scorer")
    shutil.copy("mine.scorer", RECORDED)
    Path("to_score.txt").write_text("Could you please fix the map?\nPlease stop. Why did you break it?\n")
    scored = map(json.loads, run(f"score {SCORER} --file to_score.txt --json").splitlines())
    scorer = polite_tui.load_scorer("mine.scorer", model="tiny")
    figures = {
        each["text"]: {key: each[key] for key in ("score", "bias", "wording", "tone")} for each in scored
    }
    save(RECORDED / "scores.json", {"labels": scorer.labels, "credit": scorer.credit, "texts": figures})


def record_vectors():
    """Train vectors whose extras have every part: a meaning, a scale, a register and synonyms."""
    Path("utterances.txt").write_text("\n".join(text for text, _ in ROWS))
    Path("seeds.tsv").write_text("why\tthanks\nstop\twould\nwrong\tcould\n")
    thesaurus = Path("thesaurus")
    thesaurus.mkdir()
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc", "cntlist.rev"):
            (thesaurus / name).touch()
    synonyms = ["page", "draft", "note", "list", "table"]
    (thesaurus / "data.noun").write_text(f"01 0 n 05 {' 0 '.join(synonyms)} 0 000 | a piece of writing\n")
    (thesaurus / "index.noun").write_text("".join(f"{word} n 1 0 1 0 01\n" for word in synonyms))
    run(
        "style train utterances.txt -o own.bin --size 16 --threads 1 --add-meaning --model tiny"
        " --seeds seeds.tsv --axis curt,kind --wordnet thesaurus"
    )
    for name in ("own.bin", "own.bin.extras"):
        shutil.copy(name, RECORDED)
    found = {
        word: json.loads(run(f"style neighbors {word} --vectors own.bin --json"))
        for word in ("thanks", "page")
    }
    save(RECORDED / "neighbours.json", found)


def record_notes():
    """On each kind of subject, write a bare mark, a name alone, a text alone, and all three together."""
    builder = Recipe("requests.csv", settings=SETTINGS).open(print)
    built, notes = builder.build(), open_notes(builder)
    contrasts = Findings(built).listed(unconfirmed=True)

    def nodes(kind, *words):
        """Return the first word's root, and a leaf of each other word."""
        first, *others = (find_tree(built, word, kind) for word in words)
        return [Branch(first, first.root), *(Branch(tree, tree.root.leaves()[0]) for tree in others)]

    sense_rows = {each.word: each for each in reversed(contrasts) if each.kind == "sense"}
    phrases = [each for each in contrasts if each.kind == "phrase" and ContrastFilter().passes(each)]
    opening_please = next(each for each in phrases if each.a.name == "^ please")
    pairs = [("could you", "would you"), ("^ please", "please"), ("@gratitude", "why"), ("my", "a")]
    subjects = {
        "gain node": nodes("gain", "you", "the", "map", "please"),
        "sense node": nodes("senses", "is", "the", "map", "please"),
        "sense row": [sense_rows[word] for word in ("a", "the", "you", "please")],
        "phrase": [*[each for each in phrases if each is not opening_please][:3], opening_please],
        "query": [search(built, query) for query in ("/[Ww]hy/", "@gratitude", "thank*", "could|would you")],
        "pair of queries": [search(built, *pair) for pair in pairs],
    }
    for kind, (only_marked, only_named, only_noted, complete) in subjects.items():
        notes.change(only_marked, marked=True)
        notes.change(only_named, name=f"a named {kind}")
        notes.change(only_noted, note=f"A {kind} without a name")
        notes.change(complete, marked=True, name=f"my {kind}", note=f"On “{kind}” [/b] é")
    shutil.copy("data/notes.json", RECORDED)
    listed = json.loads(run(f"notes {CORPUS} --examples 999 --json"))
    assert len(listed) == 4 * len(subjects)
    save(RECORDED / "listed_notes.json", [calls_361988a.essence_of(note) for note in listed])


def record_history():
    history = History(sentences=["Would you mind?", "Mend it, café [/b]"], theme="nord")
    joined = polite_tui.Reading(score_column="stars", speaker_column="writer", where=["team!=north"])
    lines = polite_tui.Reading(no_header=True, labels_file=["/corpora/labels.txt"])
    settings = polite_tui.Settings(seed=2, use_middle=False)
    history.visit(Recipe.of(["/corpora/a.csv", "/corpora/b.csv"], joined, settings), NodeAddress("fine", 3))
    history.visit(Recipe("/corpora/lines.txt", lines), None)
    history.visit(Recipe("sample", settings=SETTINGS), NodeAddress("sorry", 0, "senses"))
    shutil.copy("data/history.json", RECORDED)


RECORDED.mkdir(exist_ok=True)
with scratch_folder() as folder:
    calls.lay_out_files(save_model(Path(folder, "model")))
    write_corpus()
    record_scorer()
    record_vectors()
    record_notes()
    record_history()
