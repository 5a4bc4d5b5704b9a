"""From a sheet to a labelled, split corpus. Every row that is left out is accounted for."""

import re
from itertools import compress

import numpy as np

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.corpus.cells import column_key, tidy
from polite_tui.analysis.corpus.column import Column
from polite_tui.analysis.corpus.conversations import Conversations
from polite_tui.analysis.corpus.corpus import ColumnPart, Corpus, Origin
from polite_tui.analysis.corpus.labels import NO_LABEL, POLITENESS, Labels
from polite_tui.analysis.corpus.language import main_language
from polite_tui.analysis.corpus.limits import spread_sample
from polite_tui.analysis.corpus.pools import DistinctTexts
from polite_tui.analysis.errors import CorpusError
from polite_tui.analysis.reading.columns import Reading, ReadingError
from polite_tui.analysis.reading.labelling import (
    BY_VERDICT,
    BY_ZERO,
    Labelling,
    cut_column,
    drop_rare_labels,
    has_lists_of_ids,
    looks_like_scores,
    name_classes,
    rename_classes,
)
from polite_tui.analysis.reading.own_tables import ScoredColumns, is_added
from polite_tui.analysis.reading.planning import with_plan
from polite_tui.analysis.reading.sheet import Sheet, SheetRow
from polite_tui.analysis.reading.splitting import SplitSource, in_file_order, with_split
from polite_tui.analysis.reading.threads import (
    describe_speakers,
    find_conversations,
    take_outcomes_of_replies,
    with_roles_as_people,
)
from polite_tui.analysis.reading.usable_rows import CheckedRow, Roles, screen, strip_texts
from polite_tui.analysis.reading.where import rows_where
from polite_tui.analysis.settings import Settings

_STANFORD_COLUMNS = {"community", "request", "normalized score"}
_BARE_ESCAPE = re.compile(r"u(0[01]|2[01]|[4-9][\da-f])[\da-f]{2}|x[a-f]\d|xbf")
"""Stanford's Wikipedia file has lost the backslashes of its escapes: `u2014` is a dash."""
_STANFORD_MEANING = (
    "A request's score is how polite five crowd workers found it: the mean of their ratings, "
    "each standardised for its rater, so that 0 is average and higher is more polite."
)


def corpus_of(
    sheet: Sheet, name: str, how: Reading, settings: Settings, *, as_published: bool = False
) -> Corpus:
    if not sheet.rows:
        raise CorpusError(f"{name} has a header but no rows under it. Add a row for each text.")
    try:
        return _Reader(sheet, name, sheet.with_defaults(how), as_published).read(settings)
    except ReadingError as error:
        raise sheet.asking(f"{name}: {error}") from None


def other_columns(sheet: Sheet, rows: list[SheetRow], taken: list[int | None]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for index, title in enumerate(sheet.columns):
        if index in taken:
            continue
        cells = [row.cells[index] for row in rows]
        if title and title not in columns:
            columns[title] = cells
        elif any(cells):
            columns[f"{title} (column {index + 1})".strip()] = cells
    return columns


def _unescaped(escape: re.Match[str]) -> str:
    """An accent on its own was typed for an apostrophe."""
    return chr(int(escape[0][1:], 16)).replace("´", "’")


class _Reader:
    def __init__(self, sheet: Sheet, name: str, how: Reading, as_published: bool) -> None:
        self._sheet, self._name, self._how, self._as_published = sheet, name, how, as_published
        self._roles = Roles.of(sheet, how)
        self._text_title = sheet.columns[self._roles.text]
        self._outcome_title = self._title_at(self._roles.value)
        self._has_stanford_columns = _STANFORD_COLUMNS.issubset(map(column_key, sheet.columns))
        self._notes = sheet.notes
        self._notes.append(f"Texts from column {self._text_title!r}.")
        everything, is_wanted = screen(sheet, self._roles, name), rows_where(sheet, how)
        if self._has_stanford_columns:
            for entry in (each for each in everything if "Wikipedia" in each.row.cells):
                entry.text = _BARE_ESCAPE.sub(_unescaped, entry.text)
        self._originals = strip_texts(sheet, everything, how.strip, as_published)
        self._has_text = [bool(entry.text) for entry in everything]
        self._wanted = list(compress(everything, is_wanted.tolist()))
        self._with_text = list(compress(everything, self._has_text))
        """All rows that have a text, including those that --where leaves out."""
        self._kept = np.flatnonzero(is_wanted[self._has_text])
        self._entries = [self._with_text[number] for number in self._kept.tolist()]
        """The rows that make up the corpus."""
        self._distinct = DistinctTexts.of([entry.text for entry in self._entries])
        self._paper_split: Array | None = None

    def read(self, settings: Settings) -> Corpus:
        self._account_for_rows()
        speakers, conversations = self._speakers_and_conversations()
        if self._how.outcome_of:
            self._take_outcomes_of_replies(conversations)
        roles, entries = self._roles, self._entries
        texts = list(self._distinct.texts_of_rows)
        labelling = self._label()
        given_split = np.array([entry.split for entry in entries])
        is_optional = bool(self._how.where or roles.scored)
        untrainable = self._why_untrainable(labelling, is_optional)
        for row, reason in labelling.refusals.items():
            entries[row].refuse(reason)
        taken = [roles.text, roles.value, None if roles.value is None else roles.split]
        columns = other_columns(self._sheet, [entry.row for entry in entries], taken)
        changed = {
            row: written
            for row, entry in enumerate(entries)
            if entry.text != entry.row.cells[roles.text]
            and entry.text != (written := tidy(entry.row.cells[roles.text]))
        }
        if self._originals:
            columns[self._originals] = [
                entry.row.cells[roles.text] if row in changed or self._how.strip else ""
                for row, entry in enumerate(entries)
            ]
        first_lines = {row: tidy(each.row.written) for row, each in enumerate(entries) if each.row.written}
        are_requests = column_key(self._text_title) == "request"
        corpus = Corpus(
            name=self._name,
            texts=texts,
            as_written=changed | first_lines,
            text_numbers=self._distinct.of_row,
            lines=np.array([entry.row.line for entry in entries]),
            labels=labelling.labels,
            label_of=labelling.label_of,
            split_of=given_split,
            scores=labelling.scores,
            columns=columns,
            notation=self._sheet.notation(self._how),
            speakers=speakers,
            conversations=conversations,
            outcome_meaning=self._outcome_meaning(),
            untrainable=untrainable,
            as_published=self._as_published and not self._how.where,
            noun="turns" if conversations else "requests" if are_requests else "texts",
            language=main_language(spread_sample(texts)),
            where=tuple(self._how.where),
            reading=(*self._notes, *labelling.notes),
            notices=(*self._sheet.notices, *labelling.notices),
            skipped=tuple(entry.skipped for entry in self._wanted if entry.problem),
            origin=Origin(
                cut=labelling.cut,
                given_split=None if roles.split is None else given_split,
                has_stanford_columns=self._has_stanford_columns,
                outcome_column=self._outcome_title,
                speaker_column=self._title_at(roles.speaker),
                conversation_column=self._conversation_column() if conversations else None,
                strip=tuple(self._how.strip),
                originals_column=self._originals,
                amounts=self._amounts(),
                read_columns=self._read_columns(labelling),
                set_aside=self._set_aside(),
            ),
        )
        published = self._paper_split
        if published is None and self._as_published and roles.split is None:
            published = in_file_order(labelling.label_of)
        source = SplitSource(settings.seed, self._title_at(roles.split), published, is_optional)
        return with_split(with_plan(corpus, settings), source)

    def _title_at(self, column: int | None) -> str | None:
        return None if column is None else self._sheet.columns[column]

    def _account_for_rows(self) -> None:
        if where := self._how.where:
            self._notes.append(
                f"Rows where {', '.join(where)}: {len(self._wanted):,} of {len(self._sheet.rows):,}."
            )
        if empty := [entry.row.line for entry in self._wanted if not (entry.text or entry.problem)]:
            self._notes.append(f"Empty rows, passed over: {len(empty):,}, the first on line {empty[0]}.")
        has_values = self._roles.value is None or any(entry.value for entry in self._with_text)
        if not (self._entries and has_values):
            problems = (f"line {e.skipped.line}, for one, {e.problem}" for e in self._wanted if e.problem)
            raise ReadingError(f"No row can be used: {next(problems, 'all are empty')}.")

    def _label(self) -> Labelling:
        if (title := self._outcome_title) is None:
            return Labelling(Labels(()), np.full(len(self._entries), NO_LABEL))
        whole = self._outcomes(title, self._with_text)
        has_ids = not self._roles.holds_scores and has_lists_of_ids(whole)
        chosen_as_labels = bool(self._how.label_column) or title in self._sheet.class_names
        if self._roles.holds_scores or (not has_ids and looks_like_scores(whole, chosen_as_labels)):
            return self._cut(whole).only(self._kept)
        labelling = name_classes(self._outcomes(title, self._entries) if self._how.where else whole, has_ids)
        if names := self._given_names():
            rename_classes(labelling, names, self._sheet.class_names.get(title, ()))
        return labelling

    def _amounts(self) -> Array | None:
        if self._how.cut != BY_ZERO or self._outcome_title is None:
            return None
        return self._outcomes(self._outcome_title, self._with_text).numbers()[self._kept]

    def _outcomes(self, title: str, entries: list[CheckedRow]) -> Column:
        return Column.of(title, [entry.value for entry in entries], self._sheet.notation(self._how), "scores")

    def _cut(self, whole: Column) -> Labelling:
        """All rows are cut together, so that --where changes no row's label."""
        distinct = self._distinct
        if self._how.where:
            distinct = DistinctTexts.of([entry.text for entry in self._with_text])
        cut = self._how.cut or (BY_VERDICT if self._roles.scored else None)
        labelling = cut_column(whole, self._poles(whole.title), cut, None if self._as_published else distinct)
        if cut == BY_VERDICT and (scored := self._roles.scored) and scored.middle:
            is_middle = [entry.row.cells[scored.label] == scored.middle for entry in self._with_text]
            labelling.label_of[is_middle] = NO_LABEL
            labelling.notes.append(f"Rows whose verdict is {scored.middle} get no label: {sum(is_middle):,}.")
        if self._how.where:
            labelling.notes.append("The cut, and these counts, are those of all rows.")
            if self._as_published and self._roles.split is None:
                self._paper_split = in_file_order(labelling.label_of)[self._kept]
        return labelling

    def _given_names(self) -> list[str]:
        names = [name.strip() for name in self._how.label_names.split(",")] if self._how.label_names else []
        if len({name.casefold() for name in names if name}) < len(names):
            raise ReadingError("--label-names takes different names, the lowest first: impolite,polite.")
        return names

    def _poles(self, title: str) -> Labels:
        if names := self._given_names():
            if len(names) != 2:
                raise ReadingError("--label-names takes two names, the low end first: impolite,polite.")
            return Labels(tuple(names), polar=True)
        if self._how.cut == BY_ZERO:
            return Labels(("zero", "nonzero"), polar=True)
        if self._roles.scored:
            return Labels(self._roles.scored.labels, polar=True)
        key = column_key(title)
        if self._has_stanford_columns or key == "meta.normalized score" or key.startswith("politeness"):
            return POLITENESS
        return Labels(("low", "high"), polar=True)

    def _why_untrainable(self, labelling: Labelling, is_optional: bool) -> str | None:
        """Drop the labels that are too rare, and say why nothing can be trained if too few are left."""
        if self._roles.value is None:
            return f"{self._name} has no labels. Give --label-column or --score-column."
        name = f"{self._name} where {', '.join(self._how.where)}" if self._how.where else self._name
        try:
            drop_rare_labels(labelling, self._distinct, name)
        except CorpusError as error:
            if not is_optional:
                raise
            return str(error)
        return None

    def _speakers_and_conversations(self) -> tuple[list[str] | None, Conversations | None]:
        """Both are worked out on all rows, so that --where changes no row's place in its conversation."""
        sheet, column = self._sheet, self._roles.speaker
        names = [""] * len(sheet.rows)
        if column is not None:
            people = sheet.ids_in(column, self._how).categories
            names = [people.names[person] for person in people.of_row.tolist()]
        names = list(compress(names, self._has_text))
        conversations = find_conversations(sheet, self._roles, self._how, self._has_text, names, self._kept)
        if column is None:
            return None, conversations
        if conversations and sheet.columns[column] != sheet.defaults.get("speaker_column"):
            conversations = with_roles_as_people(conversations, sheet, column)
            names = conversations.speakers
        speakers = [names[turn] for turn in self._kept.tolist()]
        self._notes += describe_speakers(speakers, sheet.columns[column])
        return speakers, conversations

    def _take_outcomes_of_replies(self, conversations: Conversations | None) -> None:
        if self._how.outcome_of != "reply":
            raise CorpusError(
                f"--outcome-of cannot be {self._how.outcome_of!r}. Give reply, or leave it out."
            )
        if conversations is None:
            raise ReadingError(
                "--outcome-of reply needs --conversation-column, or --id-column and --reply-column."
            )
        if self._roles.value is None:
            raise ReadingError("--outcome-of reply needs a --label-column or a --score-column.")
        self._notes.append(take_outcomes_of_replies(self._with_text, conversations))
        if not any(entry.value for entry in self._entries):
            raise ReadingError("No text has an answer with a label or a score. Leave out --outcome-of.")

    def _outcome_meaning(self) -> str:
        if (title := self._outcome_title) is None:
            return ""
        if self._how.outcome_of:
            return f"A turn's outcome is not its own: it is the {title!r} of the first turn that answers it."
        if self._has_stanford_columns and column_key(title) == "normalized score":
            return _STANFORD_MEANING
        return self._sheet.meanings.get(title, "")

    def _conversation_column(self) -> str:
        column = self._roles.conversation
        return "thread of replies" if column is None else self._sheet.columns[column]

    def _read_columns(self, labelling: Labelling) -> tuple[ColumnPart, ...]:
        roles, titles = self._roles, self._sheet.columns
        without_text = sum(bool(entry.problem and not entry.text) for entry in self._wanted)
        parts = [ColumnPart(titles[roles.text], "text", without_text, "text", "its wording is studied")]
        if roles.value is not None:
            scores = labelling.scores
            missing = np.count_nonzero(labelling.label_of == NO_LABEL if scores is None else np.isnan(scores))
            reason = f"it holds the {'labels' if scores is None else 'scores'}"
            parts.append(ColumnPart(titles[roles.value], labelling.kind, int(missing), "outcome", reason))
            if roles.split is not None:
                parts.append(ColumnPart(titles[roles.split], "names", 0, "split", "it tells train from test"))
        return tuple(parts)

    def _set_aside(self) -> dict[str, str]:
        sheet = self._sheet
        ours = list(filter(is_added, sheet.columns)) if ScoredColumns.among(sheet.columns) else []
        ours += [self._originals] if self._originals else []
        links = [sheet.columns[at] for at in (self._roles.id, self._roles.reply) if at is not None]
        return (
            sheet.set_aside
            | dict.fromkeys(ours, "polite-tui wrote it")
            | dict.fromkeys(links, "it links the replies")
        )
