"""A seeded monkey: bursts of keys, clicks, pastes and resizes at the real app, in a pseudo-terminal.

Between bursts it checks that the app still answers, and writes a note that must never be lost.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from tests.support import AWKWARD, IMPOLITE, POLITE, ROWS, write_csv
from tests.terminal import KEYS, Display, terminal

_BETWEEN_CHECKS = 125
_DEEP_CHANCE, _STEP_SECONDS = 0.1, 1.5
_LETTERS = "0123456/?[]abBcCdefgGhijklLmMnoOprsStTuUvwxyz^$|*@"
_TEXTS = [
    *AWKWARD,
    POLITE,
    IMPOLITE,
    POLITE * 12,
    "please",
    "could you",
    f"like: {POLITE}",
    "like: like:",
    "code:one",
    "list:a",
    "suggested:one",
    "please after:thanks",
    "/(a+)+$/",
    "\u200d\u200d🙏",
    "a\nb",
    "n" * 300,
    "~nobody/a.md",
    "a/" * 3000,
    "<p>a &amp; b</p>\n-- \nOle",
    "¿Podrías revisarlo?",
]
_SIZES = [(80, 24), (140, 40), (100, 30), (60, 16), (200, 60), (30, 8), (5, 3)]
_BACK_TO_THE_TABS = KEYS["Escape"] * 5
_SEARCH = KEYS["Alt+5"] + "/" + KEYS["End"] + KEYS["Ctrl+U"]
_CODING = KEYS["Alt+1"] + "/please\r\rC", "Coding please"
_TWO_CODES = "none\rntwo\r", "2 two"
_DEEP_SCREENS = {
    "overview": [(KEYS["Alt+2"], "wording")],
    "row of the overview": [(KEYS["Alt+2"], "wording"), ("\r", "Within ")],
    "coding": [_CODING, _TWO_CODES],
    "new code": [_CODING, ("n", "A new code")],
    "merging": [_CODING, _TWO_CODES, (f"ge{KEYS['Ctrl+U']}two\r", "Merge two codes")],
    "leaf": [_CODING, _TWO_CODES, ("a", "Accept a whole leaf")],
    "like:": [(f"{_SEARCH}like: please fix it\r", "Search by meaning")],
    "coding texts": [(f"{_SEARCH}like: thanks\r", "Search by meaning"), ("C", "Coding whole texts")],
    "long name": [(KEYS["Alt+1"] + "e", "Export"), (f"\x1b[200~{'n' * 300}\x1b[201~\r", "too long")],
    "unit": [(KEYS["Alt+1"] + "U", "The design")],
    "conversation": [(f"{_SEARCH}please\r", " hits by "), ("T", "The conversation of")],
}
"""Random keys seldom get this far. Each step on the way is some keys, and a text that they bring."""
_DIALOG_KEYS = "0123123aefnrstuyyjk \r"

# Random keys name random files, and may choose a corpus that would be downloaded.
_CONFINED = """
import os, sys

def confine(event, arguments, home=os.getcwd() + "/"):
    opens_a_path = event == "open" and not isinstance(arguments[0], int)
    writes = opens_a_path and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and not f"{os.path.abspath(os.fsdecode(arguments[0]))}/".startswith((home, "/dev/null/")):
        raise PermissionError(13, "Outside the monkey's folder")
    if event in ("os.scandir", "os.listdir") and str(arguments[0]).strip("/") == "":
        raise PermissionError(13, "Outside the monkey's folder")
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise PermissionError(13, "The monkey has no network")

sys.addaudithook(confine)
from polite_tui.cli import main
main()
"""


def write_conversations(path):
    """Write the planted corpus as threads of four turns. The options that read it are returned."""
    rows = [(*row, "abc"[n % 3], f"t{n // 4}", f"s{n % 23}") for n, row in enumerate(ROWS)]
    write_csv(path, rows, ("text", "label", "team", "thread", "speaker"))
    return [str(path), "--conversation-column", "thread", "--speaker-column", "speaker"]


def _gets_to(screen, text):
    """On a busy machine, the app may be far behind the keys. It is waited for as long as its panes change."""
    for _ in range(12):
        panes = screen.text.splitlines()[:-2]
        if screen.shows(text, 10):
            return True
        if screen.text.splitlines()[:-2] == panes:
            break
    return False


class Monkey:
    def __init__(self, seed, folder, options):
        """`folder` gets the cache too, so the first run builds."""
        self._random, self._folder, self._options = random.Random(seed), Path(folder).resolve(), options
        self._size, self._notes = (140, 40), {}
        self.counts = Counter()

    def run(self, events):
        """It starts the app again whenever it has chanced to quit."""
        folders = {f"POLITE_TUI_{name.upper()}": self._folder / name for name in ("cache", "data", "corpora")}
        folders |= {"HOME": self._folder, "TMPDIR": self._folder}
        command = [sys.executable, "-c", _CONFINED, *self._options]
        while self.counts["events"] < events:
            with terminal(*command, kind=Display, cwd=self._folder, **folders) as screen:
                assert screen.shows("Vocabulary"), screen.text
                self.counts["starts"] += 1
                while self.counts["events"] < events and screen.process.poll() is None:
                    self._rampage(screen, min(_BETWEEN_CHECKS, events - self.counts["events"]))
                    self._check(screen)
                if screen.process.poll() is None:
                    screen.type("\x11")  # Ctrl+Q
                screen.until(lambda: False)
                self._check_files()
                assert screen.process.poll() == 0, screen.text
        return self.counts

    def _rampage(self, screen, events):
        while events and screen.process.poll() is None:
            if self._random.random() < _DEEP_CHANCE:
                self._go_deep(screen)
            burst = min(self._random.choice([1, 2, 3, 8, 25]), events)
            screen.type("".join(self._event(screen) for _ in range(burst)))
            screen.watch(self._random.choice([0.001, 0.02, 0.1, 0.25]))
            events -= burst
            self.counts["events"] += burst

    def _go_deep(self, screen):
        """The way may be barred, as by a build that is under way, so it counts where it arrives."""
        name, steps = self._random.choice(list(_DEEP_SCREENS.items()))
        screen.resize(140, 40)
        self._size = 140, 40
        screen.type(_BACK_TO_THE_TABS)
        for keys, text in steps:
            screen.type(keys)
            if not screen.shows(text, _STEP_SECONDS):
                return
        self.counts[f"× {name}"] += 1
        screen.type("".join(self._random.choices(_DIALOG_KEYS, k=self._random.choice([0, 3, 12]))))

    def _event(self, screen):
        pick, chance = self._random.choice, self._random.random()
        if chance < 0.42:
            return pick(_LETTERS) * pick([1, 1, 2])
        if chance < 0.62:
            return pick(list(KEYS.values()))
        if chance < 0.80:
            return KEYS[pick(["Enter", "Enter", "Escape", "Escape", "Tab", "Down"])] * pick([1, 1, 2])
        if chance < 0.93:
            x, y = (self._random.randint(1, most) for most in self._size)
            click = f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"
            return pick([click, click * 2, f"\x1b[<64;{x};{y}M", f"\x1b[<65;{x};{y}M"])
        if chance < 0.98:
            return f"\x1b[200~{pick(_TEXTS)}\x1b[201~"
        self._size = pick(_SIZES)
        screen.resize(*self._size)
        return ""

    def _check(self, screen):
        screen.resize(140, 40)
        self._size = 140, 40
        if self._answers(screen):
            self._write_a_note(screen)
        else:
            assert screen.process.poll() is not None, f"The screen is stuck:\n{screen.text}"
        self._check_files()

    def _answers(self, screen):
        """A job that ends meanwhile may open a dialog or a corpus, so it asks more than once."""
        for _ in range(6):
            self.counts["checks"] += 1
            token = f"awake{self.counts['checks']}"
            screen.type(_BACK_TO_THE_TABS + KEYS["Ctrl+P"] + token)
            if _gets_to(screen, token) and screen.shows("Commands, words", 1):
                return True
        return False

    def _write_a_note(self, screen):
        """On a query of its own. A corpus that is still being built takes none."""
        query, text = f"map|q{self.counts['checks']}", f"note {self._random.random()}"
        clear = KEYS["End"] + KEYS["Ctrl+U"]
        screen.type(_BACK_TO_THE_TABS + KEYS["Alt+5"] + "/" + clear + query + "\t" + clear)
        screen.type(KEYS["Enter"] + "n")
        if screen.shows(f"Note on {query}", 2):
            screen.type(f"name\t{text}\r")
            assert screen.until(lambda: ("name", text) in self._stored().values(), 20), screen.text
            self._notes[query] = text
            self.counts["notes"] += 1
        screen.type(_BACK_TO_THE_TABS + KEYS[f"Alt+{self._random.randint(1, 6)}"])

    def _stored(self):
        file = self._folder / "data/notes.json"
        notes = json.loads(file.read_text())["notes"].values() if file.exists() else []
        return {note["cluster"]: (note["name"], note["note"]) for note in notes}

    def _check_files(self):
        """The monkey may have edited its notes since, but never empties both fields of one."""
        log = self._folder / "data/errors.log"
        assert not log.exists(), log.read_text()
        assert self._notes.keys() <= self._stored().keys()
