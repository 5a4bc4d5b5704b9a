"""Near copies are found, whatever the order of the rows, and ordinary sentences are left alone."""

import numpy as np

from polite_tui import Settings
from polite_tui.analysis.corpus.corpus import NO_TEMPLATE
from polite_tui.analysis.corpus.kinship import list_templates
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.named import load_corpus
from polite_tui.present.records import corpus_record
from polite_tui.present.wording import about_corpus
from tests.support import ROWS, SHARED, needs_shared, write_csv


def noise(count, seed=0, words=12):
    drawn = np.random.default_rng(seed).zipf(1.1, (count, words)) % 3000
    return [" ".join(f"w{word}" for word in text) for text in drawn]


def read(tmp_path, texts):
    path = write_csv(tmp_path / "texts.csv", [[text] for text in texts], ["text"])
    return load_corpus(str(path), Reading(), Settings(), tmp_path)


def test_one_template_is_found_among_noise_in_any_order(tmp_path):
    sent = [
        f"Dear User{n}, your draft at https://x.org/{n}/a/b is now under review, thanks." for n in range(15)
    ]
    texts = [*sent, sent[0], *noise(2000)]
    corpus, backwards = read(tmp_path, texts), read(tmp_path, texts[::-1])
    assert corpus.template_of.tolist() == [0] * 16 + [NO_TEMPLATE] * 2000
    assert corpus.template_of.tolist() == backwards.template_of[::-1].tolist()
    assert corpus_record(corpus)["templates"] == [{"n": 16, "example": sent[0]}]
    assert "15 texts are near copies" in corpus.notices[-1]
    assert any(line.startswith("  16 rows like: Dear User0") for line in about_corpus(corpus))


def test_many_small_templates_are_told_apart(tmp_path):
    corpus = read(tmp_path, [f"Hi {name}, {text}" for text in noise(50, words=8) for name in "ABCD"])
    assert [template.n for template in list_templates(corpus)] == [4] * 50
    assert (corpus.template_of.reshape(50, 4) == corpus.template_of[::4, None]).all()


def test_short_sentences_exact_copies_and_an_experiments_frames_are_no_templates(tmp_path):
    short = ["Thank you!", "Thank you so much!", "Thank you so much for that!", "Thank you so much for this!"]
    assert not list_templates(read(tmp_path, short + noise(100) * 2))
    assert not list_templates(read(tmp_path, [text for text, _ in ROWS]))


def test_a_long_template_is_found_even_if_it_is_most_of_the_corpus(tmp_path):
    (body,) = noise(1, seed=1, words=25)
    corpus = read(tmp_path, [f"User{number} {body}" for number in range(90)] + noise(10))
    assert [template.n for template in list_templates(corpus)] == [90]


@needs_shared
def test_a_bots_two_messages_are_found(tmp_path):
    corpus = load_corpus(str(SHARED / "holistic/english_val.csv"), Reading(), Settings(), tmp_path)
    assert [each.n for each in list_templates(corpus) if "fellow Wikipedians" in each.example] == [14, 3]
