"""A verdict is drawn above the text's words, each with its cluster, its contribution and its formality."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from polite_tui.analysis.arrays import offsets_of
from polite_tui.analysis.classify.explain import Classification, ClassifiedWord, Verdict
from polite_tui.analysis.cues.strategies import query_for
from polite_tui.analysis.style.vectors import Formality
from polite_tui.present.summaries import place_on_scale
from polite_tui.tui.draw.text import Palette, plain

if TYPE_CHECKING:
    from polite_tui.analysis.classify.scorer import Scored
    from polite_tui.scorer import Rewrite

ChangedWords = Mapping[int, ClassifiedWord | None]
_HEIGHTS = " ▁▂▃▄▅▆▇█"
_FULL_HEIGHT = 1.0
"""A contribution of this many log-odds fills a cell."""
_REACH = 3
"""A drawn scale reaches this many standard deviations to each side."""


def verdict(result: Verdict, palette: Palette) -> Text:
    if result.label is None:
        return Text("no words", "dim")
    label, chance = palette.tint(result.label, result.label, "bold"), result.probabilities[result.label]
    if result.unsure:
        label = Text.assemble(("unsure", "bold"), ", leans ", palette.tint(result.label, result.label))
    # No verdict is certain, so none is rounded up to 100%.
    return Text.assemble(label, " ", palette.bar(result.probabilities, 8), f" {min(chance, 0.99):.0%}")


def pinned_line(pinned: Classification, palette: Palette) -> Table:
    """Draw the pinned sentence and its verdict. On a narrow screen, the sentence is cut first."""
    row = Table.grid(Column(ratio=1, no_wrap=True), Column(no_wrap=True), expand=True)
    sentence = Text.assemble(("pinned ", "italic"), plain(pinned.text, "dim"))
    row.add_row(sentence, Text.assemble(" ", verdict(pinned, palette)))
    return row


def change_from(pinned: Classification, result: Classification) -> Text:
    moved = result.probabilities[pinned.toward] - pinned.probabilities[pinned.toward]
    change = f"{100 * moved:+.0f} points"
    if pinned.toward == result.toward:
        change += f", score {result.score - pinned.score:+.2f}"
    return Text.assemble(
        ("against the pinned ", "dim"), plain(f"{pinned.toward} {change.replace('-', '−')}", "bold")
    )


def arithmetic(result: Classification, noun: str = " score") -> str:
    parts = f"words {result.score - result.bias:+.2f}"
    if result.classifier == "combined":
        parts = f"wording {result.wording:+.2f}, tone {result.tone:+.2f}"
    total = f"{result.score:+.2f} = bias {result.bias:+.2f}, {parts}".replace("-", "−")
    return f"{result.toward}{noun} {total}"


def remarks(result: Classification, palette: Palette) -> list[Text]:
    """Draw why the verdict may be off, and the phrases that carry the wording."""
    lines = [Text.assemble(("unusual", "bold reverse"), f" {result.unusual}")] if result.unusual else []
    weighed = [
        Text.assemble(
            plain(phrase.text, "bold"), " ", _tinted(f"{phrase.weight:+.1f}", phrase.weight, result, palette)
        )
        for phrase in result.phrases
    ]
    if weighed:
        lines.append(Text.assemble(("wording ", "dim"), Text(" · ").join(weighed)))
    return lines


def rewrite_lines(rewrites: Sequence["Rewrite"], palette: Palette) -> list[Text]:
    """The verdict comes before the edits, which a narrow pane cuts off."""
    return [
        Text.assemble(
            (f"{number} ", "bold"),
            plain(each.text),
            "  ",
            palette.tint(each.label or "", each.label, "bold"),
            (f"  {', '.join(each.edits)}", "dim"),
        )
        for number, each in enumerate(rewrites, 1)
    ]


def sentence_lines(result: "Scored", palette: Palette) -> list[Text]:
    return [
        Text.assemble(_tinted(f"{each.score:+6.2f}", each.score, each, palette), " ", plain(each.text))
        if len(palette.labels) == 2
        else Text.assemble(verdict(each, palette), " ", plain(each.text))
        for each in result.sentences
    ]


def _tinted(figure: str, weight: float, result: Verdict, palette: Palette) -> Text:
    """Colour a figure as the label that its weight speaks for."""
    names = palette.labels.names
    against = names[0] if len(names) == 2 else None
    return palette.tint(figure.replace("-", "−"), result.toward if weight > 0 else against)


def strategies_in(result: Classification) -> str:
    found = {match.name: result.text[match.start : match.end] for match in reversed(result.strategies)}
    return " · ".join(
        query_for(name) + ("" if words == name else f" ({words})") for name, words in reversed(found.items())
    )


class WordCells:
    """A text's words stand side by side, wrapped to a width. Each is a column of two or three lines."""

    def __init__(
        self,
        result: Classification,
        palette: Palette,
        changes: ChangedWords | None = None,
        has_trees: bool = True,
    ) -> None:
        self._result, self._palette, self._has_trees = result, palette, has_trees
        self.cells = [[self._name(word), self._contribution(word)] for word in result.words]
        self.height = 3 if changes else 2
        if changes:
            for place, cell in enumerate(self.cells):
                cell.append(self._change(changes[place]) if place in changes else Text())
        self.widths = [max(line.cell_len for line in cell) + 1 for cell in self.cells]

    def rows(self, width: int) -> list[range]:
        starts, filled = [0], 0
        for place, size in enumerate(self.widths):
            if filled and filled + size > width + 1:
                starts, filled = [*starts, place], 0
            filled += size
        return [
            range(start, stop) for start, stop in zip(starts, [*starts[1:], len(self.cells)], strict=True)
        ]

    def lines(self, row: range, cursor: int | None = None) -> list[Text]:
        lines = [Text(no_wrap=True) for _ in range(self.height)]
        for place in row:
            for line, part in zip(lines, self.cells[place], strict=True):
                line.append_text(part)
                if place == cursor and line is lines[0]:
                    line.stylize("reverse", len(line) - len(part))
                line.pad_right(self.widths[place] - part.cell_len)
        return lines

    def place_at(self, row: range, x: int) -> int:
        edges = offsets_of(self.widths[place] for place in row)
        return row[min(int(edges.searchsorted(x, side="right")), len(row)) - 1]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in self.rows(options.max_width):
            yield from self.lines(row)

    def _name(self, word: ClassifiedWord) -> Text:
        """Draw a word with its cluster, or with a small question mark if it has no tree."""
        if not self._has_trees:
            return plain(word.text)
        return self._palette.tint(word.name, word.lean) if word.name else plain(f"{word.text}ˀ", "dim italic")

    def _contribution(self, word: ClassifiedWord) -> Text:
        """Draw a word's weight.

        For `combined` that is its wording alone, since one word's share of the tone tells nothing.
        """
        weight = word.wording if self._result.classifier == "combined" else word.contribution
        figure = f"{weight:+.2f}".replace("+0.", "+.").replace("-0.", "-.").replace("-", "−")
        if abs(weight) < 0.05:
            return Text(figure, "dim")
        height = _HEIGHTS[round(min(abs(weight) / _FULL_HEIGHT, 1) * (len(_HEIGHTS) - 1))]
        return _tinted(figure + height.strip(), weight, self._result, self._palette)

    def _change(self, was: ClassifiedWord | None) -> Text:
        if was is None or was.name is None:
            return Text("new", "italic")
        return Text.assemble(
            ("was ", "italic"), self._palette.tint(was.name.removeprefix(was.text), was.lean)
        )


def explanation(
    result: Classification, palette: Palette, more: Sequence[Text] = (), has_trees: bool = True
) -> Sequence[Text | WordCells]:
    if result.label is None:
        return [verdict(result, palette), *remarks(result, palette), Text()]
    heading = Text.assemble(verdict(result, palette), "  ", plain(arithmetic(result), "dim"))
    strategies = [plain(f"Strategies: {strategies_in(result)}", "dim")] if result.strategies else []
    cells = WordCells(result, palette, has_trees=has_trees)
    return [heading, cells, *remarks(result, palette), *strategies, *more, Text()]


def scale(place: float, width: int, is_own: bool = False) -> Text:
    middle = (width - 1) // 2
    at = max(0, min(round(middle * (1 + place / _REACH)), width - 1))
    line = "".join("┼" if cell == middle else "─" for cell in range(width))
    return Text.assemble((line[:at], "dim"), ("◆" if is_own else "●", "bold"), (line[at + 1 :], "dim"))


def formality_line(found: Formality, telling: int | None = None) -> Text:
    """Draw a text's formality, then each word's.

    With `telling`, only that many words are drawn: those furthest from the middle.
    """
    low, high = found.scale
    if found.formality is None:
        return plain(f"No word of it has a place from {low} to {high}.", "dim")
    words = found.words
    if telling:
        known = {word.text.casefold(): word for word in words if word.formality is not None}
        words = sorted(known.values(), key=lambda word: -abs(word.formality or 0))[:telling]
    figures = [
        Text.assemble(
            plain(word.text), " ", ("?" if word.formality is None else place_on_scale(word.formality), "dim")
        )
        for word in words
    ]
    marks = [(name, added) for name, added in found.grammar.items() if abs(added) >= 0.05]
    figures += [Text(f"{name} {place_on_scale(added)}", "dim italic") for name, added in marks]
    ends = Text.assemble(plain(f"{low} ", "dim"), scale(found.formality, 9), plain(f" {high} ", "dim"))
    return Text.assemble(ends, (place_on_scale(found.formality), "bold"), "  ", Text(" · ").join(figures))
