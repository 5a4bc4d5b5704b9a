import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from polite_tui.analysis.corpus.labels import POLITENESS
from polite_tui.analysis.corpus.uses import Example
from polite_tui.tui.draw.text import Palette, joined
from polite_tui.tui.draw.uses import _wrapped, concordance_line, paragraph
from polite_tui.tui.widgets.rows import segments_of

PALETTE = Palette(POLITENESS)
CONTEXT = st.lists(
    st.sampled_from(["a", "some", "lengthily", "日本語", "e\u0301", "🙏", "नमस्ते", "x" * 30]), max_size=60
)


def use_between(before, after):
    left = "".join(f"{word} " for word in before)
    return Example(f"{left}WORD {' '.join(after)}", len(left), len(left) + 4, "polite", "train")


@given(CONTEXT, CONTEXT, st.integers(20, 100), st.integers(2, 4))
def test_a_paragraph_fits_and_always_shows_its_word(before, after, width, most):
    lines = [line.plain for line in paragraph(use_between(before, after), PALETTE, width, most)]
    assert len(lines) <= most
    assert all(cell_len(line.rstrip()) <= width for line in lines)
    assert any("WORD" in line for line in lines)


@pytest.mark.parametrize("space", [" ", "  "])
def test_a_paragraph_that_is_cut_says_so(space):
    example = Example(space.join(["abcd"] * 40), 0, 0, "polite", "train")
    for width in range(20, 40):
        assert paragraph(example, PALETTE, width, 2)[-1].plain.rstrip().endswith("…")


@given(CONTEXT, CONTEXT)
def test_concordance_lines_align_in_every_script(before, after):
    line = concordance_line(use_between(before, after), PALETTE, 60).plain
    assert cell_len(line.partition("WORD")[0]) == 28


def test_a_bar_tells_labels_apart_without_colour():
    assert PALETTE.bar({"impolite": 1, "polite": 3}, 8).plain == "██████░░"


@given(st.lists(st.integers(1, 25), max_size=8), st.integers(20, 100), st.integers(2, 4))
def test_a_japanese_paragraph_fits_and_shows_its_word(lengths, width, most):
    left = " ".join("あい" * length for length in lengths)
    example = Example(f"{left}本{'です' * 60}", len(left), len(left) + 1, "polite", "train")
    lines = [line.plain for line in paragraph(example, PALETTE, width, most)]
    assert len(lines) <= most
    assert all(cell_len(line.rstrip()) <= width for line in lines)
    assert any("本" in line for line in lines)


@given(st.text("ab …", min_size=1, max_size=40), st.integers(2, 12))
def test_the_quick_wrapping_equals_that_of_rich(letters, width):
    text = Text(letters, spans=[Span(len(letters) // 2, len(letters), "bold")])
    assert _wrapped(text, width) == list(text.wrap(Console(), width, overflow="fold"))


STYLES = st.sampled_from(["", "bold", "red", "blue dim"])


@given(st.lists(st.tuples(st.text("ab日", max_size=4), STYLES, STYLES), max_size=5))
def test_each_character_gets_the_style_that_rich_gives_it(parts):
    def styled(segments):
        return [(letter, each.style or Style()) for each in segments for letter in each.text]

    texts = [Text.assemble((letters, inner), "!", style=outer) for letters, inner, outer in parts]
    assert styled(segments_of(joined(*texts), Style())) == styled(Text.assemble(*texts).render(Console()))
