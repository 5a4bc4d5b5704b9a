import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import sentences, split_words, word_key, word_spans


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I've seen <url>, don't you?", ["I", "'ve", "seen", "<url>", ",", "don't", "you", "?"]),
        ("I’ve don’t", ["I", "’ve", "don’t"]),
        ("thanks🙏", ["thanks", "🙏"]),
        ("a\u200bb cafe\u0301", ["a", "b", "cafe\u0301"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("#thanks @my_helper &amp; a@b", ["#thanks", "@my_helper", "&amp;", "a", "@", "b"]),
        ("(see https://example.org/a?b=1).", ["(", "see", "https://example.org/a?b=1", ")", "."]),
        ("it 's the 's' , do n't", ["it", "'s", "the", "'", "s", "'", ",", "do", "n't"]),
        ("¿Qué?", ["¿", "Qué", "?"]),
        ("👨‍👩‍👧!", ["👨‍👩‍👧", "!"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


@pytest.mark.parametrize(
    ("one", "other"), [("don't", "DON’T"), ("café", "cafe\u0301"), ("'ve", "’ve"), ("İyi", "iyi")]
)
def test_spellings_of_one_word_share_a_key(one, other):
    assert word_key(one) == word_key(other)


@given(st.text(max_size=40))
def test_spans_are_ordered_and_sentences_partition_them(text):
    spans = word_spans(text)
    assert all(start < end for start, end in spans)
    assert all(before[1] <= after[0] for before, after in itertools.pairwise(spans))
    assert [word for sentence in sentences(text, spans) for word in sentence] == list(range(len(spans)))


def test_a_use_has_no_neighbour_in_another_text():
    lexicon = Lexicon.of(["a b", "b c"])
    assert lexicon.neighbours(lexicon.uses_of(lexicon.numbers["b"]), 1).tolist() == [-1, lexicon.numbers["c"]]
