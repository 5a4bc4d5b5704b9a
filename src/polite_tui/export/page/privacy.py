"""A page without sentences has no other wording either that could identify a text or a person."""

from dataclasses import replace

from polite_tui.analysis.cues.anonymity import Anonymity
from polite_tui.analysis.cues.names import Name
from polite_tui.study.contrasts import Contrast
from polite_tui.study.corpora import BuiltCorpus
from polite_tui.study.overview import Overview


def with_anonymous_senses(built: BuiltCorpus, anonymity: Anonymity) -> BuiltCorpus:
    def shown(name: Name) -> Name:
        is_snippet = name.wording and name.query is None
        return Name("an unnamed sense") if is_snippet or not anonymity.allows(name.wording) else name

    return replace(built, senses=replace(built.senses, names=list(map(shown, built.senses.names))))


def with_anonymous_rows(overview: Overview, anonymity: Anonymity) -> Overview:
    return replace(
        overview,
        rows=[row for row in overview.rows if anonymity.allows(row.wording)],
        by_label={label: with_anonymous_rows(each, anonymity) for label, each in overview.by_label.items()},
    )


def is_anonymous(contrast: Contrast, anonymity: Anonymity) -> bool:
    named = [side.wording for side in (contrast.a, contrast.b) if side.selection.words]
    return anonymity.allows(" ".join([*contrast.words, *named]))
