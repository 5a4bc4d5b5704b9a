"""The same model-written talk, as different programs save it."""

import json
from pathlib import Path

import docx
import pytest

from polite_tui.analysis.errors import PoliteError
from polite_tui.build.recipe import Recipe

CUES = [
    ("Ann Lee", "Could you share"),
    ("Ann Lee", "the draft?"),
    ("Bo", "Here is the thing: it is late."),
    ("Ann Lee", "Could we meet at 10:30?"),
    ("Bo", "Yes."),
]
TURNS = [("Ann Lee", "Could you share the draft?"), *CUES[2:]]
LAYOUTS = [
    "{name}: {words}",
    "{name}:\t{words}\n",
    "[00:0{n}:05] {name}: {words}",
    "0{n}:05 {name}: {words}",
    "{name} (0{n}:05): {words}",
    "{name} [00:0{n}:05]: {words}",
    "{name}: [00:0{n}:05] {words}",
    "{name}:\n{words}\n",
    "{name}   {n}:05\n{words}\n",
    "[{name}] 10:0{n}:05\n{words}\n",
    "00:0{n}:05\n{name}: {words}",
]


def laid_out(layout):
    return [layout.format(n=n, name=name, words=words) for n, (name, words) in enumerate(CUES)]


def turns_of(*paths):
    corpus = Recipe(str(paths[0]), more_sources=paths[1:]).read()
    assert corpus.conversations
    return list(zip(corpus.speakers, corpus.texts, strict=True))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_plain_text_and_word(layout):
    paragraphs = ["Weekly call", "Date: 3 May 2024", "", *laid_out(layout)]
    Path("call.txt").write_text("\n".join(paragraphs))
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save("call.docx")
    assert turns_of("call.txt") == turns_of("call.docx") == TURNS


def test_a_table_in_word():
    document = docx.Document()
    for row, cue in zip(document.add_table(len(CUES), 2).rows, CUES, strict=True):
        row.cells[0].text, row.cells[1].text = cue
    document.save("call.docx")
    assert turns_of("call.docx") == TURNS


@pytest.mark.parametrize(
    ("name", "heading", "layout"),
    [
        ("a.vtt", "\ufeffWEBVTT\n\n", "id/{n}-0\n00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{words}</v>\n"),
        ("a.vtt", "WEBVTT\n\nNOTE made in May\n\n", "00:0{n}.000 --> 00:0{n}.900\n{name}: {words}\n"),
        ("a.srt", "", "1{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}:\n<i>{words}</i>\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_subtitles(name, heading, layout, newline):
    Path(name).write_text(heading + "\n".join(laid_out(layout)), newline=newline)
    assert turns_of(name) == TURNS


def test_a_search_finds_the_turns_that_start_so_in_a_folder_and_in_several_files(run):
    for label in ("kind", "curt"):
        Path("calls", label).mkdir(parents=True)
        Path("calls", label, "a.txt").write_text(
            "\n".join(f"{line} ({label} {n})" for n in range(3) for line in laid_out(LAYOUTS[0]))
        )
    for sources in (["-c", "calls"], ["-c", "calls/kind/a.txt", "-c", "calls/curt/a.txt"]):
        assert len(json.loads(run("search", "^ could", *sources, "--json"))["hits"]) == 12
        assert "Conversations: 2" in run("info", *sources)
    assert Recipe("calls").read().label_counts == {"curt": 12, "kind": 12}


def test_numbered_speakers_of_two_recordings_are_different_people():
    Path("calls").mkdir()
    for name in ("a", "b"):
        Path("calls", f"{name}.txt").write_text(f"Speaker 1: Hello {name}.\nSpeaker 2: Hi {name}.")
    assert len({speaker for speaker, _ in turns_of("calls")}) == 4


@pytest.mark.parametrize(
    "lines",
    [
        ["text", "Ann: hello", "Bo: hi", "Ann: bye"],
        ["text\tteam", "Ann: hello\ta", "Bo: hi\tb"],
        ["text", "Warning: it is hot.", *(f"Line {number} is plain." for number in range(30)), "Tip: rest."],
    ],
)
def test_other_texts_are_no_transcript(lines):
    Path("a.txt").write_text("\n".join(lines))
    assert Recipe("a.txt").read().conversations is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", "no archive", "not a readable .docx"),
        ("a.vtt", "no heading", "not a readable .vtt"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n", "names no speaker"),
    ],
)
def test_a_bad_transcript_is_named(name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(PoliteError, match=cause):
        Recipe(name).read()
