import threading
from dataclasses import replace

import pytest

from polite_tui.analysis.errors import UnknownWordError
from polite_tui.analysis.progress import silent
from polite_tui.build.early import grow_early
from polite_tui.study.lookup import find_tree
from polite_tui.study.node_selections import all_uses_of

pytestmark = pytest.mark.usefixtures("own_cache")


def shape(tree):
    return [
        (replace(node, evidence=None, contrast=None, children=()), tree.uses_under(node).rows.tolist())
        for node in tree.nodes
    ]


@pytest.mark.parametrize("kind", ["gain", "senses"])
def test_an_early_tree_embeds_only_its_texts_and_is_the_final_one(builder, kind):
    early = grow_early(builder, "check", kind, silent)
    assert builder.embedder.embedded == len(set(all_uses_of(builder.opened, "check").texts))
    assert builder.embedder.embedded < len(builder.opened.corpus.texts)
    assert not any(node.evidence or node.contrast for node in early.nodes)
    final = find_tree(builder.build(), "check", kind)
    assert len(final.nodes) > 1
    assert shape(early) == shape(final)
    assert builder.embedder.embedded == len(builder.opened.corpus.texts)


def test_a_word_goes_ahead_of_a_running_build_and_no_text_is_embedded_twice(builder):
    builder.embedder.load().batch_pieces = 64
    early = []

    def cut_in(stage, done, total):
        if stage == "Embedding" and done and not early:
            thread = threading.Thread(target=lambda: early.append(grow_early(builder, "map", "gain", silent)))
            thread.start()
            thread.join()

    built = builder.build(cut_in)
    assert shape(early[0]) == shape(find_tree(built, "map"))
    assert builder.embedder.embedded == len(builder.opened.corpus.texts)


def test_a_word_without_a_tree_is_refused_before_the_model_loads(recipe):
    builder = replace(recipe, settings=replace(recipe.settings, model="./absent", min_count=9999)).open(print)
    with pytest.raises(UnknownWordError, match="has no tree"):
        grow_early(builder, "please", "gain", silent)
