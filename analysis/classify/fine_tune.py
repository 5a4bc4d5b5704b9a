"""Training the whole encoder on the labels, which the paper uses as its upper bound."""

from typing import Any

import numpy as np
import torch
import transformers

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.classify.accuracy import CrossTest, ModelScore, Predictions, score_model
from polite_tui.analysis.classify.model import softmax
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.pools import DEV, TEST, TRAIN
from polite_tui.analysis.encoder.general import load_pretrained, padded
from polite_tui.analysis.encoder.hardware import (
    is_out_of_memory,
    loading,
    no_memory,
    pick_device,
    pick_precision,
)
from polite_tui.analysis.encoder.source import ModelSource
from polite_tui.analysis.progress import Progress
from polite_tui.analysis.settings import Settings

EPOCHS, BATCH, RATE, LONGEST = 3, 16, 3e-5, 256
_BATCHES_SORTED_TOGETHER = 20


def fine_tune(
    corpus: Corpus, cross: CrossTest | None, source: ModelSource, settings: Settings, progress: Progress
) -> ModelScore:
    """The model is scored on the test set after whichever epoch does best on the dev set."""
    torch.manual_seed(settings.seed)
    texts = corpus.texts + (cross.texts if cross else [])
    device = pick_device(settings.device)
    with loading(source, device):
        tuner = _Tuner(texts, len(corpus.labels), source, device, settings)
    try:
        return _train(tuner, corpus, cross, settings.seed, progress)
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise no_memory(device, f"fine-tuning {source.name}") from error


def _train(
    tuner: "_Tuner", corpus: Corpus, cross: CrossTest | None, seed: int, progress: Progress
) -> ModelScore:
    training, dev, test = (np.flatnonzero(corpus.labelled_in(split)) for split in (TRAIN, DEV, TEST))
    crossed = np.arange(len(corpus.texts), tuner.text_count)
    rng = np.random.default_rng(seed)
    epochs = [tuner.shuffled_batches(training, rng) for _ in range(EPOCHS)]
    steps = sum(map(len, epochs))
    optimiser = torch.optim.AdamW(tuner.model.parameters(), lr=RATE, fused=True)
    warm_up = max(1, steps // 10)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda s: min((s + 1) / warm_up, 1 - s / steps))
    best_accuracy, logits = -1.0, np.zeros((tuner.text_count, len(corpus.labels)))
    for batches in epochs:
        tuner.model.train()
        for batch in batches:
            progress("Fine-tuning", schedule.last_epoch, steps)
            labels = torch.as_tensor(corpus.label_of[batch], device=tuner.device)
            torch.autograd.backward(torch.nn.functional.cross_entropy(tuner.forward(batch), labels))
            torch.nn.utils.clip_grad_norm_(tuner.model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        accuracy = (tuner.predict(dev)[dev].argmax(axis=1) == corpus.label_of[dev]).mean()
        if accuracy > best_accuracy:
            best_accuracy, logits = accuracy, tuner.predict(np.concatenate([test, crossed]))
    on_test = Predictions(softmax(logits[test]), corpus.label_of[test])
    on_cross = Predictions(softmax(logits[crossed]), cross.label_of) if cross else None
    return score_model("fine-tuned", None, on_test, on_cross)


class _Tuner:
    def __init__(
        self, texts: list[str], labels: int, source: ModelSource, device: torch.device, settings: Settings
    ) -> None:
        self.device, self.text_count = device, len(texts)
        self._mixed = pick_precision(settings.precision, self.device) == "bfloat16"
        self._labels = labels
        tokenizer = load_pretrained(transformers.AutoTokenizer, source, split_special_tokens=True)
        self._padding = tokenizer.pad_token_id
        self._ids = tokenizer(texts, truncation=True, max_length=min(LONGEST, source.window)).input_ids
        self._lengths = np.array([len(ids) for ids in self._ids])
        loader = transformers.AutoModelForSequenceClassification
        options = {"num_labels": self._labels, "ignore_mismatched_sizes": True, "dtype": torch.float32}
        self.model: Any = load_pretrained(loader, source, **options).to(self.device)

    def shuffled_batches(self, rows: Array, rng: np.random.Generator) -> list[Array]:
        """Texts of similar length share a batch, which saves most of the padding."""
        pool = BATCH * _BATCHES_SORTED_TOGETHER
        pools = np.split(rng.permutation(rows), range(pool, len(rows), pool))
        batches = [batch for part in pools for batch in self._by_length(part)]
        return [batches[index] for index in rng.permutation(len(batches))]

    def forward(self, batch: Array) -> torch.Tensor:
        inputs = padded([self._ids[row] for row in batch], self._padding, self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._mixed):
            logits: torch.Tensor = self.model(**inputs).logits
        return logits.float()

    def predict(self, rows: Array) -> Array:
        """Give the (texts, labels) logits, which are zero outside `rows`."""
        self.model.eval()
        logits = np.zeros((self.text_count, self._labels))
        with torch.inference_mode():
            for batch in self._by_length(rows):
                logits[batch] = self.forward(batch).cpu().numpy()
        return logits

    def _by_length(self, rows: Array) -> list[Array]:
        shortest_first = rows[np.argsort(self._lengths[rows], kind="stable")]
        return np.split(shortest_first, range(BATCH, len(rows), BATCH))
