"""Training the network of `Manners` on word vectors."""

import numpy as np
import torch

from polite_tui.analysis.classify.manner import HOSTILE, MANNERS, PADDING, Manners

_BATCH = 128


def fit_manners(vectors, sentences, manner_of, weights, effects, units=192, epochs=6, dropout=0.2):
    """`vectors` and `sentences` have an entry for each text."""
    torch.manual_seed(0)
    words = torch.from_numpy(np.concatenate(vectors[::5])).float()
    centre, spread = words.mean(0), words.std(0)
    hidden, output = torch.nn.Linear(len(centre), units), torch.nn.Linear(units, len(MANNERS))
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.05)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(vectors)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=len(batches))
    manner_of, weights = torch.tensor(manner_of), torch.tensor(weights, dtype=torch.float32)
    for batch in batches:
        inputs = (torch.from_numpy(np.concatenate([vectors[at] for at in batch])).float() - centre) / spread
        evidence = (
            torch.dropout(hidden(torch.dropout(inputs, dropout, True)).relu(), dropout, True)
            @ output.weight.T
        )
        logits = _pooled(evidence, [sentences[at] for at in batch]) + output.bias
        losses = torch.nn.functional.cross_entropy(
            logits, manner_of[batch], reduction="none", label_smoothing=0.02
        )
        optimiser.zero_grad()
        (losses * weights[batch]).mean().backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        scaled = hidden.weight.T / spread[:, None]
        first = torch.vstack([scaled, hidden.bias - centre @ scaled])
        second = torch.vstack([output.weight.T, output.bias])
    return Manners(first.numpy(), second.numpy(), np.array(effects, np.float32))


def _pooled(evidence, sentences):
    """This is `Manners.weigh` for a batch of texts."""
    sizes = torch.tensor([len(sentence) for text in sentences for sentence in text])
    counts = torch.tensor([len(text) for text in sentences])
    of_sentences = torch.zeros(len(sizes), len(MANNERS)).index_add(
        0, torch.arange(len(sizes)).repeat_interleave(sizes), evidence
    )
    text_of = torch.arange(len(counts)).repeat_interleave(counts)
    lengths = torch.zeros(len(counts)).index_add(0, text_of, sizes.float())
    logits = torch.zeros(len(counts), len(MANNERS)).index_add(0, text_of, of_sentences) / (
        lengths[:, None] + PADDING
    )
    worst = torch.zeros(len(counts)).scatter_reduce(
        0, text_of, of_sentences[:, HOSTILE] / (sizes + PADDING), "amax", include_self=False
    )
    return torch.where(torch.arange(len(MANNERS)) == HOSTILE, worst[:, None], logits)
