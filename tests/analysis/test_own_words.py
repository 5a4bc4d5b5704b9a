"""The texts here are model-written."""

import pytest

from polite_tui.analysis.classify.unread import blanked, find_unread, name_unread
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.mail import without_replies
from polite_tui.analysis.reading.own_words import left_to_strip, own_words

OWN = "We shipped it. Do check the porch."


@pytest.mark.parametrize(
    "written",
    [
        f"{OWN}\n\nOn Tue, 2 Jan 2024, Ida <ida@example.org> wrote:\n> Where is it?",
        f"{OWN}\r\n\r\nOn Tue, 2 Jan 2024, Ida\r\n<ida@example.org> wrote:\r\n> Where is it?\r\n",
        f"On Tue, 2 Jan 2024, Ida wrote:\n> Where is it?\n\n{OWN}",
        f"> Where is it?\n{OWN}\n> Hello?",
        f"{OWN}\n\nEl mar, 2 ene 2024, Ida escribió:\n> ¿Dónde está?",
        f"{OWN}\n\nFrom: Ida\nSent: Tuesday\nSubject: lamp\n\nWhere is it?",
        f"{OWN}\n\n---------- Forwarded message ---------\nWhere is it?",
        f"{OWN}\n-- \nLamps Ltd. We love to help!",
        f"{OWN}\n\nKind regards,\nOle\n\nOn Tue, Ida wrote:\n> Where is it?",
        f"{OWN}\n\nThanks,\nOle",
        f"{OWN}\nSent from my phone",
    ],
)
def test_quoted_mail_and_signatures_are_noticed_and_left_out(written):
    assert left_to_strip(written) == ["replies"]
    assert own_words(written, ["replies"]) == OWN


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p>Hello.</p><p>It&#39;s&nbsp;here.</p>", "Hello.\n\nIt's here."),
        ('<div style="color:red">Un<b>believ</b>able,<br>\nreally</div>', "Unbelievable,\nreally"),
        ("<style>p { color: red }</style><p>Hello</p><script>go()</script>", "Hello"),
        ("Salt &amp; pepper,\nfor <ida@example.org>", "Salt & pepper,\nfor <ida@example.org>"),
        ("Hello <b>Ida</b>,\nit is here.", "Hello Ida,\nit is here."),
        ("<div><br></div>", ""),
    ],
)
def test_html_is_noticed_and_becomes_what_a_reader_sees(written, plain):
    assert left_to_strip(written) == ["html"]
    assert own_words(written, ["html"]) == plain


def test_a_mail_in_html_loses_its_quotation_whichever_option_comes_first():
    written = "<p>Yes.</p><div>On Tue, Ida wrote:</div><blockquote>Is it<br>sent?</blockquote><p>Today.</p>"
    assert left_to_strip(written) == ["html", "replies"]
    assert own_words(written, Reading(strip=["replies", "html"]).strip).split() == ["Yes.", "Today."]


@pytest.mark.parametrize(
    "text",
    [
        "Hello Ida,\nThanks, that helps. Could you send the rest?",
        "Hello Ida,\n\nThanks!\n\nIt works.",
        "Regards\nare due to Ole.",
        "Two steps:\n- unplug it\n- wait\n",
        "Warning: your mail box is full.\nPlease empty it.",
        "Your trip\nFrom: Oslo\nTo: Rome\nHave fun.",
        ">5 people came -- or so.",
        "If a<b and c>d, see <url> or ask AT&T; &notes; too.",
    ],
)
def test_the_writers_own_words_are_never_cut(text):
    assert left_to_strip(text) == []
    assert own_words(text, ["html", "replies"]) == text


def test_an_unknown_kind_is_refused_with_the_choices():
    with pytest.raises(PoliteError, match=r"--strip cannot be 'quotes'.*html, replies"):
        Reading(strip="quotes")


def test_what_cannot_be_read_is_found_unless_it_was_learnt():
    text = "Done🦀 🙂 :tada: at 10:30:15, see www.example.org/thanks"
    spans = find_unread(text, {"🙂"}, lambda word: not word.isascii())
    assert blanked(text, spans).split() == ["Done", "🙂", "at", "10:30:15,", "see"]
    assert name_unread(text, spans).endswith("🦀, :tada:, a link")


def test_a_thread_of_many_lines_is_quoted_to_its_end():
    header = "From: Ann <ann@example.org>\nSent: Monday\nTo: Bo\nSubject: Hello"
    settings = "\n".join(f"key{number}: value" for number in range(20_000))
    assert (
        without_replies(f"It works.\n\n-----Original Message-----\n{header}\n\nMy log\n{settings}")
        == "It works."
    )
    assert without_replies(settings) == settings
