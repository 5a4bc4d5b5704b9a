"""Small corpora for the report, with known wording planted in model-written frames."""

import numpy as np

from tests.support import ROWS

TEAMS = [(text, label, f"team{n % 3}", f"secret{n}") for n, (text, label) in enumerate(ROWS)]
HEADER = ("text", "label", "team", "author")

EFFECTS = {"thanks": 2.0, "why": -1.6, "don't": -1.2, "please": 1.0}
_ECHOES = {"why": "why though"}
"""Both words are then in nearly the same texts, so their contrasts fold into one row."""
_FILLERS = "page table link draft photo list title note map source check fix move read mend undo".split()  # noqa: SIM905


def _text(rng, planted):
    """Planted words take the place of others, so that length says little of the score."""
    phrases = [_ECHOES.get(word, word) if rng.random() < 0.8 else word for word in planted]
    words = [*rng.choice(_FILLERS, rng.integers(4, 12) - len(planted) + 3), *phrases]
    return f"So {' '.join(rng.permutation(words))}."


def _some_wordings(rng):
    return [word for word in EFFECTS if rng.random() < 0.25]


def scored(effects=EFFECTS, count=360):
    """A score is the sum of the wordings' effects and noise. There are six teams with long names."""
    rng, rows = np.random.default_rng(0), []
    for number in range(count):
        planted = _some_wordings(rng)
        score = sum(effects.get(word, 0) for word in planted) + rng.normal(0, 0.5)
        rows.append((_text(rng, planted), round(score, 3), f"customer-relations-{number % 6}"))
    return {"rows": rows, "header": ("text", "score", "team")}


def three_labels():
    rng, words = np.random.default_rng(0), {"joy": "thanks", "anger": "why", "calm": "please"}
    rows = [(_text(rng, [words[label]] if rng.random() < 0.7 else []), label) for label in [*words] * 80]
    return {"rows": rows, "header": ("text", "label")}


def conversations(with_articles=False):
    """Two people write two turns each. A person's score is higher if they say thanks."""
    rng, rows = np.random.default_rng(0), []
    for talk in range(80):
        people = [(rng.random() < 0.4, round(rng.normal(0, 0.5), 3), rng.integers(20, 70)) for _ in range(2)]
        for turn in range(4):
            thanks, noise, age = people[turn % 2]
            text = _text(rng, ["thanks"] if thanks and turn > 1 else [])
            text += " The end." if with_articles and rng.random() < 0.5 else ""
            rows.append((text, 2 * thanks + noise, f"talk{talk}", f"person{talk}-{turn % 2}", age))
    return {"rows": rows, "header": ("text", "score", "talk", "speaker", "age")}
