import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import polite_tui
from polite_tui.codes.book import Given, Item
from tests.support import ROWS, write_csv

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HEADER = ("said", "tone", "team", "id")
STAFF = [(text, label, "abc"[n % 3], n) for n, (text, label) in enumerate(ROWS + ROWS[:2])]
READING = polite_tui.Reading(text_column="said", label_column="tone", where="team!=c")


@pytest.fixture
def mine(model):
    """The data, the model and the study lie in three folders of one project."""
    Path("project/data").mkdir(parents=True)
    Path("project/papers").mkdir()
    shutil.copytree(model, "project/tiny")
    settings = polite_tui.Settings(model="project/tiny", control="team", seed=2)
    study = polite_tui.open_corpus(
        write_csv("project/data/staff.csv", STAFF, HEADER), reading=READING, settings=settings
    )
    notes = study.build().open_notes()
    notes.change(study.search("map").subject, marked=True, name="maps")
    notes.change(study.subjects_of("please_0")[0], note="the first cluster")
    study.codebook.describe("unused", "for later")
    study.codebook.change(
        {Item(0): Given("warm", "read"), Item(160, 0, 6): Given("thanks", "random", "warm")}
    )
    study.save("project/papers/tone.study")
    return study


@pytest.fixture
def colleague(mine, monkeypatch, tmp_path):
    """Move the project, and start in another folder with an empty cache and data folder."""

    def arrive():
        shutil.move("project", "theirs")
        Path("elsewhere").mkdir()
        monkeypatch.chdir("elsewhere")
        monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "their cache"))
        monkeypatch.setenv("POLITE_TUI_DATA", str(tmp_path / "their data"))
        return "../theirs/papers/tone.study"

    return arrive


def answers(run, *options):
    lines = ("contrasts --all", "notes", "codes list")
    return [json.loads(run(*line.split(), *options, "--json")) for line in lines]


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def edited(**changes):
    path = Path("project/papers/tone.study")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return path


def test_a_colleague_gets_the_same_contrasts_notes_and_codes(mine, colleague, run):
    ours = answers(run, "-c", mine.recipe.source, *mine.recipe.flags)
    assert [len(each) > 1 for each in ours] == [True] * 3
    assert {each["kind"] for each in ours[0]} == {"phrase", "sense"}
    study = colleague()
    before = files_in("../theirs")
    assert answers(run, "-c", study) == ours
    assert (files_in("../theirs"), files_in(".")) == (before, {})
    assert polite_tui.open_corpus(study).codebook.descriptions()["unused"] == "for later"


def test_it_holds_what_was_decided_and_no_folder_of_ours(mine, tmp_path):
    text = Path("project/papers/tone.study").read_text()
    saved = json.loads(text)
    assert (saved["version"], saved["sources"], saved["options"]["model"]) == (
        1,
        ["../data/staff.csv"],
        "../tiny",
    )
    assert saved["options"]["precision"] == mine.encoding.precision != "auto"
    assert {each["column"]: each["part"] for each in saved["design"]["parts"]}["team"] == "held constant"
    assert str(tmp_path) not in text


def test_the_design_stays_as_decided_until_another_is_asked_for(mine, run):
    design = json.loads(Path("project/papers/tone.study").read_text())["design"]
    parts = [each | {"part": "not used"} if each["column"] == "length" else each for each in design["parts"]]
    asked = ("compare", "map", "-c", edited(design=design | {"parts": parts}), "--json")
    assert json.loads(run(*asked))["controls"] == ["team"]
    assert json.loads(run(*asked, "--unit", "row"))["controls"] == ["length", "team"]


def test_opening_overwrites_no_note_or_code(mine, colleague, run):
    path = colleague()
    theirs = polite_tui.open_corpus("../theirs/data/staff.csv", reading=READING)
    theirs.open_notes().change(theirs.search("map").subject, name="charts", note="my own")
    theirs.codebook.change({Item(0): Given("cold", "read"), Item(1): Given("warm", "read")})
    theirs.codebook.describe("unused", "mine")
    assert "that differ from yours, which stay: 1." in run("info", "-c", path, stderr=True)
    for _ in ("once", "again"):
        opened = polite_tui.open_corpus(path)
        note = opened.open_notes().note_on(opened.search("map").subject)
        assert (note.name, note.note, note.marked) == ("charts / maps", "my own", True)
        assert [each["code"] for each in opened.codes()] == ["cold", "warm", "thanks"]
        assert opened.codebook.descriptions()["unused"] == "mine"


def test_what_was_deleted_does_not_come_back(mine):
    mine.open_notes().change(mine.search("map").subject, marked=False, name="")
    mine.codebook.change({Item(0): None})
    again = polite_tui.open_corpus("project/papers/tone.study")
    assert not again.open_notes().on(again.search("map").subject)
    assert [each["code"] for each in again.codes()] == ["thanks"]


def test_a_note_on_a_renamed_code_still_finds_it(mine, colleague):
    mine.codebook.rename("warm", "kind")
    mine.save("project/papers/tone.study", overwrite=True)
    assert polite_tui.open_corpus(colleague()).search("code:warm").n == 1


def test_the_sentences_of_another_corpus_stay_at_home(mine):
    other = polite_tui.open_corpus(
        write_csv("secret.csv", [("Sack Ada, and check it.", "impolite"), *ROWS[:30]])
    )
    other.open_notes().change(other.search("check").subject, name="checks")
    mine.save("a.study")
    text = Path("a.study").read_text()
    assert ("checks" in text, "Sack Ada" in text, "secret" in text) == (True, False, False)


def test_changed_or_missing_data_is_named(mine, run):
    asked = ("info", "-c", "project/papers/tone.study")
    original = Path("project/data/staff.csv").read_bytes()
    write_csv("project/data/staff.csv", STAFF[1:], HEADER)
    assert "staff.csv has changed since tone.study was saved" in run(*asked, status=2)
    with pytest.raises(polite_tui.PoliteError, match="has changed since it was opened"):
        mine.save("a.study")
    Path("project/data/staff.csv").unlink()
    assert "needs ../data/staff.csv, which is missing" in run(*asked, status=2)
    Path("project/papers/staff.csv").write_bytes(original)
    assert "staff.csv" in run(*asked)
    Path("project/tiny/config.json").write_text("{}")
    assert "tiny has changed" in run(*asked, status=2)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "newer polite-tui"),
        ({"version": "1"}, "damaged"),
        ({"checksums": {}}, "has no checksum"),
        ({"options": {"seed": "many"}}, "an option is wrong"),
        ({"options": {"trust_remote_code": True}}, "an option is wrong"),
        ({"notes": {"a": {"word": "", "selections": [{"kind": "os.system"}]}}}, "damaged"),
        ({"notes": {"a": {"word": ""}}}, "damaged"),
        ({"design": {"unit": "galaxy"}}, "damaged"),
        (
            {
                "codes": [
                    {
                        "row": [2, "", 0],
                        "text": "a",
                        "start": 0,
                        "end": 9,
                        "code": "a",
                        "how": "read",
                        "guess": None,
                    }
                ]
            },
            "outside its text",
        ),
    ],
)
def test_a_study_that_is_not_understood_changes_nothing(mine, run, changes, cause):
    before = files_in("data")
    assert cause in run("compare", "map", "-c", edited(**changes), status=2)
    assert files_in("data") == before


@pytest.mark.parametrize("content", [b"", b"[]", b"\x80\x04cos\nsystem", b"text,label\n"])
def test_another_kind_of_file(run, content):
    Path("a.study").write_bytes(content)
    assert "a.study is no study" in run("info", "-c", "a.study", status=2)


def test_saving_loads_no_model_and_replaces_nothing_unasked(run):
    write_csv("a.csv")
    saving = ("save", "-c", "a.csv", "--model", "nobody/nothing", "--precision", "float32", "-o")
    assert "Hand it on with a.csv" in run(*saving, "a.study", stderr=True)
    assert "already exists" in run(*saving, "a.study", status=2)
    assert "ends in .study" in run(*saving, "a.txt", status=2)
    assert "cannot be written" in run("search", "map", "-c", "a.study", "-o", "a.study", "--force", status=2)
    assert "cannot be joined" in run("info", "-c", "a.study", "-c", "a.csv", status=2)
    run("save", "-c", "a.study", "--seed", "4", "-o", "a.study", "--force")
    assert polite_tui.open_corpus("a.study").settings.seed == 4
    with pytest.raises(polite_tui.PoliteError, match="names its data by file"):
        polite_tui.from_texts(*zip(*ROWS, strict=True)).save("b.study")


def test_a_folder_with_the_study_in_it_and_a_joined_table(run):
    for number, (text, label) in enumerate(ROWS[:40]):
        Path("texts", label).mkdir(parents=True, exist_ok=True)
        Path("texts", label, f"{number}.txt").write_text(text)
    write_csv("staff.csv", STAFF, HEADER)
    write_csv("teams.csv", [("a", "north"), ("b", "south"), ("c", "south")], ("team", "region"))
    joined = (
        *replace(polite_tui.open_corpus("sample").recipe, reading=READING).flags,
        "--join",
        "teams.csv",
        "--on",
        "team",
    )
    for options, study in ((("texts",), "texts/a.study"), (("staff.csv", *joined), "b.study")):
        run("save", "-c", *options, "--precision", "float32", "-o", study)
        assert run("info", "-c", study, "--json") == run("info", "-c", *options, "--json")
    Path("texts/polite/new.txt").write_text("Thanks!")
    assert "texts has changed" in run("info", "-c", "texts/a.study", status=2)
