"""What is said of a search above its hits."""

from rich.text import Text

from polite_tui.export.texts import SearchReport
from polite_tui.present.contrast_wording import Units, caveats, verdict
from polite_tui.tui.draw.text import Palette, plain

_NAME_WIDTH = 9


def about_lines(report: SearchReport, palette: Palette, units: Units) -> list[Text]:
    search = report.search
    if contrast := search.contrast:
        means = [f"{units.mean(contrast, side.mean)} ({side.n:,})" for side in (contrast.a, contrast.b)]
        compared = f"{means[0]} against {means[1]} for {contrast.b.wording}"
        if search.against and contrast.a.n < search.n:
            compared += f"; {search.n - contrast.a.n:,} with both or no label are left out"
        tested = " · ".join([f"{units.effect(contrast)}, {verdict(contrast)}", *caveats(contrast)])
        beyond = f" · beyond {units.estimate(contrast, contrast.beyond)}"
        lines = [
            ("means", plain(compared)),
            ("effect", palette.tint(tested, contrast.lean, "bold").append_text(plain(beyond))),
        ]
    else:
        lines = [("effect", plain(search.untested or "", "dim"))]
    lines += [(name, plain(line)) for name, line in report.about()]
    return [Text.assemble((name.ljust(_NAME_WIDTH), "dim"), line) for name, line in lines]
