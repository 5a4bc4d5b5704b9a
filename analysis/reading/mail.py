"""The parts of a mail that its writer did not write for it: quoted messages and the signature."""

import re

_QUOTED_LINE = re.compile(r"^ *>(?![\d=_.:<]).*\n?", re.MULTILINE)
"""A line that opens with `>5`, `>=` or a smiley such as `>_<` is no quotation."""
_LINES_AT_ONCE = 500
"""A quotation's header is looked for in this many lines, since the library's time grows with their square."""
_SIGN_OFFS = (
    r"(?:with )?(?:(?:best|kind|kindest|warm|warmest|thanks (?:and|&)) )?regards",
    r"(?:best|warm) wishes|all the best|(?:yours )?sincerely|yours (?:faithfully|truly)",
    r"(?:bien )?cordialement|atentamente|un saludo|saludos(?: cordiales)?|mit freundlichen grüßen",
    r"(?:best|cheers|(?:many )?thanks|thank you),",
)
# A sign-off must fill its line. Mail libraries also cut at `Thanks, that works.`, and lose the message.
_SIGNATURE = re.compile(
    rf"(?:^(?:--|__|sent from my \w+(?: \w+)?|get outlook for \w+.*)|\n *(?:{'|'.join(_SIGN_OFFS)})[,.]?) *$",
    re.IGNORECASE | re.MULTILINE,
)


def without_replies(text: str) -> str:
    """Answers below or between quoted lines are kept. A text with nothing to leave out stays as it is."""
    if "\n" not in text and ">" not in text:
        return text
    from quotequail import unwrap

    whole = rest = text.replace("\r\n", "\n")
    parts = []
    while True:
        *head, tail = f"{rest}\n".split("\n", _LINES_AT_ONCE)
        quotation = unwrap("\n".join(head))
        if not quotation or _is_a_form(quotation):
            break
        parts.append(quotation.get("text_top", ""))
        rest = f"{quotation['text_bottom']}\n{tail}" if "text_bottom" in quotation else ""
    unquoted = _QUOTED_LINE.sub("", "\n\n".join([*filter(None, parts), rest]))
    own = _SIGNATURE.split(unquoted.lstrip(), maxsplit=1)[0].rstrip()
    return text if own == whole.strip() else own


def _is_a_form(quotation: dict[str, str]) -> bool:
    """A booking's `From: Oslo` and `To: Rome` look like a mail's header, but that has more to it."""
    fields = quotation.keys() & {"from", "to", "date", "subject"}
    is_mail = "@" in quotation.get("from", "") or ("from" in fields and bool(fields & {"date", "subject"}))
    return quotation["type"] == "forward" and len(fields) > 1 and not is_mail
