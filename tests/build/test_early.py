import threading
from dataclasses import replace

import pytest

from polite_tui.analysis.errors import UnknownWordError
from polite_tui.questions.growing import find_tree, grow_early
from polite_tui.questions.node_selections import all_uses_of
from polite_tui.study import Study

pytestmark = pytest.mark.usefixtures("own_cache")


def shape(tree):
    return [
        (replace(node, evidence=None, contrast=None, children=()), tree.uses_under(node).rows.tolist())
        for node in tree.nodes
    ]


@pytest.mark.parametrize("kind", ["gain", "senses"])
def test_an_early_tree_embeds_only_its_texts_and_is_the_final_one(study, kind):
    early = grow_early(study, "check", kind)
    assert study.embedder.embedded == len(set(all_uses_of(study, "check").texts))
    assert study.embedder.embedded < len(study.corpus.texts)
    assert not any(node.evidence or node.contrast for node in early.nodes)
    final = find_tree(study.build(), "check", kind)
    assert len(final.nodes) > 1
    assert shape(early) == shape(final)
    assert study.embedder.embedded == len(study.corpus.texts)


def test_a_word_goes_ahead_of_a_running_build_and_no_text_is_embedded_twice(study):
    study.embedder.load().batch_pieces = 64
    early = []

    def cut_in(stage, done, total):
        if stage == "Embedding" and done and not early:
            thread = threading.Thread(target=lambda: early.append(grow_early(study, "map", "gain")))
            thread.start()
            thread.join()

    built = study.build(cut_in)
    assert shape(early[0]) == shape(find_tree(built, "map"))
    assert study.embedder.embedded == len(study.corpus.texts)


def test_a_word_without_a_tree_is_refused_before_the_model_loads(recipe):
    study = Study.open(
        replace(recipe, settings=replace(recipe.settings, model="./absent", min_count=9999)), print
    )
    with pytest.raises(UnknownWordError, match="has no tree"):
        grow_early(study, "please", "gain")
