import json
from pathlib import Path

import pytest

import polite_tui
from polite_tui import PoliteError, Reading
from polite_tui.build.recipe import Recipe
from polite_tui.study import Study
from polite_tui.userdata.history import History
from tests.analysis.test_reader import read
from tests.support import write_csv

THREADS = {"id_column": "id", "reply_column": "to"}


def talks():
    """In each of twelve talks the seller speaks twice, and the buyer answers."""
    rows = [(f"turn {n} {at}", n, role) for n in range(12) for at, role in enumerate(["s", "s", "b"])]
    paid = [(f"{n}.0", role, n % 2 * n if role == "b" else 0) for n in range(12) for role in "sb"]
    write_csv("paid.csv", paid, ("talk", "role", "paid"))
    write_csv("talks.csv", rows, ("text", "talk", "role"))
    columns = {"conversation_column": "talk", "speaker_column": "role", "score_column": "paid"}
    return columns | {"join": "paid.csv", "on": "talk,role", "cut": "zero"}


def warned(corpus):
    return " ".join(corpus.notices)


def test_a_turn_answers_the_other_speaker_and_takes_the_outcome_before_where():
    corpus = read("talks.csv", **talks(), outcome_of="reply", where="role=s")
    assert corpus.conversations.answers[:6].tolist() == [-1, -1, 1, -1, -1, 4]
    assert corpus.conversations.turn_of_row[:4].tolist() == [0, 1, 3, 4]
    assert corpus.label_of[:4].tolist() == [-1, 0, -1, 1]
    assert (corpus.labels.names, corpus.scores, corpus.skipped) == (("zero", "nonzero"), None, ())
    assert len(set(corpus.speakers)) == 12
    assert "taken as roles" in warned(corpus)
    assert "'paid'" in corpus.outcome_meaning


def test_threads_branch_and_their_faults_are_reported_with_lines():
    links = [(2, "1.0"), (1, ""), (3, 1), (4, 9), (5, 6), (6, 5), (3, 2), (7, 3)]
    corpus = read(write_csv("t.csv", [("Hi", *link) for link in links], ("text", "id", "to")), **THREADS)
    assert corpus.conversations.answers.tolist() == [1, -1, 1, -1, -1, 4, 0, 2]
    assert corpus.conversations.of_row.tolist() == [0, 0, 0, 1, 2, 2, 0, 0]
    for fault in (
        "repeated id: 2, on lines 4, 8.",
        "conversation: 1, on line 5.",
        "replies: 2, on lines 6, 7.",
    ):
        assert fault in warned(corpus)


def test_a_join_neither_loses_nor_doubles_a_row():
    write_csv("t.csv", [("One", "a"), ("Two", "b"), ("Three", "c")], ("text", "who"))
    write_csv("people.csv", [("a", "x"), ("b", "y"), ("b", "z"), ("d", "w")], ("Who", "text"))
    corpus = read("t.csv", join="people.csv", on="who")
    assert corpus.columns["people.text"] == ["x", "", ""]
    for fault in ("no row of people.csv: 1, on line 4.", "rows of people.csv: 1, on line 3.", "lines 3, 4."):
        assert fault in warned(corpus)


def test_the_joined_table_is_an_input_that_is_remembered_and_read_again():
    recipe = Recipe("talks.csv", Reading(**talks()))
    assert Path("paid.csv") in recipe.inputs
    assert recipe.for_cross("casino").reading == Reading()
    History().visit(recipe, None)
    assert History.load().last_recipe() == recipe.located()
    assert recipe.located().reading.join == str(Path("paid.csv").resolve())
    for given in (6, 7):
        assert Study.open(recipe, print).as_read.label_counts["nonzero"] == given
        Path("paid.csv").write_text(Path("paid.csv").read_text().replace("2.0,b,0", "2.0,b,5"))


def test_nested_turns_become_rows_in_files_and_frames():
    records = [{"about": {"topic": "tea"}, "log": [{"text": f"Ask {n}"}, "Yes"]} for n in range(3)]
    for name in ("a.json", "b.json"):
        Path(name).write_text(json.dumps(records))
    with pytest.raises(PoliteError, match="--turns-column log"):
        read("a.json", text_column="log")
    corpus = read(["a.json", "b.json"], turns_column="log")
    assert corpus.conversations.of_row.tolist() == [n // 2 for n in range(12)]
    assert (corpus.texts[:2], corpus.columns["about.topic"][1]) == (["Ask 0", "Yes"], "tea")
    frame = {"log": [record["log"] for record in records]}
    with pytest.warns(UserWarning, match="opens without"):
        study = polite_tui.from_frame(frame, reading=Reading(turns_column="log"))
    assert [hit.previous_turn for hit in study.search("yes").hits] == ["Ask 0", "Ask 1", "Ask 2"]


def convokit(rows, **files):
    Path("kit").mkdir()
    Path("kit/utterances.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name, content in files.items():
        Path(f"kit/{name}.json").write_text(json.dumps(content))
    return read("kit")


@pytest.mark.parametrize(
    ("who", "talk", "to"), [("speaker", "conversation_id", "reply_to"), ("user", "root", "reply-to")]
)
def test_a_convokit_folder_uses_its_own_fields_and_metadata(who, talk, to):
    rows = [{"id": n, "text": "Hi", who: "ab"[n % 2], talk: "c", to: 0 if n else None} for n in range(3)]
    people = {f"{who}s": {"a": {"meta": {"rank": "admin"}}, "b": {"rank": "new"}}}
    corpus = convokit(rows, **people, conversations={"c": {"meta": {"score": 4}}})
    assert (corpus.speakers, corpus.conversations.answers.tolist()) == (["a", "b", "a"], [-1, 0, 0])
    assert corpus.columns["rank"] == ["admin", "new", "admin"]
    assert corpus.columns["conversation.score"] == ["4"] * 3


def test_convokits_placeholders_are_neither_speakers_nor_conversations():
    corpus = convokit({"id": n, "text": "Hi", "speaker": "user", "conversation_id": n} for n in range(4))
    assert (corpus.speakers, corpus.conversations) == (None, None)
    assert "is not used" not in warned(corpus)


def test_a_folder_of_tables_is_joined():
    Path("talks").mkdir()
    for name in ("a.csv", "b.csv"):
        write_csv(f"talks/{name}", [("Hi", "Ann"), ("Bye", "Bo")], ("text", "author"))
    corpus = read("talks", conversation_column="file")
    assert corpus.conversations.of_row.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["age>=30"], "bc"),
        (["age>9", "age<100"], "b"),
        (["sent<=2024-03-01"], "ab"),
        (["sent>2024-03-01T09:00"], "bc"),
        (["tag=<b>"], "a"),
    ],
)
def test_where_compares_numbers_and_dates(where, kept):
    rows = [("a", 9, "2024-02-29", "<b>"), ("b", 30, "2024-03-01 10:00Z", ""), ("c", 100, "2025-01-01", "")]
    file = write_csv("t.csv", [*rows, ("d", "", "", "")], ("text", "age", "sent", "tag"))
    assert read(file, where=where).texts == list(kept)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"on": None}, "--join and --on go together"),
        ({"on": "text"}, "paid.csv: There is no column 'text' for --on"),
        ({"reply_column": "talk"}, "needs --id-column"),
        ({"conversation_column": None, "outcome_of": "reply"}, "needs --conversation-column"),
        ({"outcome_of": "next"}, "Give reply"),
        ({"turns_column": "talk"}, "is for JSON"),
        ({"where": "talk>many"}, "takes a number or an ISO date"),
        ({"where": "role>3"}, "holds no number"),
    ],
)
def test_a_mistaken_option_names_its_cure(how, message):
    with pytest.raises(PoliteError, match=message):
        read("talks.csv", **talks() | how)
