"""A saved study: a corpus's options, its design, and the user's notes and codes, for a colleague to open.

It is JSON, so opening one runs nothing. It names its data by relative path and checksum.
"""

import hashlib
import json
import os
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

import msgspec

from polite_tui.analysis.corpus.corpus import Corpus, Plan
from polite_tui.analysis.corpus.uses import moved
from polite_tui.analysis.cues.lists import require_entry
from polite_tui.analysis.errors import PoliteError, QueryError
from polite_tui.analysis.files import digest_of
from polite_tui.analysis.reading.columns import Reading
from polite_tui.analysis.reading.formats.convokit import metadata_files
from polite_tui.analysis.reading.named import NAMED_CORPORA, locate
from polite_tui.analysis.settings import DESIGN_OPTIONS, Settings, Unit
from polite_tui.build.recipe import OPTIONS, READING, Recipe
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Given, Item
from polite_tui.codes.store import How
from polite_tui.userdata.notebook import Note, Notebook, restored
from polite_tui.userdata.notes import PlacedNote, open_notes

FORMAT_VERSION = 1
SUFFIX = ".study"
_OUTPUTS = (SUFFIX, ".html", ".svg", ".md", ".tex", ".csv", ".tsv", ".xlsx")
"""No folder is read for such files, so saving one in it does not change its data."""
_RowName = tuple[int, str, int]
"""A row is known by its line, a digest of its text as written, and how many earlier rows have both."""


@dataclass(frozen=True)
class _Code:
    row: _RowName
    text: str
    start: int
    end: int
    code: str
    how: How
    guess: str | None


@dataclass(frozen=True, kw_only=True)
class _Saved:
    version: int
    sources: list[str]
    checksums: dict[str, str]
    options: dict[str, Any]
    design: Plan
    notes: dict[str, Note]
    descriptions: dict[str, str]
    renamed: dict[str, str]
    codes: list[_Code]
    lists: dict[str, list[str]]


class StudyFile:
    def __init__(self, path: Path) -> None:
        self.path, self.saved = path, _read(path)


def study_text(steps: Steps, target: Path) -> str:
    """The model, the language and the number format are saved as they were decided."""
    if steps.recipe is None:
        raise PoliteError("A study names its data by file. Save the texts as a table, and open that.")
    settings = replace(steps.settings, lists=())  # The lists themselves are saved.
    if settings.precision == "auto":
        known = steps.embedder.recall()
        settings = replace(settings, precision=known.precision if known else steps.embedder.precision())
    recipe = replace(steps.recipe, settings=settings)
    if recipe.read_through(steps.store).fingerprint != steps.as_read.fingerprint:
        raise PoliteError(f"{steps.as_read.name} has changed since it was opened. Open it again first.")
    paths = {path: Path(path).expanduser() for path in recipe.paths}
    relative = {name: _relative(path, target) for name, path in paths.items()}
    recipe, book, rows = recipe.with_paths(relative), steps.codebook, _row_names(steps.as_read)
    saved = _Saved(
        version=FORMAT_VERSION,
        sources=recipe.sources,
        checksums={relative[name]: _checksum(path) for name, path in paths.items()},
        options={name: value for name, value in recipe.options.items() if name != "device"},
        design=replace(steps.as_read.plan, digest=""),
        notes={each.subject.note_id or "": _to_hand_on(each, steps) for each in open_notes(steps).all()},
        lists=steps.lists,
        descriptions=book.descriptions(),
        renamed=book.renamed(),
        codes=[
            _Code(rows[item.row], steps.as_read.texts[item.row], item.start, item.end, *given)
            for item, given in book.given().items()
        ],
    )
    written = json.dumps(asdict(saved), ensure_ascii=False, indent=2).encode(errors="backslashreplace")
    if saved.notes or saved.codes:  # Its author has all that is in it.
        Notebook().merge({}, _opening(written, steps))
    return written.decode()


def resolved(recipe: Recipe) -> Recipe:
    """If the source is a saved study, check its data and give its recipe."""
    if not any(source.lower().endswith(SUFFIX) for source in recipe.sources):
        return recipe
    if recipe.more_sources:
        raise PoliteError(
            "A study has its own data, so it cannot be joined to another corpus. Open it alone."
        )
    path = Path(locate(recipe.source))
    saved = _read(path)
    found = {name: _find_data(name, checksum, path) for name, checksum in saved.checksums.items()}
    theirs = _recipe_of(saved, path)
    if unchecked := {
        *theirs.sources,
        *theirs.reading.labels_file,
        theirs.reading.join,
        *theirs.settings.lists,
    } - {
        *found,
        *NAMED_CORPORA,
        None,
    }:
        raise _damaged(path, f"{unchecked.pop()} has no checksum")
    own = {"device": recipe.settings.device, "lists": recipe.settings.lists}
    return replace(theirs.with_paths(found).with_options(own), study_file=path)


def with_saved_design(as_read: Corpus, recipe: Recipe, file: StudyFile) -> Corpus:
    """The design stays as it was decided, unless the user asks for other rows or another design."""
    saved, plan = file.saved, as_read.plan
    ours, theirs = recipe.options, _recipe_of(saved, file.path).options
    deciding = {*READING, *DESIGN_OPTIONS} - {"join", "labels_file"}
    if any(ours[name] != theirs[name] for name in deciding) or saved.design == replace(plan, digest=""):
        return as_read
    if unknown := {each.column for each in saved.design.parts} - {each.column for each in plan.parts}:
        raise _damaged(file.path, f"its design names the column {unknown.pop()!r}, which the data lacks")
    return as_read.but(plan=replace(saved.design, digest=_digest(f"{plan.digest} {saved.design}")))


def merge_work(steps: Steps, file: StudyFile) -> list[str]:
    """Add the study's notes and codes to the user's own, and say what was left out.

    It is done once, or whatever the user deleted would come back at each opening.
    """
    saved, notebook, book = file.saved, Notebook(), steps.codebook
    opening = _opening(file.path.read_bytes(), steps)
    is_new = not notebook.has_merged(opening)
    remarks = _merge_codes(saved, steps) if is_new or not book.descriptions() else []
    if is_new and (saved.notes or saved.codes):
        notebook.merge(saved.notes, opening)
    return remarks


def _opening(written: bytes, steps: Steps) -> str:
    """Name one study's merge into one corpus's rows."""
    assert steps.recipe
    content, recipe = hashlib.sha256(written).hexdigest(), steps.recipe.with_options({"lists": ()})
    return _digest(f"{content} {list(map(os.path.realpath, recipe.paths))} {recipe.reading.where}")


def _merge_codes(saved: _Saved, steps: Steps) -> list[str]:
    if not saved.descriptions:
        return []
    book, texts = steps.codebook, steps.as_read.texts
    row_of, own = {name: row for row, name in enumerate(_row_names(steps.as_read))}, book.given()
    theirs = {}
    for each in saved.codes:
        row = row_of.get(each.row)
        if row is not None and (span := moved((each.start, each.end), each.text, texts[row])):
            theirs[Item(row, *span)] = Given(book.current_name(each.code), each.how, each.guess)
    for name, description in saved.descriptions.items():
        known = book.descriptions().get(name := book.current_name(name))
        if known is None or (description and not known):
            book.describe(name, description)
    for old, new in saved.renamed.items():
        if book.current_name(old) not in book.descriptions():
            book.describe(old, "")
            book.rename(old, book.current_name(new))
    if new_codes := {item: given for item, given in theirs.items() if item not in own}:
        book.change(new_codes)
    counts = {
        "that differ from yours, which stay": sum(
            own[item].code != theirs[item].code for item in own.keys() & theirs
        ),
        "on rows that are left out here": len(saved.codes) - len(theirs),
    }
    return [f"Codes of the study {which}: {count:,}." for which, count in counts.items() if count]


def _read(path: Path) -> _Saved:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] > FORMAT_VERSION:
            raise PoliteError(f"{path.name} was written by a newer polite-tui. Upgrade to open it.")
        saved = msgspec.convert(content, _Saved)
        for note in saved.notes.values():
            restored(note.selections)[0]
        for first, *others in saved.lists.values():
            for query in (first, *others):
                require_entry(query)
    except (QueryError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise _damaged(path, error) from error
    if saved.design.unit not in (*get_args(Unit), "group"):
        raise _damaged(path, f"there is no unit {saved.design.unit!r}")
    if any(not 0 <= each.start <= each.end <= len(each.text) for each in saved.codes):
        raise _damaged(path, "a code lies outside its text")
    return saved


def _recipe_of(saved: _Saved, path: Path) -> Recipe:
    try:
        options = {name: msgspec.convert(value, OPTIONS[name].kind) for name, value in saved.options.items()}
    except (ValueError, KeyError) as error:
        raise _damaged(path, f"an option is wrong: {error}") from error
    return Recipe.of(saved.sources, Reading(), Settings()).with_options(options)


def _damaged(path: Path, cause: object) -> PoliteError:
    return PoliteError(f"{path.name} is no study, or is damaged ({cause}). Save it again with `save`.")


def _find_data(name: str, checksum: str, study: Path) -> str:
    """Files that came by mail lie side by side, wherever they lay before."""
    folder = study.resolve().parent
    places = [Path(os.path.normpath(folder / name)), folder / Path(name).name]
    there = [place for place in places if place.is_file() or place.is_dir()]
    if not there:
        raise PoliteError(
            f"{study.name} needs {name}, which is missing. Put it at {places[0]}, or beside the study."
        )
    for place in there:
        if _checksum(place) == checksum:
            return str(place)
    raise PoliteError(
        f"{there[0]} has changed since {study.name} was saved, so the figures would differ. "
        "Put the original back, or open the changed data itself and save a new study."
    )


def _checksum(path: Path) -> str:
    """That of a single file is its SHA-256."""
    if path.is_dir():
        shown = (
            each
            for each in path.rglob("*")
            if not any(part.startswith((".", "__")) for part in each.relative_to(path).parts)
        )
        files = [each for each in shown if each.is_file() and each.suffix.lower() not in _OUTPUTS]
        return _digest(repr(sorted((each.relative_to(path).as_posix(), digest_of(each)) for each in files)))
    if not path.is_file():
        raise PoliteError(f"{path} is no file, so a study cannot name it. Save the data first.")
    digests = [digest_of(each) for each in (path, *metadata_files(path))]
    return digests[0] if len(digests) == 1 else _digest(repr(digests))


def _relative(path: Path, target: Path) -> str:
    path = Path(os.path.abspath(path))
    name = Path(os.path.relpath(path.parent.resolve() / path.name, target.resolve().parent)).as_posix()
    return f"./{name}" if name in NAMED_CORPORA else name


def _row_names(as_read: Corpus) -> list[_RowName]:
    names, seen = [], Counter[tuple[int, str]]()
    for row, (line, text) in enumerate(zip(as_read.lines.tolist(), as_read.texts, strict=True)):
        name = line, _digest(as_read.as_written.get(row, text))[:16]
        names.append((*name, seen[name]))
        seen[name] += 1
    return names


def _to_hand_on(placed: PlacedNote, steps: Steps) -> Note:
    """A note may have been written on another corpus, whose name and sentences stay at home."""
    note, texts = placed.note, {*steps.as_read.texts, *steps.as_read.as_written.values()}
    sentences = tuple(each for each in note.sentences if each.text in texts)
    model = os.path.basename(note.model) if os.path.isabs(note.model) else note.model
    return replace(note, corpus=steps.corpus.name, model=model, sentences=sentences)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
