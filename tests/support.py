"""A tiny real transformer, and a small corpus with a pattern planted in it."""

import csv
import itertools
import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from polite_tui.study import Study

SHARED = Path(__file__).parents[2] / "shared/data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public data is not in ../shared/data")

_THINGS = ["page", "table", "link", "draft", "photo", "list", "title", "note", "map", "source"]
_KIND = [
    "Thanks a lot! Could you {verb} the {thing}, please?",
    "Hi there, would you {verb} my {thing} please?",
]
_CURT = [
    "Please {verb} the {thing}. Why did you break it?",
    "Please stop. What is wrong, can't you {verb} a {thing}?",
]
_VERBS = ["check", "fix", "move", "read", "mend", "undo"]
ROWS = [
    (form.format(verb=verb, thing=thing), label)
    for thing, verb in itertools.product(_THINGS, _VERBS)
    for forms, label in ((_KIND, "polite"), (_CURT, "impolite"))
    for form in forms
]
POLITE, IMPOLITE = "Thanks a lot! Could you fix the map, please?", "Please fix the map. Why did you break it?"
AWKWARD = [
    "see [/b] ok",
    "see [/",
    "[sic] :smile:",
    "a | b *x* <url>",
    "=1+1",
    "\x1b[31mred",
    "日本語 🙏 café",
]


def write_csv(path, rows=ROWS, header=("text", "label"), encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def open_rows(recipe, rows, header=("text", "label"), name="rows.csv", **settings):
    """A study for these rows, under the recipe's settings but for those given."""
    source = str(write_csv(name, rows, header))
    return Study.open(
        replace(recipe, source=source, settings=replace(recipe.settings, **settings)), fail_on_warning
    )


def fail_on_warning(message):
    """Small corpora that are made from a few frames are rightly said to have near copies."""
    if "near copies" not in message:
        pytest.fail(message)


def notes_of(study):

    return study.build().open_notes()


def relabelled(study, label_of):
    """A study for the same texts and split, with other labels."""
    # Imported here, since the script that records a release runs this file against that release.

    corpus = replace(study.corpus, label_of=label_of)
    return Study(corpus, study.settings, study.store, pytest.fail)


def wordpiece_tokenizer():
    from tokenizers import BertWordPieceTokenizer

    words = sorted({word.strip(string.punctuation).lower() for text, _ in ROWS for word in text.split()})
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase + string.digits]
    pieces = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *words, "very"]
    )
    return BertWordPieceTokenizer(
        {piece: number for number, piece in enumerate(pieces)}, lowercase=True
    )._tokenizer


def save_model(folder, kind="bert", tokenizer=None, layers=2, **options):
    """The weights come from NumPy, whose random numbers are the same on every processor."""
    import torch
    import transformers

    tokenizer = tokenizer or wordpiece_tokenizer()
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
        "max_position_embeddings": 66,
    }
    sizes |= {"hidden_dim" if kind == "distilbert" else "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=tokenizer.get_vocab_size(), **sizes, **options
    )
    model, rng = transformers.AutoModel.from_config(config), np.random.default_rng(0)
    for name, weights in sorted(model.named_parameters()):
        is_scale = "norm" in name.lower() and name.endswith("weight")
        weights.data = torch.tensor(rng.normal(is_scale, 0.15, weights.shape), dtype=torch.float32)
    model.save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(
        folder
    )
    return folder
