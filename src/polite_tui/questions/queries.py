"""A query as a selection, and what stands around its hits."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from polite_tui.analysis.arrays import Array, joined_ranges
from polite_tui.analysis.corpus.conversations import Conversations
from polite_tui.analysis.corpus.uses import Uses
from polite_tui.analysis.cues.query import (
    Matcher,
    Qualifier,
    Query,
    errors_within,
    names_a_cluster,
    parse_query,
)
from polite_tui.analysis.cues.signature import Collocate, collocates
from polite_tui.analysis.cues.spelling import Name, forms_of
from polite_tui.analysis.errors import CorpusError, PoliteError, QueryError
from polite_tui.analysis.reading.where import meets, parts_of
from polite_tui.build.steps import Steps
from polite_tui.codes.book import Checks
from polite_tui.questions.coding import coded_so, touches
from polite_tui.questions.growing import find_clusters, find_tree
from polite_tui.questions.selection import Selection, Selections
from polite_tui.questions.trees import Node, WordTree

_WORDS_PLACED, _LEAVES_LISTED = 3, 4
_ONLY_WORDS = (
    "Of the turns that --where leaves out, after: knows only the words, and no cluster or column. "
    "Put where: in the query instead of --where."
)


@dataclass(frozen=True)
class LeafCount:
    """This many of the hits' words are in this cluster or sense."""

    node: Node
    count: int


@dataclass(frozen=True)
class QuerySelection(Selection):
    KIND = "query"

    query: str

    def name(self, steps: Steps) -> str:
        return self.query

    def naming(self, steps: Steps) -> Name:
        return Name(self.query, self.query, covers=1.0, precision=1.0)

    def uses(self, steps: Steps) -> Uses:
        if not self.needs_trees(steps):
            return _hits(steps, parse_query(self.query))
        _ = steps.senses  # A build that fails is no fault of the query's.
        return steps.sample.keep(_hits(steps, parse_query(self.query)))

    def needs_trees(self, steps: Steps) -> bool:
        """Only a query that names a cluster or a sense, or asks for suggestions, needs the encoder."""
        query = parse_query(self.query)
        return bool(query.values_of("suggested") or names_a_cluster(query, steps.lexicon))

    def about(self, steps: Steps) -> list[str]:
        conditions = parse_query(self.query).values_of("where")
        return [steps.as_read.title_of(parts_of(condition)[0]) for condition in conditions]

    def checks(self, steps: Steps) -> tuple[Checks, ...]:
        codes = dict.fromkeys(map(steps.codebook.require, parse_query(self.query).values_of("suggested")))
        return tuple(Checks.of(code, steps.codebook.given().values()) for code in codes)

    def lost_codes(self, steps: Steps) -> int:
        query = parse_query(self.query)
        codes = set(map(steps.codebook.require, [*query.values_of("code"), *query.values_of("suggested")]))
        return sum(each.code in codes for each in steps.codebook.gone()) if codes else 0


def selections_of(query: str, against: str | None = None) -> Selections:
    return tuple(QuerySelection(each.strip()) for each in ([query] if against is None else [query, against]))


def collocates_of(steps: Steps, hits: Uses) -> tuple[list[Collocate], list[Collocate]]:
    """Give the words that stand out just before the hits, and those just after them."""
    first, last = _runs(steps, hits)
    before, after = first[~steps.cues.opens_sentence[first]] - 1, last[~steps.cues.ends_at(last)] + 1
    return collocates(steps.lexicon, before), collocates(steps.lexicon, after)


def forms_found(steps: Steps, selection: Selection) -> dict[str, int]:
    """Count, in the whole corpus, each word that the selection's lemmas stand for."""
    if not isinstance(selection, QuerySelection):
        return {}
    lexicon, language = steps.lexicon, steps.settings.language
    lemmas = (each.words[0].parts[0] for each in parse_query(selection.query).options if each.kind == "lemma")
    forms = [
        form for lemma in lemmas for form in forms_of(lemma, lexicon, language) if form in lexicon.numbers
    ]
    return dict(Counter({form: len(lexicon.uses_of(lexicon.numbers[form])) for form in forms}).most_common())


def fullest_leaves(steps: Steps, hits: Uses) -> tuple[list[LeafCount], list[LeafCount]]:
    """Give the fullest clusters and senses of the hits' commonest words."""
    lexicon = steps.lexicon
    first, last = _runs(steps, hits)
    uses = joined_ranges(first, last - first + 1)
    counts = np.bincount(lexicon.word_of[uses])
    found = np.flatnonzero(counts)
    words = [lexicon.words[word] for word in found[np.argsort(-counts[found], kind="stable")[:_WORDS_PLACED]]]
    uses = uses[steps.sample.has_row[lexicon.text_of[uses]]]  # Trees place only the sample.
    with_clusters = [word for word in words if not steps.corpus.untrainable and word in steps.model.routers]
    with_senses = [word for word in words if word in steps.senses.forest.routers]
    clusters = [find_tree(steps, word, "gain") for word in with_clusters]
    senses = [find_tree(steps, word, "senses") for word in with_senses]
    return _fullest(clusters, uses), _fullest(senses, uses)


def _fullest(trees: list[WordTree], uses: Array) -> list[LeafCount]:
    counted = [(tree, Counter(tree.leaves_of(uses).tolist())) for tree in trees if tree.root.children]
    found = [LeafCount(tree.nodes[leaf], count) for tree, counts in counted for leaf, count in counts.items()]
    return sorted(found, key=lambda leaf_count: -leaf_count.count)[:_LEAVES_LISTED]


def _runs(steps: Steps, hits: Uses) -> tuple[Array, Array]:
    first, last = hits.without_copies().runs_in(steps.lexicon)
    has_words = first <= last
    return (first, last) if has_words.all() else (first[has_words], last[has_words])


def _uses_of_cluster(steps: Steps, name: str) -> Array:
    (branch,) = find_clusters(steps, name)
    return branch.tree.numbers_under(branch.node)


def _hits(steps: Steps, query: Query) -> Uses:
    coded = [_coded(steps, query, each) for each in query.qualifiers if each.name in ("code", "suggested")]
    if coded and not (query.wordings or query.pattern):
        hits = coded.pop(0)
    else:
        of_cluster = partial(_uses_of_cluster, steps)
        matcher = Matcher(steps.corpus, steps.lexicon, steps.cues, steps.settings.language, of_cluster)
        hits = matcher.with_lists(steps.lists).find(query).in_each_copy(steps.as_read)
    for uses in coded:
        hits = hits[touches(hits, uses)]
    for name, rows_of in _ROWS_OF_QUALIFIER.items():
        if given := [each for each in query.qualifiers if each.name == name]:
            hits = hits[rows_of(steps, query, given)[hits.rows]]
    return hits


def _coded(steps: Steps, query: Query, qualifier: Qualifier) -> Uses:
    try:
        return coded_so(steps, qualifier.value, with_suggestions=qualifier.name == "suggested")
    except PoliteError as error:
        raise QueryError(str(error), query.text, qualifier.value_place) from None


def _rows_where(steps: Steps, query: Query, given: list[Qualifier]) -> Array:
    corpus = steps.as_read
    try:
        return meets([each.value for each in given], corpus.column, len(corpus.texts))
    except CorpusError as error:
        raise QueryError(str(error), query.text, given[0].place) from None


def _rows_after(steps: Steps, query: Query, given: list[Qualifier]) -> Array:
    if (conversations := steps.as_read.conversations) is None:
        problem = (
            f"after: needs conversations, and {steps.corpus.name} has none. "
            "Open it with --conversation-column, --reply-column or --turns-column."
        )
        raise QueryError(problem, query.text, given[0].place)
    answered = conversations.answers[conversations.turn_of_row]
    kept = np.ones(len(answered), bool)
    for qualifier in given:
        assert qualifier.query
        with errors_within(query.text, qualifier.value_place):
            kept &= np.isin(answered, _turns_with(steps, conversations, qualifier.query))
    return kept


def _rows_with(steps: Steps, query: Query, given: list[Qualifier]) -> Array:
    """This serves `without:` too."""
    kept = np.ones(len(steps.as_read.texts), bool)
    for qualifier in given:
        assert qualifier.query
        has = np.zeros_like(kept)
        with errors_within(query.text, qualifier.value_place):
            has[_hits(steps, qualifier.query).rows] = True
        kept &= has if qualifier.name == "with" else ~has
    return kept


_ROWS_OF_QUALIFIER = {"where": _rows_where, "after": _rows_after, "with": _rows_with, "without": _rows_with}
"""Each function takes all of a query's qualifiers of one name, and says of each row whether they keep it."""


def _turns_with(steps: Steps, conversations: Conversations, query: Query) -> Array:
    if len(conversations.turn_of_row) == len(conversations.texts):
        return np.take(conversations.turn_of_row, _hits(steps, query).rows)
    if query.qualifiers:
        raise QueryError(_ONLY_WORDS, query.text, query.qualifiers[0].place)
    return (
        _matcher_of_all_turns(conversations, steps.settings.language).with_lists(steps.lists).find(query).rows
    )


@lru_cache(maxsize=1)
def _matcher_of_all_turns(conversations: Conversations, language: str) -> Matcher:
    """The corpus's own lexicon lacks the turns that `--where` left out."""

    def refuse(name: str) -> Array:
        raise PoliteError(_ONLY_WORDS)

    return Matcher.of_texts(conversations.texts, language, refuse)
