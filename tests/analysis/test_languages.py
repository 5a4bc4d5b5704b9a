"""Sentences, openings and words beyond English. The texts are model-written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import BertWordPieceTokenizer

from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.words import has_language_rules, sentences, split_words, word_spans
from polite_tui.analysis.cues.cues import Cues
from polite_tui.analysis.cues.phrases import NO_PHRASE, START, Phrases, query_of
from polite_tui.analysis.cues.query import Matcher, parse_query
from polite_tui.analysis.cues.spelling import Speller
from polite_tui.analysis.cues.strategies import find_strategies
from polite_tui.analysis.encoder.encoder import Cutter

OPENINGS = [
    '"Please close it."',
    "(Please close it.)",
    "- Please close it.",
    "@kim, please close it",
    '@kim @lee "Please close it"',
    "It rains. 🙂 Please close it.",
    "¿Podrías cerrarla?",
    'Say "please close it".',
]
UNSPACED = [
    "資料を確認していただけますか。ありがとうございます。",
    "窓を閉めてください",
    "请关上窗户，谢谢。",
    "กรุณาปิดหน้าต่าง",
]
ELIDED = ["Il ferme l'atelier.", "Un atelier ferme.", "Pas d’atelier, s’il pleut."]


def hits(query, texts):
    uses = Matcher.of_texts(texts, "en", None).find(parse_query(query))
    return [text[start:end] for text, (start, end) in zip(uses.texts, uses.spans.tolist(), strict=True)]


@pytest.mark.parametrize(
    "marked",
    [
        "Ask Dr. Lee, e.g. by mail, at 9 a.m. tomorrow.",
        "Ask Dr. Please or Sgt. Pepper or J. Smith about No. 5.",
        "Bring pens, paper, etc. |Could you?",
        "Help me. |Thanks. |No. |I don't. |Sam does. |ok. |fine",
        "It broke.|Please mend it!|Why wait?",
        "Call System.Out.Write or list.Add(x) on example.org or https://example.org/a.Html?Q now",
        "If you find the time, would\nyou shut the door?",
        "would\r\nyou shut it?",
        "If you find the time this week, would you tell\nRobin to shut the door?",
        "I have now been waiting for three whole weeks\n|Please answer",
        "Hello all,\n|Please shut it.",
        "hi all\n|please shut it",
        "Hallo Kim,\n|kannst du kommen?",
        "it is cold\n \n|please shut it",
        "It is cold.\n|please shut it",
        "two jobs:\n|- shut it\n|- lock it",
        '(It is cold. |Shut it.) |She said "Go. |Now." |We went... |and stayed',
        "it is cold . |please shut it .",
        "寒いです。|「閉めて。」と言った。|本当？！|はい",
        "很冷。|请关窗!|谢谢",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    spans = word_spans(text)
    found = [text[spans[words[0]][0] : spans[words[-1]][1]] for words in sentences(text, spans)]
    assert found == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "J'|ouvre |l’|école |qu'|il |aime |aujourd'hui",
        "dell'|acqua",
        "don't |o'clock |O'Hara |ma'am |c'mon |d'you |y'all",
        "確認|し|て|いただけ|ます|か|。",
        "@kim|さん|、|https://example.org/a|。|Python|の|本",
        "https://example.org/a|を|見る |https://example.org/wiki/本の歴史",
        "请|打开|窗户|𠀀",
        "กรุณา|ปิด|หน้าต่าง",
        "お手数 |ですが |確認 |して |ね |。",  # Someone else's segmentation is kept.
    ],
)
def test_words(marked):
    assert split_words(marked.replace("|", "")) == [word.strip() for word in marked.split("|")]


@given(st.text("あです確認ーｶﾞ𠮷㍿กิ่请。」l'aA.\n \u3099\u200d\ud800@#", max_size=30))
def test_words_and_sentences_lose_no_letter(text):
    spans = word_spans(text)
    assert all(start < end for start, end in spans)
    assert [*filter(str.isalnum, "".join(split_words(text)))] == [*filter(str.isalnum, text)]
    assert [word for sentence in sentences(text, spans) for word in sentence] == list(range(len(spans)))


def test_a_run_longer_than_the_dictionary_takes_is_cut_up():
    assert split_words("本です" * 8000).count("本") == 8000


def test_only_some_texts_have_rules_of_their_language():
    assert all(map(has_language_rules, [*UNSPACED, ELIDED[0], ELIDED[2]]))
    assert not any(map(has_language_rules, ["I don't, at 5 o'clock.", "¿Podrías?", ELIDED[1]]))


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("^ please", 6),
        ("@please_start", 6),
        ("^ podrías", 1),
        ("^ ¿ podrías", 1),
        ("^ @kim", 2),
        ("^ close", 0),
    ],
)
def test_marks_and_names_may_stand_before_an_opening(query, count):
    assert len(hits(query, OPENINGS)) == count


def test_a_strategy_does_not_open_a_sentence_from_within_it():
    assert [match.name for match in find_strategies(OPENINGS[-1])] == ["please"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("atelier", ["atelier"] * 3),
        ("l'atelier", ["l'atelier"]),
        ("d'", ["d’"]),
        ("s' il", ["s’il"]),
        ("いただけますか", ["いただけますか"]),
        ("いただけ ます か", ["いただけますか"]),
        ("^ ありがとうございます。", ["ありがとうございます。"]),
        ("てください|ていただけ", ["ていただけ", "てください"]),
        ("いただ*", ["いただけ"]),
        ("だけ", []),
        ("。ありがとう", []),
        ("关上窗户", ["关上窗户"]),
        ("ปิดหน้าต่าง $", ["ปิดหน้าต่าง"]),
    ],
)
def test_queries_are_cut_as_texts_are(query, found):
    assert hits(query, UNSPACED + ELIDED) == found


def test_each_phrase_is_counted_as_its_query_finds_it():
    texts = OPENINGS + UNSPACED + ELIDED
    lexicon = Lexicon.of(texts)
    phrases, matcher = Phrases(lexicon, Cues.of(texts), 3), Matcher.of_texts(texts, "en", None)
    longer = np.arange(phrases.start + 1, len(phrases))
    holding = phrases.holding(np.arange(len(lexicon.word_of)))
    for number, parts in zip(longer, phrases.parts(longer), strict=True):
        phrase, count = phrases.words_of(number), phrases.weight[number]
        assert len(matcher.find(parse_query(query_of(phrase)))) == count, phrase
        assert (holding == number).sum() == count * sum(word != START for word in phrase), phrase
        assert NO_PHRASE not in parts
        assert phrases.words_of(parts[0]) == phrase[1:]


def test_a_phrase_is_spaced_as_it_is_written():
    texts = UNSPACED + ELIDED
    speller = Speller(texts, Lexicon.of(texts), Cues.of(texts))
    assert speller.phrase(("いただけ", "ます", "か")) == "いただけますか"
    assert speller.phrase(("ferme", "l'", "atelier")) == "ferme l'atelier"


def cutter_of(words):
    letters = [prefix + letter for prefix in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz"]
    pieces = dict.fromkeys(["[UNK]", "[CLS]", "[SEP]", *letters, *words.split()])
    return Cutter(BertWordPieceTokenizer({piece: at for at, piece in enumerate(pieces)})._tokenizer, 64)


def test_an_english_encoder_is_said_not_to_know_another_language():
    english = cutter_of("reluctant neighbor nevertheless arrived yesterday shut the door")
    warning = english.coverage(["cierra la puerta"]).warning("mine")
    assert "mine is an English encoder" in warning
    assert "xlm-roberta-base" in warning
    assert english.coverage(["shut the door"]).warning("mine") is None
    assert cutter_of("la").coverage(["cierra la puerta"]).warning("mine") is None
