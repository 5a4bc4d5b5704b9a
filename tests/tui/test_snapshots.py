"""Whole screens, compared cell by cell with recorded pictures.

A picture holds every digit, bar and order, so nothing on these screens may depend on how a processor rounds.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

import polite_tui
from polite_tui.analysis.classify import fit as fitting
from polite_tui.analysis.classify.fit import fit_combined, per_label, presence
from polite_tui.analysis.classify.model import LinearModel
from polite_tui.analysis.encoder import encoder
from polite_tui.analysis.encoder.packed import PackedNetwork
from tests.release.calls_361988a import RECORDED
from tests.support import POLITE
from tests.tui.conftest import User, explorer

SCORED_CORPUS = str(RECORDED / "requests.csv")
"""Patterns shows this corpus. In the usual one many contrasts are tied, and rounding would order them."""
KEYS = {"light-concordance": ["ctrl+l", "w", "enter"], "no-colour-patterns": ["2", "v"]}


def network_in_float64(source, layers, device, _):
    """In float32, processors round some vectors to different float16 values, which can reorder examples."""
    return PackedNetwork(source, layers, device, torch.float64)


def classifier_from_counts(training_set, seed, progress):
    """Weigh each phrase by the polite texts that have it, less the impolite ones, and give tone no weight.

    The real weights come from a solver that stops at a slightly different point on each processor.
    """
    fitted = fit_combined(training_set, seed, progress)
    leads = presence(fitted.phrases, training_set.texts).T @ training_set.targets()
    weights = np.zeros_like(fitted.linear.weights)
    weights[: len(leads)] = per_label(leads / 256)
    return replace(fitted, linear=LinearModel(weights, np.zeros(2)))


@pytest.fixture(scope="module")
def snapshot_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("snapshot-cache")


@pytest.fixture(autouse=True)
def same_on_every_processor(monkeypatch, isolated, snapshot_cache):
    """The build has a cache of its own, so that it never mixes with that of the other tests."""
    monkeypatch.setenv("POLITE_TUI_CACHE", str(snapshot_cache))
    monkeypatch.setattr(encoder, "_load_network", network_in_float64)
    monkeypatch.setattr(fitting, "fit_combined", classifier_from_counts)


def test_rounding_cannot_reorder_the_pictured_contrasts(settings):
    """Contrasts are listed by their p. Only those about the same texts may share one."""
    study = polite_tui.open_corpus(SCORED_CORPUS, settings=settings)
    contrasts = sorted(study.contrasts(), key=lambda each: each.p)
    assert len(contrasts) >= 5

    def texts_of(contrast):
        return {frozenset(use.text for use in side) for side in study.sides(contrast, 999)}

    for one, other in pairwise(contrasts):
        assert other.p > one.p * (1 + 1e-5) or texts_of(one) == texts_of(other)


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
@pytest.mark.parametrize("view", ["explore", "light-concordance", "no-colour-patterns", "search"])
def test_screens(snap_compare, recipe, monkeypatch, size, view):
    async def act(pilot):
        user = User(pilot)
        await user.settle()
        if view == "explore":
            await user.press("enter", "j", "c")
            await user.paste(POLITE)
        elif view == "search":
            await user.press("5")
            await user.paste("could|would you")
        else:
            await user.press(*KEYS[view])
        await user.until(lambda: not user.app.screen.query_one("ProgressLine").display)

    if view == "no-colour-patterns":
        monkeypatch.setenv("NO_COLOR", "1")
        recipe = replace(recipe, source=SCORED_CORPUS)
    polite_tui.open_corpus(recipe.source, settings=recipe.settings).build()
    assert snap_compare(explorer(recipe), terminal_size=size, run_before=act)
