"""Command lines that use every command and flag of release cdc4923, and the files that they read."""

import inspect
import json
from pathlib import Path

from tests.support import POLITE, ROWS, write_csv

RECORDED = Path(__file__).with_name("cdc4923")
MODEL = "--model tiny --precision float32 --device cpu"
CORPUS = f"-c plain.csv {MODEL}"

JSON_CALLS = [
    "info -c plain.csv",
    "info --corpus odd.csv --text-column said --score-column mark --split-column part --encoding cp1252"
    " --cut median --label-names curt,kind",
    "info -c odd.csv --text-column said --label-column kind --encoding cp1252",
    f"build {CORPUS}",
    f"build {CORPUS} --layers 1-2 --min-count 5 --assign nearest --seed 0 --no-middle",
    f"build {CORPUS} --middle",
    f"tree please {CORPUS}",
    f"patterns {CORPUS}",
    f"patterns {CORPUS} --label polite --reversals --all",
    f"classify Thanks! {CORPUS}",
    f"classify {CORPUS} --file lines.txt --classifier clusters",
    f"classify {CORPUS} -f odd.csv --column said --file-encoding cp1252",
    f"export please you_0 -c wrong.csv {MODEL} --patterns --mistakes --examples 2",
    f"strategies {CORPUS}",
    f"evaluate {CORPUS} --cross plain.csv --folds 2 --fine-tune",
    "style train lines.txt -o a.bin --size 4 --min-count 1 --threads 1",
    "style train lines.txt --output a.bin --force --mode near --size 4 --epochs 1 --window 2 --negatives 2"
    " --min-count 1 --threads 1 --seed 1 --pretokenized --endings 1 --encoding utf-8",
    "style neighbors please -n 3",
    "style neighbors please --vectors vectors.bin --style-size 2 --count 3",
    "style evaluate --vectors vectors.bin --style-size 4 --pairs pairs.tsv --classes classes.tsv",
    "cache info",
]
"""Each is run with --json."""

TABLE_CALLS = {
    f"classify Thanks! {CORPUS} --format csv": ",",
    f"export please {CORPUS} --format tsv": "\t",
}
"""Their columns are read by position as well as by name."""

TEXT_CALLS = {
    "--version": "polite-tui 0.",
    "--help": "patterns",
    "-h": "--install-completion",
    f"classify Thanks! {CORPUS} --format text": "polite",
    f"classify Thanks! {CORPUS} --format jsonl": '"label"',
    f"export please {CORPUS} --format md": "**Please**",
    f"export please {CORPUS} --format latex": r"\textbf{Please}",
    f"export please {CORPUS} --format json": '"clusters"',
    f"export please {CORPUS} -o a.md": "",
    f"export please {CORPUS} --output a.md --force": "",
    "style neighbors please --markdown": "| same style |",
}
"""With a part of what each prints."""


def lay_out_files(model):
    Path("tiny").symlink_to(model)
    Path("vectors.bin").write_bytes((RECORDED / "vectors.bin").read_bytes())
    write_csv("plain.csv")
    odd = [
        (f"{text} é", label, (label == "polite") + n / 1000, ["train", "dev", "test"][n % 3])
        for n, (text, label) in enumerate(ROWS[:30])
    ]
    write_csv("odd.csv", [*odd, ("", "polite", 1, "train")], ("said", "kind", "mark", "part"), "cp1252")
    # The split is given, and one test text is mislabelled, so that any release has a mistake to list.
    wrong = [(*row, "test" if n % 3 == 0 else "train") for n, row in enumerate(ROWS)]
    wrong.append(("Please check it. Why did you break it?", "polite", "test"))
    write_csv("wrong.csv", wrong, ("text", "label", "split"))
    Path("lines.txt").write_text(f"{POLITE}\n" * 3)
    words = ["please", "you", "the", "fix", "map", "why", "thanks", "stop", "could", "would", "my", "it"]
    Path("pairs.tsv").write_text("".join(f"check\t{word}\t{n}\n" for n, word in enumerate(words)))
    Path("classes.tsv").write_text("".join(f"{word}\t{n % 2}\n" for n, word in enumerate(words)))


def keys_in(output):
    """Every path to a value in some lines of JSON, with the value's kind. A null has no kind."""
    found = set()

    def visit(path, value):
        if isinstance(value, dict):
            for key, inner in value.items():
                # How deep a tree grows is no part of the interface, so all its levels share one path.
                is_subtree = key == "children" and path.endswith(".children[]")
                visit(path.removesuffix("[]") if is_subtree else f"{path}.{key}", inner)
                found.add(f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                visit(f"{path}[]", inner)
        elif value is not None:
            found.add(f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}")
        found.add(path)

    documents = [output] if output.startswith(("{\n", "[\n")) else output.splitlines()
    for document in documents:
        visit("", json.loads(document))
    # Which kinds of value the cache holds is its own affair.
    return {path for path in found if path and not path.startswith(".entries.")}


def parameters_of(function):
    """Each parameter's name, how it is passed, and its default where that is a plain value."""
    described = []
    for name, parameter in inspect.signature(function).parameters.items():
        default = parameter.default
        shown = (
            "required" if default is parameter.empty else "callable" if callable(default) else repr(default)
        )
        described.append([name, parameter.kind.name, shown])
    return described
