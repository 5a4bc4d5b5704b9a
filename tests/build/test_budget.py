"""Past the budget, the trees rest on a sample, and words are still counted in every row."""

import json
from dataclasses import replace

import numpy as np
import pytest

import polite_tui
from polite_tui.analysis.errors import PoliteError
from polite_tui.analysis.settings import Settings
from polite_tui.present.records import tree_record
from polite_tui.questions.growing import find_tree, grow_early
from polite_tui.study import Study
from tests.support import POLITE, ROWS, open_rows, relabelled

BUDGET = 150
SAMPLE = {"texts": BUDGET, "drawn_from": len(ROWS)}
SAID = "rest on a sample of 150 of the 240 texts"


def within(recipe, budget=BUDGET, **changes):
    return Study.open(
        replace(recipe, settings=replace(recipe.settings, budget=budget, **changes)), lambda _: None
    )


def texts_of(study):
    return set(study.sample.corpus.texts)


def test_the_sample_depends_on_the_seed_and_not_on_the_labels_or_the_order(recipe):
    study = within(recipe)
    assert len(texts_of(study)) == BUDGET
    shuffled = np.random.default_rng(0).permutation(study.corpus.label_of)
    assert texts_of(relabelled(study, shuffled)) == texts_of(study)
    assert texts_of(open_rows(recipe, ROWS[::-1], budget=BUDGET)) == texts_of(study)
    assert texts_of(within(recipe, seed=1)) != texts_of(study)


def test_a_rare_word_gets_more_than_its_share_of_the_sample(recipe):
    rows = [(f"a note {number}x", "ab"[number % 2]) for number in range(2000)]
    rows += [(f"a rarity {number}y", "ab"[number % 2]) for number in range(20)]
    drawn = texts_of(open_rows(recipe, rows, budget=200))
    assert sum("rarity" in text for text in drawn) >= 15  # An even draw would give it 2.


def test_a_larger_budget_embeds_only_what_is_new(own_cache, recipe):
    small, large = within(recipe), within(recipe, 200)
    small.build()
    large.build()
    assert (small.embedder.embedded, large.embedder.embedded) == (BUDGET, 50)
    assert within(recipe).is_cached()
    assert not within(recipe, 151).is_cached()


@pytest.mark.parametrize("kind", ["gain", "senses"])
def test_a_tree_is_that_of_the_sample_alone(recipe, kind):
    def seen(tree):
        nodes = [(node.name, node.counts, node.evidence, node.wording) for node in tree.nodes]
        return nodes, [(each.text, each.start) for node in tree.nodes for each in tree.examples(node, 3)]

    study = within(recipe)
    alone = Study(study.sample.corpus, recipe.settings, study.store, pytest.fail)
    tree = find_tree(study.build(), "please", kind)
    assert len(tree.nodes) > 1
    assert seen(tree) == seen(find_tree(alone.build(), "please", kind))
    early = grow_early(within(recipe), "please", kind)
    assert [node.counts for node in early.nodes] == [node.counts for node in tree.nodes]
    assert tree_record(tree)["sample"] == SAMPLE


def test_words_are_counted_in_every_row(run, options):
    for command in (["search", "please"], ["compare", "thanks"], ["contrasts", "--kind", "phrase"]):
        assert run(*command, *options, "--json", "--budget", BUDGET) == run(*command, *options, "--json")


def test_a_sense_is_compared_with_the_rest_of_the_sample(run, options):
    found = json.loads(run("compare", "please_a", *options, "--budget", BUDGET, "--json"))
    assert (found["a"]["n"] + found["b"]["n"], found["sample"]) == (BUDGET, SAMPLE)


@pytest.mark.parametrize(
    "command",
    [
        ["build"],
        ["tree", "please"],
        ["patterns", "--all"],
        ["contrasts", "--kind", "sense", "--all"],
        ["search", "please_a"],
        ["export", "please"],
        ["classify", POLITE],
        ["evaluate"],
    ],
    ids=lambda command: command[0],
)
def test_json_says_what_rests_on_the_sample(run, options, command):
    found = json.loads(run(*command, *options, "--budget", BUDGET, "--json"))
    assert (found[0] if isinstance(found, list) else found)["sample"] == SAMPLE


def test_the_shell_says_so_too_but_only_past_the_budget(run, options):
    assert SAID in run("export", "please", *options, "--budget", BUDGET)
    assert "Accuracy on a sample of 150 of the 240 texts" in run("evaluate", *options, "--budget", BUDGET)
    assert "sample" not in run("export", "please", *options, "--budget", len(ROWS))
    assert json.loads(run("tree", "please", *options, "--json"))["sample"] is None


def test_the_api_warns_and_embeds_nothing_beyond_the_sample(own_cache, corpus_file, settings):
    study = polite_tui.open_corpus(corpus_file, settings=replace(settings, budget=BUDGET))
    with pytest.warns(UserWarning, match=SAID):
        root = study.tree("please", kind="senses")
    assert root.uses == BUDGET
    assert study.search("please").n == len(ROWS)
    assert study.figure("map", "please").startswith("<")
    assert study.embedder.embedded == BUDGET


def test_a_budget_that_is_too_small_is_refused_before_anything_is_embedded(own_cache, recipe):
    with pytest.raises(PoliteError, match="budget must be 1 or more"):
        Settings(budget=0)
    study = within(recipe, 1)
    with pytest.raises(PoliteError, match="Raise --budget"):
        study.build()
    assert study.embedder.embedded == 0


def test_a_word_outside_the_sample_names_the_cure(recipe):
    rows = [*ROWS, *((f"Please fix zq{letter}.", "polite") for letter in "abcdefghij")]
    study = open_rows(recipe, rows, budget=BUDGET)
    study.warn = lambda _: None
    missed = min(set(study.lexicon.words) - set(study.sample.lexicon.words))
    with pytest.raises(PoliteError, match=r"no embedded use in a sample of 150 .* Raise --budget"):
        find_tree(study.build(), missed, "senses")
