"""What is worked out for many texts at once must equal what the plain rules give for each text alone."""

import random
from functools import partial

import numpy as np
import pytest

from polite_tui.analysis import arrays
from polite_tui.analysis.corpus import lexicon as stretches
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.corpus.words import (
    opening_word,
    sentences,
    unsegmented_spans,
    word_key,
    word_spans,
)
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import Phrases
from polite_tui.analysis.cues.query import Matcher, parse_query
from polite_tui.analysis.cues.strategies import STRATEGIES, find_strategies

WORDS = "I i you So please could would think don't thank by the way good bad What Dr etc e.g No 3 l' aide"
MARKS = """'s 've ’m www. https://a.org/b?C. <url> &amp; @sam #tag . . . ? ! , " ' ( ) … _ : ; é İ"""
ODD = ["\n", "\t", "\u200b", "\u00ad", "\u0301", "\u00a0", "\ud800", "ÿ", "🙏", "🇫", "你好", "。", "ไทย"]
PARTS = [*WORDS.split(), *MARKS.split(), *ODD]


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)

    def text():
        return "".join(
            part + rng.choice(["", " ", " ", " ", "  "]) for part in rng.choices(PARTS, k=rng.randrange(14))
        )

    return [text() for _ in range(3000)]


@pytest.fixture(scope="module")
def lexicon(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stretches, "_TEXTS_AT_ONCE", 700)
        patch.setattr(arrays, "batches", partial(arrays.batches, size=1000))
        return Lexicon.of(texts)


@pytest.fixture(scope="module")
def cues(texts, lexicon):
    return Cues.of(texts, lexicon)


def spans_in(lexicon, row):
    return [tuple(span) for span in lexicon.spans[lexicon.uses_in(row)].tolist()]


def test_the_lexicon_has_the_words_of_each_text(texts, lexicon):
    for row, text in enumerate(texts):
        spans = unsegmented_spans(text) if text.isascii() else word_spans(text)
        assert spans_in(lexicon, row) == spans, text
        words = [lexicon.words[word] for word in lexicon.word_of[lexicon.uses_in(row)]]
        assert words == [word_key(text[start:end]) for start, end in spans], text


def test_the_cues_have_the_sentences_of_each_text(texts, lexicon, cues):
    for row, text in enumerate(texts):
        spans, uses = spans_in(lexicon, row), lexicon.uses_in(row)
        found = sentences(text, spans)
        assert np.flatnonzero(cues.opens_sentence[uses]).tolist() == [each.start for each in found], text
        for sentence in found:
            first_word = opening_word(text, spans, sentence)
            at_start = [word for word in sentence if cues.at_start[uses][word]]
            assert (at_start[0], at_start[-1]) == (sentence.start, first_word), text
            words = [word for word in sentence if any(map(str.isalnum, text[slice(*spans[word])]))]
            ending = [word for word in sentence if cues.ends_sentence[uses][word]]
            assert ending == list(range(max(words, default=sentence.start), sentence.stop)), text


def test_the_cues_have_the_strategies_of_each_text(texts, lexicon, cues):
    alone = [
        (row, match.name, match.start, match.end)
        for row, text in enumerate(texts)
        for match in find_strategies(text)
    ]
    at_once = [
        (lexicon.text_of[first], STRATEGIES[number].name, lexicon.spans[first, 0], lexicon.spans[last, 1])
        for number, first, last in cues.matches
    ]
    assert len(alone) > 1000
    assert sorted(at_once) == sorted(alone)


def test_rare_phrases_are_left_out_and_the_others_keep_their_counts(lexicon, cues):
    def counts(phrases):
        longer = np.flatnonzero(phrases.length > 1)
        return {phrases.words_of(number): phrases.weight[number] for number in longer}

    weights = np.arange(len(lexicon.lengths)) % 3
    frequent = counts(Phrases(lexicon, cues, 3, weights, fewest=4))
    assert max(map(len, frequent)) == 3
    assert frequent == {each: n for each, n in counts(Phrases(lexicon, cues, 3, weights)).items() if n >= 4}


@pytest.mark.parametrize(
    "query", ["_", "_ _", "_ you", "you _", "_ _ . _", "i _ _ you", "^ _ you", "you _ $"]
)
def test_a_gap_finds_what_a_list_of_all_words_finds(texts, query):
    matcher = Matcher.of_texts(texts, "en", None)
    quick, listed = (matcher.find(parse_query(each)) for each in (query, query.replace("_", "_|you")))
    assert len(quick) > 0
    assert (quick.rows.tolist(), quick.spans.tolist()) == (listed.rows.tolist(), listed.spans.tolist())


def test_distinct_texts_are_numbered_in_sorted_order(texts):
    distinct = DistinctTexts.of(texts)
    assert distinct.texts == sorted(set(texts))
    assert [distinct.texts[number] for number in distinct.of_row] == texts


@pytest.mark.parametrize("highest", [5, 1 << 62])
def test_the_quick_order_is_the_stable_one(highest):
    numbers = np.random.default_rng(0).choice([0, 1, 3, highest], 500)
    assert arrays.stable_order(numbers).tolist() == np.argsort(numbers, kind="stable").tolist()


@pytest.mark.parametrize("empty", [[], [""], [" ", "\u200b"]])
def test_texts_without_words_have_no_cues(empty):
    cues = Cues.of(empty)
    assert (len(cues.position_of), cues.strategies.shape) == (0, (len(empty), len(STRATEGIES)))
