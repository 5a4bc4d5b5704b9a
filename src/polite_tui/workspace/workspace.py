"""One corpus under one set of settings: what is built for it, and where that is cached."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from polite_tui.analysis.classify.cues import Cues
from polite_tui.analysis.classify.linear import LinearModel
from polite_tui.analysis.clusters.evidence import HeldOut
from polite_tui.analysis.clusters.forest import Forest
from polite_tui.analysis.clusters.tree import Router, Tree
from polite_tui.analysis.corpus.corpus import Corpus
from polite_tui.analysis.corpus.lexicon import Lexicon
from polite_tui.analysis.corpus.suitability import spacing_warning, unknown_warning
from polite_tui.analysis.progress import Progress, silent
from polite_tui.analysis.settings import Classifier, Settings
from polite_tui.cache.codecs import JSON, Codec, arrays_of
from polite_tui.cache.keys import key_of
from polite_tui.cache.store import Store
from polite_tui.workspace.build import ROUTER, TREE, Builder, Keys
from polite_tui.workspace.embedder import Embedder
from polite_tui.workspace.folders import cache_folder

T = TypeVar("T")
Warn = Callable[[str], None]
_ROUTERS_KEPT = 4096


@dataclass(frozen=True, eq=False)
class Built:
    forest: Forest
    held_out: HeldOut
    models: dict[Classifier, LinearModel]


class Workspace:
    def __init__(self, corpus: Corpus, settings: Settings, warn: Warn, store: Store | None = None) -> None:
        self.corpus, self.settings, self.warn = corpus, settings, warn
        self.store = store or Store(cache_folder(), warn)
        self.embedder = Embedder(settings, self.store)
        self._built: Built | None = None
        self._building = threading.RLock()
        self.router = lru_cache(_ROUTERS_KEPT)(self._router)
        if warning := spacing_warning(corpus.texts):
            warn(warning)

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._of_texts("lexicon", arrays_of(Lexicon), Lexicon.of)

    @cached_property
    def cues(self) -> Cues:
        return self._of_texts("cues", arrays_of(Cues), Cues.of)

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.corpus, self.settings, self.embedder.key)

    @property
    def is_built(self) -> bool:
        return self._built is not None

    @property
    def is_cached(self) -> bool:
        """Whether `build` has only to load."""
        return self.embedder.is_known and all(key in self.store for key in self.keys.results)

    @property
    def built(self) -> Built:
        return self._built or self.build()

    def build(self, progress: Progress = silent) -> Built:
        """Compute whatever the cache lacks. It can be stopped at any point, and resumes there."""
        with self._building:
            if self._built is None:
                self.embedder.fetch(progress)
                with closing(self._builder(progress)) as builder:
                    forest = builder.forest()
                    models: dict[Classifier, LinearModel] = {
                        "context": builder.context_model(),
                        "clusters": builder.cluster_model(forest),
                    }
                    built = Built(forest, builder.held_out(forest), models)
                self.cues  # noqa: B018 (so that the first signature is instant)
                self._check_vocabulary()
                self._built = built
            return self._built

    def tree(self, word: int) -> Tree:
        return self.store.get(self.keys.tree(self.lexicon.words[word]), TREE) or self._regrow(word)[0]

    def describe(self) -> str:
        """Corpus, model and settings, for the foot of a table."""
        corpus, settings, layers = self.corpus, self.settings, self.embedder.layers
        return (
            f"Corpus: {corpus.name} ({len(corpus.texts):,} {corpus.noun}, {corpus.in_training.sum():,} in "
            f"training). Model: {settings.model}, layers {layers[0]}–{layers[-1]}, "
            f"{self.embedder.precision}. "
            f"Settings: min-count {settings.min_count}, assign {settings.assign}, seed {settings.seed}. "
            f"{corpus.credit}"
        ).strip()

    def _router(self, word: int) -> Router:
        return self.store.get(self.keys.router(self.lexicon.words[word]), ROUTER) or self._regrow(word)[1]

    def _regrow(self, word: int) -> tuple[Tree, Router]:
        return self._builder(silent).regrow(word)

    def _builder(self, progress: Progress) -> Builder:
        return Builder(self.keys, self.lexicon, self.embedder, self.store, progress)

    def _check_vocabulary(self) -> None:
        key = key_of("unknown", self.corpus.fingerprint, self.embedder.source.revision)
        share = self.store.memoise(key, JSON, lambda: self.embedder.encoder.unknown_share(self.corpus.texts))
        if warning := unknown_warning(share, self.settings.model):
            self.warn(warning)

    def _of_texts(self, kind: str, codec: Codec[T], compute: Callable[[list[str]], T]) -> T:
        return self.store.memoise(
            key_of(kind, self.corpus.fingerprint), codec, lambda: compute(self.corpus.texts)
        )
