"""Small, named edits that make an English request less blunt, and keep what it asks.

They are rules of thumb, with no parser. Where a rule is unsure of the grammar, it leaves the sentence alone.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from polite_tui.analysis.corpus.words import sentences, word_spans

_NAMES = (
    r"idiot|moron|fool|loser|jerk|dummy|dumbass|jackass|asshole|imbecile|cretin|clown|bastard|halfwit|dimwit"
)
_NAME_CALLING = re.compile(
    rf"(?i),? you (?:[a-z-]+,? ){{0,2}}(?:{_NAMES})s?(?=[.!?,]|$)|, (?:{_NAMES})s?(?=[.!?]|$)"
    rf"|^(?:hey,? )?(?:you )?(?:{_NAMES})s?, "
)
_SWEARING = re.compile(
    r"(?i)(?:(?<=\b(?:who|why|how))|(?<=\b(?:what|when))) (?:the (?:hell|heck|fuck)|on earth)"
    r"|,? (?:damn it|dammit|for (?:god|heaven|christ)'?s sake)(?=[.!?]|$)"
    r"|\b(?P<before>the|your|this|that|these|those|my) "
    r"(?:damn|goddamn|damned|bloody|fucking|freaking|stupid)(?= \w)"
)
_TAUNT = re.compile(
    r"(?i)(?:^|[.!?]\s+)(?:is (?:that|it|this) (?:really )?(?:too much to ask|(?:so|that) (?:hard|difficult))"
    r"|how (?:hard|difficult) (?:is (?:it|that)|can (?:it|that) be)|can(?:['’]t)? you (?:even |not )?read"
    r"|how (?:many (?:more )?times|often) (?:do|must) (?:i|we) (?:have to )?(?:ask|tell|say|repeat)[^.!?]*"
    r"|what part of[^.!?]*understand|do i (?:really )?have to (?:do everything|spell it out)[^.!?]*"
    r"|what(?:['’]s| is) taking (?:you )?so long|what are you waiting for|do i make myself clear)[?!]"
)
"""These questions want no answer. Having no harsh word, they get past the scorer."""
_LEAD = re.compile(
    r"(?:(?:(?i:if|when|before|after|once|next time|in future|from now on|tomorrow|today|also|first|then)"
    r"\b[^,;]*|(?:(?i:hi|hey|hello) )?(?:[A-Z][\w.]* ?){1,2}), )?"
)
_SOFTENER = re.compile(r"(?i)(?:(?P<please>please|pls|plz|kindly),? |just |now )*")
_ORDERING = re.compile(
    r"(?i)(?:i (?:need|want|expect) you to|you(?: need to| have to| must| should|['’]d better)"
    r"(?! (?:have|be|know|see)\b)) "
)
_NEGATIVE = re.compile(r"(?i)(?:don['’]?t|do not|(?P<never>never)|not) (?:you |ever )?")
_NEEDING = re.compile(r"(?i)i (?:need|want) (?=(?:a|an|the|my|your|some|this|that|these|those|it|\d+) )")
_ASKING = re.compile(r"(?i)(?P<modal>can|will|could|would) you (?P<please>please )?")
_TAG = re.compile(r"(?i),? (?P<please>please)$|, (?:will you|ok|okay)$")
_SECOND_CLAUSE = re.compile(
    r"(?i),? (?:or|otherwise) (?:else|i|you|we|they)\b"
    r"|[,:] (?:(?:and|but|so) )?(?:i|you|we|it|they|he|she|this is)\b"
    r"| (?:and|but) (?:i|we|you)\b| [-–—]+ |, (?:and |but )?(?:don['’]t|do not)\b| and (?:don['’]t|do not)\b"
)
_NOUN_PHRASE = re.compile(
    r"(?i)\S+ (?:(?:of|you|i|we|they)\b"
    r"|(?:(?!(?:the|an?|my|your|me|him|her|us|them|it|this|that|sure|what|who|if)\b)\S+ )?"
    r"(?:is|are|was|were|has|have|had|will|can|does|did)(?:n['’]t)?\b)"
)
_MUST_STAY = re.compile(r"\d|n['’]t\b|\b(?i:no|not|never|nothing|nobody|none|cannot)\b|\w\W+(?!I\b)[A-Z]")


@dataclass(frozen=True)
class Draft:
    text: str
    edits: tuple[str, ...]


def drafts_of(text: str, is_hostile: Callable[[str], bool]) -> Iterator[Draft]:
    """Each draft has the edits of the one before, and more. No courtesy is added while an insult stands."""

    def is_blame(part: str) -> bool:
        return bool(_TAUNT.search(part)) or is_hostile(part)

    edits: list[str] = []
    parts = [_cleaned(each, edits) for each in _sentences_of(text)]
    has_request = any(_as_request(each, False, []) for each in parts)
    if has_request:
        kept = [each for each in parts if _must_stay(each) or not is_blame(each)]
        edits += ["drops the blame"] * (len(kept) < len(parts))
        parts = kept
    cleaned = Draft("".join(parts).strip(), tuple(dict.fromkeys(edits)))
    asked, with_please = (_asked(parts, list(edits), please) for please in (False, True))
    if not has_request or is_blame(asked.text):
        yield cleaned
        return
    yield from (asked, with_please)
    if not re.search(r"(?i)\bthank", text):
        yield Draft(f"{with_please.text} Thank you!", (*with_please.edits, "adds thanks"))


def _sentences_of(text: str) -> list[str]:
    """Each keeps the space that follows it."""
    spans = word_spans(text)
    starts = [spans[words[0]][0] for words in sentences(text, spans)]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]


def _must_stay(sentence: str) -> bool:
    return bool(_as_request(sentence, False, []) or _MUST_STAY.search(sentence))


def _cleaned(sentence: str, edits: list[str]) -> str:
    """What stands in quotation marks is not the writer's own."""
    if '"' in sentence or "“" in sentence:
        return sentence
    for pattern, edit in ((_NAME_CALLING, "drops the insult"), (_SWEARING, "drops the swearing")):
        shorter = pattern.sub(lambda found: found.groupdict().get("before") or "", sentence)
        if shorter != sentence and re.search(r"\w", shorter):
            sentence = shorter[0].upper() + shorter[1:] if sentence[0].isupper() else shorter
            edits.append(edit)
    return sentence


def _asked(parts: list[str], edits: list[str], please: bool) -> Draft:
    """Only the first request gets a `please`."""
    written = []
    for part in parts:
        request = _as_request(part, please, edits)
        written.append(part if request is None else request + part[len(part.rstrip()) :])
        please = please and request is None
    return Draft("".join(written).strip(), tuple(dict.fromkeys(edits)))


def _as_request(sentence: str, please: bool, edits: list[str]) -> str | None:
    """Word an order or a request as a question, or give None if the sentence is neither."""
    body, semicolon, rest = sentence.strip().partition("; ")
    is_question = body.endswith("?")
    body = body if semicolon else body.rstrip(".!? ")
    tag = _TAG.search(body)
    body = body[: tag.start()] if tag else body
    after = f" {rest[0].upper()}{rest[1:]}" if rest else ""
    with_lead = _LEAD.match(body)
    for start in dict.fromkeys([with_lead.end() if with_lead else 0, 0]):
        soft = _SOFTENER.match(body, start)
        assert soft
        lead, clause = body[:start], body[soft.end() :]
        if not (found := _opening_for(clause, is_question and not tag)):
            continue
        opening, action, edit = found
        had_please = bool(
            soft["please"] or (tag and tag["please"]) or re.match(r"(?i)\w+ you please ", clause)
        )
        edits += ["adds please"] * (please and not had_please)
        if _SECOND_CLAUSE.search(action) and not is_question:
            if not (please and not had_please and _is_order(clause)):
                return sentence.strip()
            return f"{lead}{'please' if lead else 'Please'} {clause[0].lower()}{clause[1:]}.{after}"
        edits += ["moves please inside" if soft["please"] else edit] if edit else []
        opening = opening.format(" please" if please or had_please else "")
        return f"{lead}{opening.lower().replace(' i', ' I') if lead else opening} {action}?{after}"
    return None


def _opening_for(clause: str, is_question: bool) -> tuple[str, str, str] | None:
    """Give the question's opening with a place for `please`, what it asks for, and the edit's name."""
    if asking := _ASKING.match(clause):
        modal = {"can": "Could", "will": "Would"}.get(asking["modal"].lower())
        edit = f"says {modal.lower()}" if modal else ""
        action = clause[asking.end() :]
        return (f"{modal or asking['modal'].title()} you{{}}", action, edit) if _is_order(action) else None
    if is_question:
        return None
    if needing := _NEEDING.match(clause):
        wanted = clause[needing.end() :]
        return None if " to " in wanted else ("Could I{} have", wanted, "asks instead of demanding")
    action = clause[ordering.end() :] if (ordering := _ORDERING.match(clause)) else clause
    if not _is_order(action):
        return None
    if negative := _NEGATIVE.match(action):
        action = f"make sure {'never' if negative['never'] else 'not'} to {action[negative.end() :]}"
    return "Could you{}", action[0].lower() + action[1:], "asks instead of ordering"


def _is_order(clause: str) -> bool:
    negative = _NEGATIVE.match(clause)
    words = clause[negative.end() if negative else 0 :].lower().split()
    if not words or (first := words[0].rstrip(",")) not in _verbs():
        return False
    if negative or len(words) == 1:
        return True
    is_subject = (words[1].endswith("ed") and words[1][:-2] in _verbs()) or words[1] in (
        "starts",
        "ends",
        "takes",
    )
    return not (
        is_subject or _NOUN_PHRASE.match(clause) or f"{first} {words[1]}" in ("let alone", "note that")
    )


@cache
def _verbs() -> frozenset[str]:
    """These are common in requests. Most can follow re-."""
    verbs = Path(__file__).with_name("verbs.txt").read_text(encoding="utf-8").split()
    return frozenset([*verbs, *(prefix + verb for verb in verbs for prefix in ("re", "re-"))])
