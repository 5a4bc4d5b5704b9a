import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from polite_tui import PoliteError, Reading, Settings
from polite_tui.analysis.corpus.words import split_words
from polite_tui.analysis.reading import named
from tests.support import write_csv


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A stand-in for the Stanford file, on a loopback server."""
    (tmp_path / "site").mkdir()
    rows = [("Wiki", f"request {n}", n) for n in range(80)]
    file = write_csv(
        tmp_path / "site/wikipedia.annotated.csv", rows, ("Community", "Request", "Normalized Score")
    )
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=file.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(named, "STANFORD_ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setitem(named.STANFORD_SHA256, "wikipedia", hashlib.sha256(file.read_bytes()).hexdigest())
        yield file
        server.shutdown()


def test_a_corpus_is_downloaded_once(served, tmp_path):
    for _ in range(2):
        corpus = named.load_corpus("wikipedia", Reading(), Settings(), tmp_path / "corpora")
        assert corpus.label_counts == {"impolite": 20, "polite": 20}
        assert corpus.split_of[corpus.is_labelled].tolist() == [2] * 8 + [1] * 4 + [0] * 28
        served.unlink(missing_ok=True)


@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_text("cut short")])
def test_a_bad_download_leaves_nothing_and_says_where_the_file_goes(served, tmp_path, spoil):
    spoil(served)
    with pytest.raises(PoliteError, match=r"save it as .*corpora/wikipedia\.annotated\.csv"):
        named.load_corpus("wikipedia", Reading(), Settings(), tmp_path / "corpora")
    assert not list((tmp_path / "corpora").glob("*"))


def test_the_sample_is_balanced_and_has_the_key_words_on_both_sides(tmp_path):
    sample = named.load_corpus("sample", Reading(), Settings(), tmp_path)
    assert len(set(sample.texts)) >= 600
    assert sample.label_counts["polite"] == sample.label_counts["impolite"]
    assert "model-written and model-labelled" in sample.credit
    for label in (0, 1):
        texts = " ".join(text for text, of in zip(sample.texts, sample.label_of, strict=True) if of == label)
        assert {"please", "can", "you", "i", "maybe", "sorry", "thanks"} <= set(split_words(texts.lower()))


def negotiation(number):
    def person(liking, age):
        outcomes = {"points_scored": 9, "satisfaction": "Undecided", "opponent_likeness": liking}
        personality = {"svo": "prosocial", "big-five": {}}
        return {
            "outcomes": outcomes,
            "demographics": {"age": age, "gender": "other"},
            "personality": personality,
        }

    texts = [f"Give me {number} logs", f"Take {number} then", "Submit-Deal"]
    return {
        "dialogue_id": number,
        "chat_logs": [{"text": text, "id": f"agent_{at % 2}"} for at, text in enumerate(texts)],
        "participant_info": {
            "agent_0": person("Extremely like", 20),
            "agent_1": person("Slightly dislike", 50),
        },
        "annotations": [[texts[1], "no-need"]],
    }


def test_casino_is_downloaded_and_scored_by_the_partners_liking(served, tmp_path, monkeypatch):
    monkeypatch.setattr(named, "CASINO_ADDRESS", named.STANFORD_ADDRESS)
    for part, name in enumerate(named.CASINO_SHA256):
        content = json.dumps([negotiation(3 * part + n) for n in range(3)]).encode()
        served.with_name(name).write_bytes(content)
        monkeypatch.setitem(named.CASINO_SHA256, name, hashlib.sha256(content).hexdigest())
    corpus = named.load_corpus("casino", Reading(), Settings(), tmp_path / "corpora")
    assert corpus.scores.tolist() == [2, 5] * 9
    assert corpus.label_counts == {"less liked": 9, "more liked": 9}
    assert corpus.split_of.tolist() == [0] * 6 + [1] * 6 + [2] * 6
    assert (corpus.columns["age"][:2], corpus.columns["no-need"][:2]) == (["20", "50"], ["", "yes"])
    assert (len(set(corpus.speakers)), corpus.noun, corpus.credit) == (18, "turns", named.CASINO_CREDIT)
    other = named.load_corpus("casino", Reading(score_column="age"), Settings(), tmp_path / "corpora")
    assert (other.labels.names, other.outcome_meaning) == (("low", "high"), "")
