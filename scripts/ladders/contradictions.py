"""An inference model tells opposites, such as "nope" and "yes", which an encoder places close together."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.encoder.source import fetch_model

_LIKELY = 0.8
_PAIRS_PER_BATCH = 128


def contradict(model: str, pairs: Sequence[tuple[str, str]]) -> Array:
    """Say of each pair whether either of its terms likely contradicts the other."""
    chances = _chances(model, [*pairs, *((second, first) for first, second in pairs)])
    return np.asarray(chances.reshape(2, -1).max(axis=0) > _LIKELY)


def _chances(model: str, pairs: Sequence[tuple[str, str]]) -> Array:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from polite_tui.analysis.encoder.hardware import pick_precision

    folder, precision = fetch_model(model).folder, pick_precision("auto", torch.device("cpu"))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSequenceClassification.from_pretrained(folder, dtype=getattr(torch, precision))
    pieces = [tokenizer(*pair)["input_ids"] for pair in pairs]
    by_length = defaultdict(list)  # Pairs of one length need no padding.
    for number, ids in enumerate(pieces):
        by_length[len(ids)].append(number)
    chances = np.zeros(len(pairs))
    for numbers in by_length.values():
        for start in range(0, len(numbers), _PAIRS_PER_BATCH):
            batch = numbers[start : start + _PAIRS_PER_BATCH]
            with torch.inference_mode():
                logits = network(torch.tensor([pieces[number] for number in batch])).logits
            chances[batch] = logits.float().softmax(1)[:, network.config.label2id["contradiction"]].numpy()
    return chances
