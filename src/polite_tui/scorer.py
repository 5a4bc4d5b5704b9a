"""Scoring texts with a saved classifier, and no corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path

from polite_tui.analysis.classify.rewriting import drafts_of
from polite_tui.analysis.classify.scorer import (
    ENGLISH,
    MULTILINGUAL,
    PROBE,
    Scored,
    open_scorer,
    score_as_written,
)
from polite_tui.analysis.corpus.language import languages_of
from polite_tui.analysis.corpus.limits import in_portions, texts_of
from polite_tui.analysis.errors import ModelError, PoliteError, warn_caller
from polite_tui.analysis.reading.own_words import Stripping
from polite_tui.analysis.settings import ForEnglish, Precision, Settings
from polite_tui.build.embedder import Embedder
from polite_tui.build.kinds import Warn, open_store
from polite_tui.cache.keys import digest_of_values
from polite_tui.cache.store import Store

_LANGUAGES_NAMED = 4
_LEAST_GAIN = 0.3
"""A rewrite is offered only if its score is this much above that of the one before."""
_KIND_ENOUGH = 1.5
"""An order with a higher score is a good wish, such as `Enjoy the show`."""


class _Running:
    """A saved scorer with its encoder. `model` overrides the place where the scorer expects the encoder."""

    def __init__(self, given: str | PathLike[str], model: str | None, how: Settings, store: Store) -> None:
        self.scorer, path = open_scorer(given)
        self.name = Path(given).name
        self._encoder = model or self.scorer.encoder
        self.files_read = [path, Path(self._encoder).expanduser()]
        self.embedder = Embedder(replace(how, model=self._encoder, layers=self.scorer.layers), store)
        self._is_checked = False

    def load(self) -> None:
        if self._is_checked:
            return
        self.embedder.load()
        if not self.scorer.suits(self.embedder.of_typed([PROBE])[0]):
            raise ModelError(
                f"{self._encoder} is not the encoder that this scorer was trained with, which is "
                f"{self.scorer.encoder}, revision {self.scorer.revision[:12]}. Give --model a copy of that."
            )
        self._is_checked = True

    def scored(self, texts: list[str], *, cached: bool) -> Iterator[Scored]:
        cutter = self.embedder.load().cutter
        is_unknown = cache(lambda word: cutter.cut(word).unknown_words > 0)
        embed = self.embedder.of_corpus if cached else self.embedder.of_typed
        return score_as_written(self.scorer, texts, embed, is_unknown)


@dataclass(frozen=True)
class Rewrite:
    text: str
    score: float
    label: str | None
    edits: tuple[str, ...]


class Scorer:
    """A classifier that needs no corpus. Get one from `load_scorer`."""

    def __init__(
        self, scorer: str | PathLike[str] | None, model: str | None, how: Settings, warn: Warn
    ) -> None:
        self._store = open_store(warn)
        if scorer is None and not isinstance(how.language, ForEnglish):
            scorer = ENGLISH if how.language == "en" else MULTILINGUAL
        self._main = _Running(scorer or ENGLISH, model, how, self._store)
        self._other = None if scorer else _Running(MULTILINGUAL, None, how, self._store)
        self._languages: Counter[str] = Counter()
        self.saved, self.files_read, self._warn = self._main.scorer, self._main.files_read, warn
        self.labels, self.encoder, self.credit = (
            self.saved.verdicts,
            self.saved.encoder,
            self.saved.credit,
        )

    def __repr__(self) -> str:
        return f"<Scorer of {', '.join(self.labels)}, on {self.encoder}>"

    def score(self, text: str, *, strip: str | Sequence[str] = ()) -> Scored:
        """Only the writer's own words count, which `scored_text` has. `strip="none"` keeps all."""
        return self.score_many([text], strip=strip)[0]

    def score_many(self, texts: Iterable[str], *, strip: str | Sequence[str] = ()) -> list[Scored]:
        """Much faster than `score` in a loop."""
        stripping = Stripping(strip)
        results = [
            result for batch in in_portions(texts_of(texts)) for result in self.scored(batch, stripping)
        ]
        self.give_account(stripping)
        return results

    def rewrite(self, text: str) -> list[Rewrite]:
        """Offer up to three less blunt wordings of an English request, the smallest change first."""
        if self.saved.combined.manners is None:
            raise PoliteError("Rewrites need the English ready scorer, which can tell an insult.")
        self._main.load()

        def scored(texts: list[str]) -> list[Scored]:
            return list(self._main.scored(texts, cached=False))

        is_hostile = cache(lambda part: (scored([part])[0].hostility or 0) > 0.5)
        drafts = [each for each in drafts_of(text, is_hostile) if each.edits]
        original, *results = scored([text, *(each.text for each in drafts)])
        if original.label is None or original.score > _KIND_ENOUGH:
            return []
        offered, best = [], original.score
        for draft, result in zip(drafts, results, strict=True):
            if result.score >= best + _LEAST_GAIN:
                offered.append(Rewrite(draft.text, result.score, result.label, draft.edits))
                best = result.score
        return offered

    def load_for(self, texts: Sequence[str]) -> None:
        for running in dict.fromkeys(self._chosen_for(texts)[1]):
            self._load(running)

    def scored(self, texts: Sequence[str], stripping: Stripping, *, cached: bool = False) -> Iterator[Scored]:
        """With `cached`, the vectors are kept, so that a run can resume. Call that within `keeping`."""
        owns = list(map(stripping.own_words, texts))
        languages, chosen = self._chosen_for(owns)
        self._languages.update(languages)
        for running in dict.fromkeys(chosen):
            self._load(running)
        results = {
            running: running.scored(
                [own for own, its in zip(owns, chosen, strict=True) if its is running], cached=cached
            )
            for running in set(chosen)
        }
        for text, running in zip(texts, chosen, strict=True):
            yield replace(next(results[running]), text=text, scorer=running.name)

    def _load(self, running: _Running) -> None:
        try:
            running.load()
        except ModelError as error:
            if running is not self._other:
                raise
            raise ModelError(
                f"Some texts are not English, and need the multilingual scorer "
                f"unless you give --scorer {ENGLISH}. {error}"
            ) from error

    def _chosen_for(self, texts: Sequence[str]) -> tuple[list[str], list[_Running]]:
        if self._other is None:
            return [], [self._main] * len(texts)
        languages = languages_of(texts)
        return languages, [self._main if language == "en" else self._other for language in languages]

    def give_account(self, stripping: Stripping) -> None:
        """Say what was left out of the texts since the last account, and if their languages differed."""
        found, self._languages = self._languages, Counter()
        listed = ", ".join(f"{language} {count:,}" for language, count in found.most_common(_LANGUAGES_NAMED))
        said = (
            f"The texts are in several languages ({listed}{', …' * (len(found) > _LANGUAGES_NAMED)}), and "
            "`scorer` says what scored each. Scores do not compare one language with another."
        )
        for message in (*stripping.account(), *([said] if len(found) > 1 else [])):
            self._warn(message)

    @contextmanager
    def keeping(self, file: Path) -> Iterator[None]:
        """The file's vectors stay in the cache as one build, however the run ends."""
        self._store.claim(digest_of_values(str(file.resolve()), self.encoder, self.saved.layers))
        try:
            yield
        finally:
            self._store.settle()


def load_scorer(
    path: str | PathLike[str] | None = None,
    *,
    model: str | None = None,
    device: str = "auto",
    precision: Precision = "auto",
) -> Scorer:
    """Load a saved scorer, `"english"` or `"multilingual"`. By default each text's language chooses.

    `model` is a copy of its encoder.
    """
    return Scorer(path, model, Settings(device=device, precision=precision), warn_caller)
