"""Command lines that use every command and flag of release cdc4923, and the files that they read."""

from pathlib import Path

from tests.support import POLITE, ROWS, write_csv

RECORDED = Path(__file__).with_name("cdc4923")
MODEL = "--model tiny --precision float32 --device cpu"
CORPUS = f"-c plain.csv {MODEL}"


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


def check_history_kept(before, after):
    assert (after["sentences"], after["theme"]) == (before["sentences"], before["theme"])
    for was, now in zip(before["recent"], after["recent"], strict=True):
        assert now["source"] == was["source"]
        assert now.get("more_sources", []) == was.get("more_sources", [])
        for part in ("reading", "settings", "place"):
            assert (was[part] or {}).items() <= (now[part] or {}).items()
