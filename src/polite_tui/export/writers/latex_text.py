"""Any text as LaTeX that pdflatex compiles."""

import re
import unicodedata

import regex

_REPLACEMENTS = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {'"': r"\texttt{\char34}", "[": "{[}", "]": "{]}", "*": "{*}", "␛": "?", "�": "?"}
    | {"−": "$-$", "⁻": "$^{-}$", "⁺": "$^{+}$", "·": r"$\cdot$", "≤": r"$\le$", "ρ": r"$\rho$"}
    | {"★": r"$\star$", "↺": r"$\leftrightarrow$", "×": r"$\times$", "\u202f": r"\,", "\u2009": r"\,"}
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_IN_THE_FONT = r"[[\x20-\x7e\xa0-\u017f]--[ĦħĸĿŀŉŦŧſ]]‘’‚“”„–—…†‡•‰‹›€™ȘșȚț₀-₉" + "".join(
    chr(code) for code in _REPLACEMENTS if code > 127
)
"""What the T1 and TS1 encodings have, and what is rewritten above."""
_NOT_IN_THE_FONT = regex.compile(rf"([^{_IN_THE_FONT}])", regex.VERSION1)
_LONG_WORD = re.compile(r"(\S{12})(?=\S{3})")
_BREAK = "\0"

FALLBACK = r"\orcode"
"""Takes a character and its code: LuaLaTeX and XeLaTeX show the one, and pdflatex the other."""


def escape(text: str) -> str:
    breakable = re.sub(r"\S{18,}", lambda word: _LONG_WORD.sub(rf"\1{_BREAK}", word[0]), text)
    pieces = _NOT_IN_THE_FONT.split(unicodedata.normalize("NFC", breakable))
    return "".join(_missing(piece) if place % 2 else _ordinary(piece) for place, piece in enumerate(pieces))


def _ordinary(text: str) -> str:
    escaped = re.sub("-(?=-)|,(?=,)", r"\g<0>{}", text.translate(_REPLACEMENTS))
    return re.sub("[₀-₉]+", lambda digits: f"$_{{{digits[0].translate(_DIGITS)}}}$", escaped)


def _missing(character: str) -> str:
    """No text font has emoji, so they get their code under any engine."""
    if character == _BREAK:
        return r"\allowbreak{}"
    code = f"{{[}}U+{ord(character):04X}{{]}}"
    is_writing = unicodedata.category(character)[0] in "LMNP" and character != "\ufe0f"
    return rf"{FALLBACK}{{{character if is_writing else code}}}{{{code}\allowbreak}}"
