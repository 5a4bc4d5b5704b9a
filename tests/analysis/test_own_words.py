"""The texts here are model-written."""

import random

import pytest

from polite_tui.analysis.classify.scorer import blanked, find_unread, name_unread
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.own_words import Stripping, without_replies

OWN = "We shipped it. Do check the porch."


def own_words(text, kinds=()):
    return Stripping(kinds).own_words(text)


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
        f"{OWN}\n\nThanks,\nOle\nole@example.org",
        f"{OWN}\n\nOn Tue, 2 Jan 2024, Ida wrote:\nWhere is it?\n> You said today.\nI am waiting.",
        f"{OWN}\n\n-----Original Message-----\nWhere is it?\n> You said today.\nI am waiting.",
        f"{OWN}\n\nLe 2 janv. 2024 à 09:12, Ida a écrit\xa0:\nOù est-il\xa0?",
        f"{OWN}\n\n________\nDe\xa0: Ida\nEnvoyé\xa0: mardi\nÀ\xa0: Ole\nObjet\xa0: lampe\n\nOù est-il\xa0?",
        f"{OWN}\nSent from my phone",
    ],
)
def test_quoted_mail_and_signatures_are_noticed_and_left_out(written):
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
        ("<table><tr><td>One<br>two</td><td>three<br>four</td></tr></table>", "One\ntwo\nthree\nfour"),
        ("<center>One</center><section>two</section>", "One\ntwo"),
        ("<html><body>One</body></html>two", "One\ntwo"),
        ("<p>My List<String> and <script> tag, <url></p>", "My List<String> and <script> tag, <url>"),
        ("Good film.<br /><br />Bad end.", "Good film.\n\nBad end."),
    ],
)
def test_html_is_noticed_and_becomes_what_a_reader_sees(written, plain):
    assert own_words(written, ["html"]) == plain


def test_a_mail_in_html_loses_its_quotation_whichever_option_comes_first():
    written = "<p>Yes.</p><div>On Tue, Ida wrote:</div><blockquote>Is it<br>sent?</blockquote><p>Today.</p>"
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
        "On Monday I asked for a refund.\nYour colleague wrote:\nWe will pay.\nWhere is the money?",
        "On 3 May 2024 I asked for a refund.\nYour colleague wrote:\nWe will pay.",
        "From: Ole <ole@example.org>\nDate: 2 Jan 2024\nSubject: lamp\n\nIt has not come.",
        "Why is my <script> tag not loading? Please help",
        "Is <br> better than <p>, or is &nbsp; enough?",
        "Did you try `<div>a</div>` or <script>go()</script>?",
        "It is 2<sup>8</sup>.",
        "Could you look?\n\nThanks,\nOle",
        "Hello,\nRegards,\nbut I still have no lamp.",
        "First point\n--\nAnd why is it late?",
        "> 3 lamps\n> 2 chairs",
        "I ran\n>>> print(1)\nand it failed.",
    ],
)
def test_the_writers_own_words_are_never_cut(text):
    assert own_words(text) == text


def test_a_plain_text_that_quotes_nobody_comes_back_whole():
    pieces = [
        *(
            "On Monday I asked.",
            "On 3 May we spoke",
            "Your colleague wrote:",
            "She wrote:",
            "Thanks,",
            "Thanks!",
        ),
        *(
            "From: Oslo",
            "To: Rome",
            "Subject: the lamp",
            "Best,",
            "Ole",
            "Could you look?",
            "- one",
            "a -- b",
        ),
        *("x > 3", "x < y", "the <div> tag", "a <br> there", "List<String>", "<url>", "R&D", "5 & 6;", ">_<"),
        *("my <script> tag", "Sent from my office.", "with regards to it", "ole@example.org."),
    ]
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(
            each + rng.choice([" ", "\n", "\n\n"]) for each in rng.sample(pieces, rng.randint(1, 6))
        )
        if "@" not in text or not {"Thanks,", "Best,", "From:", "wrote:"} & set(text.split()):
            assert own_words(text) == text


def test_a_postscript_below_the_signature_stays():
    assert own_words(f"{OWN}\nKind regards,\nOle\nLamps Ltd\nPS: mind the dog") == f"{OWN}\nPS: mind the dog"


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
