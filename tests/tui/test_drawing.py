from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from polite_tui.analysis.corpus.labels import POLITENESS
from polite_tui.analysis.corpus.uses import Example
from polite_tui.tui.draw.palette import Palette
from polite_tui.tui.draw.uses import concordance_line, paragraph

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
