"""Texts of each manner, from public corpora and from the model-written files beside this one."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

_OPENINGS = (
    *(
        "Thanks.",
        "Thanks!",
        "Thank you.",
        "Thanks a lot,",
        "Thank you so much,",
        "Many thanks, but",
        "Thanks for that,",
    ),
    *(
        "Thanks for your help,",
        "Thank you for the update.",
        "I appreciate it, but",
        "Hi!",
        "Hello,",
        "Good morning,",
    ),
    *(
        "Hi Alex,",
        "Dear Pat,",
        "Sorry, but",
        "I'm sorry, but",
        "Apologies, but",
        "Excuse me,",
        "With respect,",
    ),
    *(
        "Please note that",
        "Could you please understand that",
        "I hope you are well.",
        "Nice job.",
        "Great idea!",
    ),
)
_ENDINGS = (
    *(
        "Thanks!",
        "Thank you.",
        "Thanks in advance.",
        "Cheers.",
        "Kind regards.",
        "Best wishes!",
        "Have a nice day!",
    ),
    *("Much appreciated.", "Hope that helps!", "Please.", "Good luck!", "Sorry."),
)
_ASKING = (
    "Please {}.",
    "Could you please {}?",
    "Would you kindly {}?",
    "Kindly {}.",
    "Would you mind? Just {}.",
)
_NAMES = (
    "idiot, moron, fool, loser, jerk, dummy, scum, bonehead, nitwit, dunce, freak, slob, swine, bastard, "
    "dolt, stupid cow, useless git, lazy bum, ignorant peasant, lying rat, pompous windbag, "
    "clueless dope, sad case"
)
_YOU = re.compile(r"(?i)\b(you|your|you're|u|ur|yourself)\b")
_PRAISE = re.compile(
    r"\b(?=(?:good|great|amazing|awesome|beautiful|cute|cool|nice|brilliant|lovely|funny|sweet)\b)"
)
_SWEARING = (
    "damn, bloody, fucking, freaking, insanely, stupidly, terribly, crazy, disgustingly, painfully, wickedly"
)
_WARM = {"gratitude", "admiration", "caring", "love"}
_ANGRY = {"anger", "annoyance", "disgust"}
_INSULTING = ("Insulting", "Mocking", "Irony", "Identity attack", "Threat")
_WRITTEN_WEIGHT = 15
"""A model-written text weighs as much as this many public ones, whose labels answer other questions."""


class Text(NamedTuple):
    text: str
    manner: str
    source: str
    family: str
    """Texts of one family, such as a thread or the variants of a sentence, are held out together."""
    weight: float = 1


def texts_of_manners(folder: Path, requests: list[str], scores: np.ndarray) -> list[Text]:
    """`request` also stands for all other talk that has no marked manner."""
    rng, rudest = np.random.default_rng(0), np.quantile(scores, 0.05)
    asked = [
        Text(text, "request", "stanford", text)
        for text, score in zip(requests, scores, strict=True)
        if score > rudest
    ]
    public, written = _public(folder, rng), _written()
    insults = [
        each
        for each in public
        if each.manner == "hostile" and _YOU.search(each.text) and _words(each.text) < 15
    ]
    joined = [
        *(each for each in written for _ in range(8 if each.manner == "hostile" else 2)),
        *_some(insults, 900, rng),
    ]
    joined = [_with_courtesy(each, rng) for each in joined if each.manner != "warm"]
    commands = [
        each
        for each in written
        if each.manner == "blunt" and not re.match(r"I |You|Wh|How|Mark|Now|Don't|Do not|Never", each.text)
    ]
    joined += [_asked(each, rng) for each in commands for _ in range(2)]
    praising = [each for each in public if each.manner == "warm" and _PRAISE.search(each.text)]
    joined += [_sworn(each, rng) for each in _some(praising, 400, rng)]
    kind = [
        each
        for each in (*asked, *public, *joined)
        if each.manner in ("request", "warm") and _words(each.text) < 16
    ]
    return [*asked, *public, *written, *joined, *(_with_name(each, rng) for each in _some(kind, 700, rng))]


def _public(folder: Path, rng: np.random.Generator) -> list[Text]:
    def rows(name: str, longest: int, column: str = "text") -> list[dict[str, str]]:
        with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return [
                row
                for row in csv.DictReader(file)
                if 0 < _words(row[column]) <= longest and "[" not in row[column]
            ]

    def take(
        count: int, source: str, manner: str, texts: list[str], families: list[str] | None = None
    ) -> None:
        listed = [
            Text(text, manner, source, family) for text, family in zip(texts, families or texts, strict=True)
        ]
        found.extend(_some(listed, count, rng))

    found: list[Text] = []
    take(
        1200,
        "civil",
        "hostile",
        [row["text"] for row in rows("civil_comments", 35) if float(row["insult_share"]) >= 0.6],
    )
    pairs = [row for row in rows("paradetox", 25, "toxic") if _YOU.search(row["toxic"])]
    for column, manner in (("toxic", "hostile"), ("neutral1", "request")):
        chosen = (
            pairs
            if manner == "hostile"
            else [row for row in rows("paradetox", 25, "toxic") if not _YOU.search(row["toxic"])]
        )
        take(
            1300 if manner == "hostile" else 600,
            "paradetox",
            manner,
            [_detokenised(row[column]) for row in chosen],
        )
    for manner, kinds, count in (("hostile", _INSULTING, 500), ("request", ("civil",), 1500)):
        chosen = [row for row in rows("github_incivility", 70) if row["kind"] in kinds]
        take(count, "github", manner, [row["text"] for row in chosen], [row["thread"] for row in chosen])
    take(
        700,
        "receptiveness",
        "request",
        [row["text"] for row in rows("receptiveness", 80) if float(row["receptive"]) > -0.3],
    )
    felt = [(row["text"], set(row["emotions"].split())) for row in rows("goemotions", 25)]
    take(2200, "goemotions", "warm", [text for text, emotions in felt if emotions <= _WARM])
    take(500, "goemotions", "warm", [text for text, emotions in felt if emotions == {"caring"}])
    take(
        800,
        "goemotions",
        "hostile",
        [text for text, emotions in felt if emotions <= _ANGRY and _YOU.search(text)],
    )
    unfelt = [
        text for text, emotions in felt if emotions <= {"neutral", "curiosity", "realization", "sadness"}
    ]
    take(2000, "goemotions", "plain", [text for text in unfelt if not _YOU.search(text) and "!" not in text])
    return found


def _written() -> list[Text]:
    return [
        Text(text, path.stem, "written", text, _WRITTEN_WEIGHT)
        for path in sorted(Path(__file__).parent.glob("*.txt"))
        for text in path.read_text(encoding="utf-8").splitlines()
    ]


def _with_courtesy(each: Text, rng: np.random.Generator) -> Text:
    """An insult stays one. Any other text is then judged as a request is, by its formulas."""
    text, opening = each.text, rng.choice(_OPENINGS)
    if rng.random() < 0.7:
        goes_on = opening[-1] not in ".!" and not text.startswith("I ")
        text = f"{opening} {text[0].lower() + text[1:] if goes_on else text}"
    if text == each.text or rng.random() < 0.2:
        text = f"{text} {rng.choice(_ENDINGS)}"
    return Text(text, "hostile" if each.manner == "hostile" else "request", "joined", each.family)


def _asked(each: Text, rng: np.random.Generator) -> Text:
    return Text(
        rng.choice(_ASKING).format(each.text[0].lower() + each.text[1:-1]), "request", "joined", each.family
    )


def _with_name(each: Text, rng: np.random.Generator) -> Text:
    name = rng.choice(["", "you "]) + rng.choice(_NAMES.split(", "))
    stem = each.text.rstrip(".!? ")
    return Text(f"{stem}, {name}{each.text[len(stem) :][:1] or '.'}", "hostile", "joined", each.family)


def _sworn(each: Text, rng: np.random.Generator) -> Text:
    return Text(
        _PRAISE.sub(f"{rng.choice(_SWEARING.split(', '))} ", each.text, count=1),
        "warm",
        "joined",
        each.family,
    )


def _detokenised(text: str) -> str:
    text = re.sub(r" ([.,!?;:]|'\w|n't)", r"\1", text.strip())
    return text[0].upper() + text[1:]


def _some(texts: list[Text], count: int, rng: np.random.Generator) -> list[Text]:
    return [texts[at] for at in rng.permutation(len(texts))[:count]]


def _words(text: str) -> int:
    return len(text.split())
