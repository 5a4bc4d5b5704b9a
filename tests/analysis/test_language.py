"""The language chooses the encoder, the scorer and the lemmas. The texts are model-written."""

import json
from dataclasses import replace

import pytest

import polite_tui
from polite_tui import scorer as scoring
from polite_tui.analysis.corpus.language import language_of, languages_of
from polite_tui.analysis.corpus.words import sentences, word_spans
from polite_tui.analysis.settings import Settings, quick
from polite_tui.build.recipe import Recipe
from polite_tui.study import Study
from polite_tui.userdata.history import History
from tests.support import write_csv

SPANISH = [
    "¿Podrías revisar la página cuando tengas un momento?",
    "Usted puede borrar el enlace que sobra.",
    "Tú nunca escuchas lo que dicen los demás.",
]


def hits(query, texts, **settings):
    study = polite_tui.from_frame({"text": texts}, settings=Settings(**settings))
    return [hit.text[hit.start : hit.end] for hit in study.search(query).hits]


@pytest.mark.parametrize(
    "text", ["ok", "Thanks!", "thx", "lol", "🙂", "Sven Dubois", "No problem", "x = 3", ""]
)
def test_short_english_stays_english_even_among_spanish(text):
    assert language_of(text) == "en"
    if text not in ("thx", "Sven Dubois"):
        assert languages_of([*SPANISH, text])[-1] == "en"


def test_a_short_foreign_text_goes_with_its_file():
    assert languages_of([*SPANISH, "Gracias", "ありがとう"]) == ["es"] * 4 + ["ja"]


def test_the_language_chooses_the_encoder_unless_it_was_given(run):
    def model_for(settings):
        return Study.open(Recipe("es.csv", settings=settings), print).settings.model

    write_csv("es.csv", [[text] for text in SPANISH], ["text"])
    assert json.loads(run("info", "-c", "es.csv", "--json"))["language"] == "es"
    assert "multilingual-mpnet" in model_for(Settings())
    assert "multilingual-MiniLM" in model_for(quick(Settings()))
    bert = "google-bert/bert-base-uncased"
    assert model_for(Settings(model=bert)) == model_for(Settings(language="en")) == bert
    for settings in (Settings(), quick(Settings()), Settings(model=bert), Settings(language="en")):
        History().visit(Recipe("es.csv", settings=settings), None)
        assert model_for(History.load().last_recipe().settings) == model_for(settings)


def test_a_mixed_file_is_scored_text_by_text(run, recipe, monkeypatch):
    polite_tui.open_corpus(recipe.source, settings=recipe.settings).save_scorer("tiny")
    tiny, path = scoring.open_scorer("tiny")
    monkeypatch.setattr(scoring, "open_scorer", lambda _: (replace(tiny), path))
    texts = [SPANISH[0], "Thanks!", SPANISH[1]]

    def scorers(*options):
        return [json.loads(line)["scorer"] for line in run("score", *texts, *options, "--json").splitlines()]

    assert scorers() == ["multilingual", "english", "multilingual"]
    assert "do not compare one language with another" in run("score", *texts, stderr=True)
    assert scorers("--scorer", "english") == scorers("--language", "en") == ["english"] * 3
    assert scorers("--language", "es") == ["multilingual"] * 3


def test_a_language_is_given_by_its_code():
    assert Settings(language="ES-mx").language == "es"
    with pytest.raises(polite_tui.PoliteError, match="Give a code such as"):
        Settings(language="english")


def test_lemmas():
    assert hits("lemma:poder", SPANISH) == ["Podrías", "puede"]
    assert hits("lemma:usted", SPANISH) == ["Usted"]
    english = ["Thanks, I can't.", "Thank you, I can."]
    assert hits("lemma:thank", english) == ["Thanks", "Thank"]
    assert hits("lemma:can", english) == ["can't", "can"]


@pytest.mark.parametrize(
    "forms", [("confirm", "conﬁrm"), ("straße", "STRASSE"), ("please", "ｐｌｅａｓｅ"), ("please", "𝐩𝐥𝐞𝐚𝐬𝐞")]
)
def test_ways_of_writing_one_word_are_one_word(forms):
    for query in forms:
        assert hits(query, [f"Do {form} it." for form in forms]) == list(forms)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Bring pens, paper etc. Thanks", 2),
        ("We need Plan B. Sorry about that.", 2),
        ("Bring pens etc. and ask J. Smith.", 1),
        ("Wir sehen uns am 3. Mai bei Hr. Meier bzw. Frau Lang im großen Saal.", 1),
        ("Le ruego que hable mañana con la Srta. Pérez sobre este asunto.", 1),
        ("No. Gracias por preguntar, pero hoy no puedo.", 2),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text, word_spans(text))) == count
