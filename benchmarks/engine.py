"""The encoder, the trees and the command line, on Wikipedia."""

import sys
import tempfile
from functools import cache
from statistics import median

import numpy as np

from benchmarks.measure import COMMAND, labelled_texts, run, seconds, wikipedia
from polite_tui import Settings
from polite_tui.analysis.classify.training import Trainer
from polite_tui.analysis.clusters.grow import PERMUTATIONS, max_depth
from polite_tui.analysis.clusters.split import MAX_PAIRS


@cache
def plain_transformers():
    """One float32 forward pass of one text."""
    import torch
    import transformers

    from polite_tui.analysis.encoder.general import load_pretrained

    tokenizer, model = (
        load_pretrained(loader, wikipedia().embedder.prepare().source)
        for loader in (transformers.AutoTokenizer, transformers.AutoModel)
    )

    @torch.inference_mode()
    def forward(text):
        return torch.cat(
            model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[-6:]
        ).mean(0)

    forward("Warm up.")
    return forward


def pieces_in(texts):
    return sum(wikipedia().embedder.load().cutter.cut(text).size for text in texts)


def _sorted_batches(texts, precision):
    """Seconds for what a careful user would write with transformers: batches of 16, sorted by length."""
    import torch
    import transformers

    from polite_tui.analysis.encoder.general import load_pretrained

    source = wikipedia().embedder.prepare().source
    tokenizer = load_pretrained(transformers.AutoTokenizer, source)
    model = load_pretrained(transformers.AutoModel, source, dtype=getattr(torch, precision))

    @torch.inference_mode()
    def embed(chosen):
        lengths = dict(zip(chosen, map(len, tokenizer(chosen)["input_ids"]), strict=True))
        ordered = sorted(chosen, key=lengths.get)
        for start in range(0, len(ordered), 16):
            inputs = tokenizer(ordered[start : start + 16], padding=True, return_tensors="pt")
            torch.stack(model(**inputs, output_hidden_states=True).hidden_states[-6:]).float().mean(0)

    embed(texts[:16])
    return seconds(embed, texts)


def embedding():
    from polite_tui.analysis.encoder.encoder import Encoder

    embedder, texts, forward = wikipedia().embedder, labelled_texts()[::2], plain_transformers()
    sample, exact = texts[::4], Encoder(embedder.prepare().source, Settings(precision="float32"))
    rates = []
    for encoder in {exact.precision: exact, embedder.load().precision: embedder.load()}.values():
        encoder.encode(texts[:16])
        ours = pieces_in(texts) / seconds(encoder.encode, texts)
        baseline = pieces_in(texts) / _sorted_batches(texts, encoder.precision)
        rates.append((f"Embedding in {encoder.precision}, against sorted batches", ours, baseline))
    singly = pieces_in(sample) / seconds(lambda: [forward(text) for text in sample])
    rates.append(("Against one text at a time, in float32", ours, singly))
    rates.append(("Against its matrix products alone", ours, _products_alone(embedder.load())))
    for name, rate, other in rates:
        yield name, f"{rate:,.0f} pieces/s", f"{other:,.0f} pieces/s", f"{rate / other:.2f}× the speed"
    one, other = (np.concatenate(each.encode(sample)).astype(float) for each in (embedder.load(), exact))
    cosines = (one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)
    yield "Cosine to float32", f"mean {cosines.mean():.5f}, lowest {cosines.min():.4f}", "", ""


def _products_alone(encoder):
    import torch

    rows = torch.randn(
        encoder.batch_pieces, 768, dtype=getattr(torch, encoder.precision), device=encoder.device
    )

    def products():
        for layer in encoder.network._stack:
            layer.query_key_value(rows), layer.attention_out(rows), layer.narrow(layer.widen(rows))

    return len(rows) / median(seconds(products) for _ in range(9))


def _entropy(labels):
    shares = np.bincount(labels) / len(labels)
    return -(shares[shares > 0] * np.log2(shares[shares > 0])).sum() if len(labels) else 0


def _pair_by_pair(vectors, labels, depth, rng):
    """Algorithm 1 with one NumPy step for each pair."""
    if not depth or len(set(labels)) < 2:
        return
    pairs, whole, best_gain, best = np.transpose(np.triu_indices(len(labels), 1)), _entropy(labels), 0, None
    for i, j in rng.permutation(pairs)[:MAX_PAIRS]:
        first = np.linalg.norm(vectors - vectors[i], axis=1) < np.linalg.norm(vectors - vectors[j], axis=1)
        gain = whole - sum(side.mean() * _entropy(labels[side]) for side in (first, ~first))
        if gain > best_gain:
            best_gain, best = gain, first
    for side in () if best is None else (best, ~best):
        _pair_by_pair(vectors[side], labels[side], depth - 1, rng)


def trees():
    opened = wikipedia()
    corpus, lexicon = opened.corpus, opened.lexicon
    with wikipedia().spool(wikipedia().corpus.is_labelled) as spool:
        spool.fill()
        trainer = Trainer(corpus, spool, opened.settings)
        words = trainer.words_with_trees()
        sample = words[10::20]

        def ours(chosen, permutations):
            trainer.permutations = permutations
            return seconds(list, trainer.grow(chosen))

        def plain(word):
            uses, vectors = spool.of_word(lexicon.numbers[word])
            rows = lexicon.text_of[uses]
            vectors = vectors[corpus.in_training[rows]].astype(np.float32)
            labels = corpus.label_of[rows][corpus.in_training[rows]]
            _pair_by_pair(vectors, labels, max_depth(len(labels)), np.random.default_rng(0))

        baseline = sum(seconds(plain, word) for word in sample)
        for name, permutations in (("", 0), (f", with {PERMUTATIONS} shuffles", PERMUTATIONS)):
            time = median(ours(sample, permutations) for _ in range(3))
            yield (
                f"Trees of {len(sample)} words{name}",
                f"{time:.2f} s",
                f"{baseline:.1f} s",
                f"{baseline / time:.0f}× the speed",
            )
            yield f"All {len(words):,} trees{name}", f"{ours(words, permutations):.1f} s", "", ""


def first_verdict():
    folder = str(wikipedia().embedder.prepare().source.folder)
    loading = f"import transformers; transformers.AutoModel.from_pretrained({folder!r})"
    baseline = median(seconds(run, sys.executable, "-c", loading) for _ in range(5))
    ours = median(seconds(run, *COMMAND, "classify", "Could you help?", "-c", "wikipedia") for _ in range(5))
    yield (
        "Launch to the first verdict",
        f"{ours:.2f} s",
        f"{baseline:.2f} s",
        f"{ours / baseline:.2f}× the time",
    )


def classify_file():
    corpus = wikipedia().corpus
    lines = [" ".join(text.split()) for text in corpus.texts_in(corpus.in_middle)[:2000]]
    baseline = seconds(wikipedia().embedder.load().encode, lines)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*lines, sep="\n", file=file, flush=True)
        ours = seconds(run, *COMMAND, "classify", "--file", file.name, "-c", "wikipedia")
    yield (
        "`classify --file`, 2,000 lines",
        f"{ours:.1f} s",
        f"{baseline:.1f} s",
        f"{ours / baseline:.2f}× the time",
    )
