"""Command lines and API calls that use what release 361988a offers, and the files that they read."""

import shutil
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path

import polite_tui
from tests.release.calls import MODEL, parameters_of
from tests.support import POLITE, ROWS, write_csv

RECORDED = Path(__file__).with_name("361988a")
CORPUS = f"-c requests.csv {MODEL}"
LABELLED = f"-c plain.csv {MODEL}"
SCORER = f"--scorer mine.scorer {MODEL}"
BLUNT = "Please fix the map. Why did you break it? What is wrong?"
UNUSUAL = "日本語 🙏 🙏 🙏"

JSON_CALLS = [
    "info -c requests.csv",
    "info -c plain.csv -c wrong.csv",
    "info -c requests.csv --where team!=north --speaker-column writer",
    "info -c odd.csv --text-column said --label-column kind --encoding cp1252",
    "info -c plain.csv --no-header --text-column 1 --label-column 2 --where 2!=label",
    "info -c texts.txt --labels-file labels.txt",
    f"build {CORPUS} --save-scorer again.scorer --force",
    f"contrasts {CORPUS} --all --punctuation --examples 1 --cross requests.csv",
    f"contrasts {CORPUS} --kind sense --word please --all --examples 1",
    f"contrasts {LABELLED} --kind phrase --label polite --all",
    f"search please {CORPUS} --sort left --clusters",
    f"search /[Ww]hy/ {LABELLED} --sort right",
    f"compare please why {CORPUS} --examples 1",
    "compare @gratitude -c requests.csv --label-column team --label north",
    "groups --by team -c requests.csv",
    f"tree please {CORPUS}",
    f"tree please --kind senses {CORPUS}",
    f"patterns {CORPUS} --all",
    f"classify {CORPUS} --file typed.csv --classifier combined",
    f"classify {CORPUS} --file typed.csv --classifier context",
    f"classify {CORPUS} --file typed.csv --classifier clusters",
    f"score Thanks! {SCORER}",
    f"score {SCORER} --file typed.csv --column text --encoding utf-8",
    f"export please you_0 {CORPUS} --mistakes",
    f"export please you_a --kind senses {CORPUS}",
    f"export --marked {CORPUS}",
    f"notes {CORPUS} --examples 2",
    f"strategies {CORPUS}",
    f"evaluate {CORPUS} --cross requests.csv --folds 2",
    "style neighbors thanks --vectors own.bin",
    "style formality thanks --vectors own.bin",
    "style train lines.txt -o a.bin --size 4 --min-count 1 --threads 1",
    "style evaluate --vectors vectors.bin --pairs pairs.tsv --classes classes.tsv",
    "cache info",
]
"""Each is run with --json."""

TABLE_CALLS = {
    f"classify {CORPUS} --file typed.csv --classifier combined": ",",
    f"score {SCORER} --file typed.csv": ",",
    f"score Thanks! {SCORER} --format tsv": "\t",
    f"export please {LABELLED} --format csv": ",",
    f"contrasts {LABELLED} --kind phrase --all --format csv": ",",
    f"search please {LABELLED} --format tsv": "\t",
    f"compare please why {CORPUS} --format csv": ",",
    "groups --by team -c requests.csv --format csv": ",",
}
"""Their columns are read by position as well as by name."""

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


def parameters_but_the_classifier(function):
    """Describe the parameters, leaving open which classifier is the default."""
    described = parameters_of(function)
    for parameter in described:
        name, _, default = parameter
        if name == "classifier" and default != "required":
            parameter[2] = "optional"
    return described


def open_study(source="requests.csv"):
    settings = polite_tui.Settings(model="tiny", precision="float32", device="cpu")
    return polite_tui.open_corpus(source, settings=settings)


def results_of_the_api():
    """Return some objects of each kind that the API hands out. Each kind has a descriptive name."""
    study, labelled = open_study(), open_study("plain.csv")
    scorer = polite_tui.load_scorer("mine.scorer", model="tiny", device="cpu", precision="float32")
    listed = study.contrasts(word="please", unconfirmed=True, cross=open_study())
    compared = [study.compare("please", "why"), labelled.compare("why", label="polite")]
    search, groups, advice = study.search("please"), study.groups("team"), study.advice(BLUNT)
    gain_root, sense_root = study.tree("please"), study.tree("please", kind="senses")
    classified = study.classify_many([POLITE, BLUNT, UNUSUAL], classifier="combined")
    scored = scorer.score_many([POLITE, BLUNT, UNUSUAL])
    formality = polite_tui.formality(POLITE, vectors="own.bin")
    return {
        "study": [study],
        "reading": [polite_tui.Reading()],
        "settings": [polite_tui.Settings()],
        "scorer": [scorer],
        "phrase contrast": [each for each in listed if each.kind == "phrase"],
        "sense contrast": [each for each in listed if each.kind == "sense"],
        "query contrast": compared,
        "group contrast": groups.contrasts,
        "strategy contrast": groups.strategy_contrasts,
        "side": [side for each in (*listed, *compared, *groups.contrasts) for side in (each.a, each.b)],
        "use on a side": [use for side in study.sides(listed[0], 99) for use in side],
        "search": [search],
        "hit": search.hits,
        "groups": [groups],
        "group": groups.groups,
        "gain node": list(gain_root.walk()),
        "sense node": list(sense_root.walk()),
        "evidence": [leaf.evidence for leaf in gain_root.leaves()],
        "example": study.examples(gain_root),
        "classification": classified,
        "classified word": classified[0].words,
        "weighted phrase": classified[0].phrases,
        "strategy": classified[0].strategies,
        "advice": advice,
        "scored text": scored,
        "scored sentence": scored[1].sentences,
        "neighbours": [polite_tui.style_neighbors("thanks", vectors="own.bin")],
        "formality": [formality],
        "word with its formality": formality.words,
    }


TABULAR = (
    *("phrase contrast", "sense contrast", "query contrast", "group contrast", "strategy contrast"),
    *("hit", "group", "gain node", "sense node", "classification", "scored text"),
)
"""These kinds of result can be given to `to_table`."""


def kinds_of(objects, attribute):
    """Return the kinds of value that an attribute has in some objects. None has no kind."""
    values = [getattr(each, attribute) for each in objects]
    return {_kind_of(value) for value in values if value is not None}


def _kind_of(value):
    kinds = {"bool": bool, "number": Real, "str": str, "mapping": Mapping, "sequence": Sequence}
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), "object")


def essence_of(note):
    """Return what a listed note must keep, whichever node it stands on: its words and its sentences."""
    kept = {key: note[key] for key in ("kind", "word", "marked", "name", "note")}
    origin = {key: note["written_on"][key] for key in ("cluster", "against", "corpus", "model")}
    # The span and the text of a use are one string, so that the recorded file has one line for each.
    uses = {f"{use['start']}-{use['end']} {use['text']}" for use in note["sentences"]}
    return kept | origin | {"sentences": sorted(uses)}
