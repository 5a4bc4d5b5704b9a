"""The one test of two sets of texts, against SciPy, statsmodels and against noise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from polite_tui.analysis.corpus.labels import NO_LABEL
from polite_tui.analysis.corpus.pools import Pools
from polite_tui.analysis.statistics import sets
from polite_tui.analysis.statistics.contrast import contrast
from polite_tui.analysis.statistics.controls import Control, Grouping
from polite_tui.analysis.statistics.design import Design
from polite_tui.analysis.statistics.sets import Pairs, text_sets
from tests import noise


def outcomes_of(values, label=NO_LABEL, predicted=None, controls=()):
    values, rows = np.asarray(values, float)[:, None], np.arange(len(values))
    predicted = np.zeros_like(values) if predicted is None else predicted[:, None]
    return Design(
        pools=Pools(rows),
        unit_of=rows,
        text_of=rows,
        labels=np.array([label]),
        values=values,
        predicted=predicted,
        controls=controls,
    )


def by_speakers(design, speaker_of):
    return replace(design, groupings=(Grouping("speaker", speaker_of),))


def sets_of(members, units):
    set_of = np.repeat(np.arange(len(members)), list(map(len, members)))
    return text_sets(set_of, np.concatenate(members), len(members), units)


def split_at(size, units):
    return Pairs.apart(sets_of([np.arange(size)], units), sets_of([np.arange(size, units)], units))


def of_table(first_has, first_lacks, second_has, second_lacks):
    values = np.repeat([1, 0, 1, 0], [first_has, first_lacks, second_has, second_lacks])
    return contrast(split_at(first_has + first_lacks, len(values)), outcomes_of(values, label=1))


@pytest.mark.parametrize("table", [(8, 2, 30, 70), (5, 5, 10, 190), (0, 12, 60, 40), (40, 60, 45, 155)])
def test_a_share_is_tested_as_fisher_would(table):
    tails = [stats.fisher_exact(np.reshape(table, (2, 2)), side).pvalue for side in ("less", "greater")]
    assert of_table(*table).p[0] == pytest.approx(2 * min(tails), rel=0.3)


def test_the_figures_of_a_share():
    """The interval is Newcombe's (1998) worked example."""
    figures = of_table(56, 14, 48, 32)
    assert figures.n.tolist() == [[70, 80]]
    assert figures.effect[0] == pytest.approx(0.2)
    assert figures.raw_interval[0] == pytest.approx([0.0524, 0.3339], abs=1e-4)
    assert figures.odds_ratio[0] == pytest.approx(56 * 32 / (14 * 48))
    assert np.isfinite(of_table(10, 0, 0, 10).odds_ratio[0])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_figures_of_a_score_on_any_scale(scale):
    rng = np.random.default_rng(0)
    values = scale * np.concatenate([rng.normal(100.5, 1, 30), rng.normal(100, 1, 170)])
    figures = contrast(split_at(30, 200), outcomes_of(values))
    welch = stats.ttest_ind(values[:30], values[30:], equal_var=False)
    assert figures.raw_interval[0] == pytest.approx(tuple(welch.confidence_interval()))
    assert np.ptp(figures.interval[0]) == pytest.approx(np.ptp(figures.raw_interval[0]), rel=0.15)
    assert figures.p[0] == pytest.approx(stats.ttest_ind(values[:30], values[30:]).pvalue, rel=0.3)
    assert np.isnan(figures.odds_ratio[0])


def test_beyond_is_the_sides_coefficient_beside_the_prediction():
    rng = np.random.default_rng(0)
    side = np.arange(200) < 50
    predicted = side + rng.normal(size=200)
    values = 0.8 * predicted + 0.3 * side + rng.normal(0, 0.1, 200)
    design = np.column_stack([side, predicted, np.ones(200)])
    figures = contrast(split_at(50, 200), outcomes_of(values, predicted=predicted))
    assert figures.adjusted[0] == pytest.approx(np.linalg.lstsq(design, values)[0][0])


def test_a_text_on_both_sides_is_left_out():
    pairs = Pairs.apart(sets_of([np.array([0, 1, 2])], 6), sets_of([np.array([2, 3, 4, 5])], 6))
    figures = contrast(pairs, outcomes_of([1, 3, 100, 0, 0, 3]))
    assert (figures.n.tolist(), figures.mean.tolist()) == ([[2, 3]], [[2, 1]])


def test_sides_without_any_difference_have_p_1():
    assert contrast(split_at(5, 10), outcomes_of([2] * 10)).p.tolist() == [1]
    assert of_table(5, 5, 5, 5).p.tolist() == [1]


@pytest.mark.parametrize("kind", ["skewed scores", "a rare label"])
def test_ten_texts_keep_the_level_far_out_in_the_tail(kind):
    rng, draws = np.random.default_rng(0), 20_000
    if kind == "skewed scores":
        outcomes = outcomes_of(rng.lognormal(size=300))
    else:
        outcomes = outcomes_of(np.arange(300) < 15, label=1)
    members = [np.arange(300), *(rng.choice(300, 10, replace=False) for _ in range(draws))]
    p = contrast(Pairs(sets_of(members, 300), np.arange(draws) + 1, np.zeros(draws, int)), outcomes).p
    for level in (0.05, 0.001):
        assert np.sum(p <= level) <= stats.binom.ppf(0.999, draws, level)
    assert np.any(p <= 0.005)


def test_one_speakers_habit_is_no_evidence_but_everybodys_is():
    values = np.random.default_rng(0).normal(size=400) + 2 * (np.arange(400) < 20)
    pairs, by_text = split_at(20, 400), outcomes_of(values)
    one_speakers = contrast(pairs, by_speakers(by_text, np.arange(400) // 20))
    everybodys = contrast(pairs, by_speakers(by_text, np.arange(400) % 20))
    assert everybodys.p[0] < 1e-6 < 0.05 < one_speakers.p[0]
    assert np.ptp(one_speakers.interval) > 3 * np.ptp(everybodys.interval)


def test_a_speaker_for_each_text_changes_nothing():
    pairs, by_text = split_at(20, 100), outcomes_of(np.random.default_rng(0).normal(size=100))
    by_speaker = contrast(pairs, by_speakers(by_text, np.arange(100)))
    assert by_speaker.p == pytest.approx(contrast(pairs, by_text).p)


@pytest.mark.parametrize("design", noise.DESIGNS)
def test_noise_keeps_the_level_and_intervals_cover(design):
    runs = 150
    found, covered = noise.rates(noise.DESIGNS[design], runs)
    assert found * runs <= stats.binom.ppf(0.99, runs, 0.05)
    assert (1 - covered) * runs <= stats.binom.ppf(0.99, runs, 0.05) + 0.5


@pytest.mark.parametrize(
    "design", ["40 × 20, each speaker on both sides", "The score goes with length, which is controlled"]
)
def test_caution_still_finds_a_planted_effect(design):
    assert noise.rates(noise.DESIGNS[design], 20, effect=0.5)[0] >= 0.9


@pytest.mark.parametrize("has_a_third_side", [False, True])
@pytest.mark.parametrize("teams", [3, 40])
def test_the_regression_is_that_of_statsmodels(has_a_third_side, teams):
    rng, rows = np.random.default_rng(0), np.arange(600)
    age, team = rng.normal(40, 10, 600) + 8 * (rows < 120), rng.integers(teams, size=600)
    values = 0.05 * age + 0.5 * (team == 1) + 0.6 * (rows < 120) + rng.normal(size=600)
    in_pair = rows < (400 if has_a_third_side else 600)
    pairs = Pairs.apart(sets_of([rows[:120]], 600), sets_of([rows[in_pair][120:]], 600))
    curve = Control("age", "curve", age)
    design = outcomes_of(values, controls=(curve, Control("team", "terms", team)))
    if teams > 12:
        design = replace(design, controls=(curve,), groupings=(Grouping("team", team, "held"),))
    figures = contrast(pairs, design)
    terms = [rows < 120, np.eye(teams)[team], curve.terms(rows, False).toarray()[:, :-1]]
    theirs = sm.OLS(values, np.column_stack(terms + [in_pair] * has_a_third_side).astype(float)).fit()
    assert figures.effect[0] == pytest.approx(theirs.params[0], abs=1e-6)
    information = figures.left[0] / (1 / figures.n[0]).sum()
    assert np.sqrt(theirs.scale / information) == pytest.approx(theirs.bse[0], abs=1e-6)
    assert np.ptp(figures.interval[0]) == pytest.approx(np.ptp(theirs.conf_int()[0]), rel=0.15)
    assert figures.raw[0] > figures.effect[0] + 0.2


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("size", "spread", "crossed"), [(3, 0.6, False), (5, 1.5, False), (4, 0.5, True)])
def test_the_mixed_model_is_that_of_statsmodels(size, spread, crossed):
    """Where groups differ much, the wording's group means are a term, after Mundlak."""
    rng, rows = np.random.default_rng(0), np.arange(120 * size)
    thread, rater = rows // size, rng.integers(8, size=len(rows))
    has = rng.random(len(rows)) < rng.uniform(0, 0.5, 120)[thread]
    values = rng.normal(0, spread, 120)[thread] + crossed * rng.normal(0, 0.5, 8)[rater]
    values += 0.5 * has + rng.normal(size=len(rows))
    groupings = (Grouping("thread", thread), Grouping("rater", rater))[: 1 + crossed]
    design = replace(outcomes_of(values), groupings=groupings)
    figures = contrast(Pairs.of_masks(has, ~has), design)
    assert (figures.within[0] == 0) == (spread > 1)
    table = {"y": values, "has": 1.0 * has, "thread": thread, "rater": rater, "all": 0 * rows}
    table["share"] = (np.bincount(thread, has) / size)[thread]
    levels = {each.name: f"0 + C({each.name})" for each in groupings}
    formula = "y ~ has + share" if spread > 1 else "y ~ has"
    theirs = sm.MixedLM.from_formula(formula, pd.DataFrame(table), groups="all", vc_formula=levels).fit()
    assert figures.effect[0] == pytest.approx(theirs.params["has"], rel=0.02)
    assert np.ptp(figures.interval[0]) == pytest.approx(np.ptp(theirs.conf_int().loc["has"]), rel=0.2)


@pytest.mark.parametrize("has_lone_units", [False, True])
def test_the_robust_variance_is_that_of_statsmodels(has_lone_units):
    """Each speaker's own slope moves no level, so only the robust estimate sees it."""
    rng, rows = np.random.default_rng(0), np.arange(1200)
    speaker_of = np.where(has_lone_units & (rows % 3 == 0), 60 + rows // 3, rng.integers(60, size=1200))
    has = rng.random(1200) < 0.5
    values = 3 * has + rng.normal(size=460)[speaker_of] * np.where(has, 1, -1) + rng.normal(0, 0.2, 1200)
    design = replace(outcomes_of(values), groupings=(Grouping("speaker", speaker_of, "partners"),))
    theirs = sm.OLS(values, sm.add_constant(1.0 * has)).fit(
        cov_type="cluster", cov_kwds={"groups": speaker_of}
    )
    width = np.ptp(contrast(Pairs.of_masks(has, ~has), design).interval[0])
    assert width == pytest.approx(np.ptp(theirs.conf_int()[1]), rel=0.05)


@pytest.mark.parametrize("kind", ["skewed scores", "a rare label"])
@pytest.mark.parametrize("tries", [1, 3])
def test_the_interval_leaves_out_zero_just_if_p_is_below_the_level(kind, tries):
    rng, group_of = np.random.default_rng(0), np.arange(600) // 6
    values, lengths = rng.lognormal(rng.normal(size=100)[group_of]), rng.integers(3, 40, 600)
    design = outcomes_of(values) if kind == "skewed scores" else outcomes_of(values > 6, label=1)
    design = replace(by_speakers(design, group_of), controls=(Control("length", "length", lengths),))
    members = [rng.choice(600, size, replace=False) for size in rng.integers(5, 80, 4000)]
    figures = contrast(Pairs.each_against_the_rest(sets_of(members, 600)), design, tries=tries)
    low, high = figures.interval.T
    assert ((low * high > 0) == (figures.p < 0.05)).all()
    assert ((low < figures.effect) & (figures.effect < high)).all()
    assert (figures.p < 0.05).sum() > 10


def test_batches_change_no_figure_and_q_is_benjamini_and_hochbergs(monkeypatch):
    rng = np.random.default_rng(0)
    wholes = [rng.choice(300, 120, replace=False) for _ in range(3)]
    whole_of = rng.integers(-1, 3, size=40)
    firsts = [rng.choice(wholes[whole], 30, replace=False) for whole in whole_of]
    pairs = Pairs(sets_of([*wholes, *firsts], 300), np.arange(40) + 3, whole_of)
    outcomes = replace(
        outcomes_of(rng.normal(size=300)), groupings=(Grouping("speaker", np.arange(300) % 200),)
    )
    at_once = contrast(pairs, outcomes).corrected()
    monkeypatch.setattr(sets, "_UNITS_AT_ONCE", 100)
    assert len(list(pairs.in_batches())) > 3
    for name, figures in vars(contrast(pairs, outcomes).corrected()).items():
        np.testing.assert_allclose(figures, getattr(at_once, name), err_msg=name)
    assert at_once.q == pytest.approx(stats.false_discovery_control(at_once.p))
