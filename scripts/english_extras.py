"""Add meaning, formality and ladders to the shipped vectors: english_extras.py WORDNET_FOLDER UTTERANCES

The folder is WordNet 3.0's `dict`; Debian's wordnet-base has it as /usr/share/wordnet. The utterances are
those that english_vectors.py was given.
"""

import sys
from functools import partial
from pathlib import Path

from ladders.candidates import CandidateFinder
from ladders.contradictions import contradict
from ladders.phrase_places import places_of
from ladders.rungs import fit_chances, read_examples, rungs_of, with_rungs
from ladders.thesaurus import Thesaurus, phrases_in
from ladders.usage import usage_of

from polite_tui.analysis.progress import silent
from polite_tui.analysis.settings import QUICK_MODEL, Settings
from polite_tui.analysis.style.formats import BUILT_IN, extras_path, pack_extras, read_built_in
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.style_training import Enrichment, encode_alone

LAYERS = {QUICK_MODEL: "1", "sentence-transformers/all-mpnet-base-v2": "1", Settings.model: "1-2"}
PARAPHRASE = Settings(model="sentence-transformers/paraphrase-mpnet-base-v2", layers="1")
INFERENCE = "cross-encoder/nli-MiniLM2-L6-H768"
EXAMPLES = Path(__file__).with_name("ladder_examples.tsv")


def main(wordnet, utterances):
    words, matrix, _ = read_built_in()
    encoders = [Settings(model=model, layers=layers, precision="float32") for model, layers in LAYERS.items()]
    extras = Enrichment(encoders=encoders).extras(words, matrix, print, silent)
    usage = usage_of(lines_of(Path(utterances)), words, phrases_in(Path(wordnet)))
    paraphrase = encode_alone(usage.terms, PARAPHRASE, print, silent)
    places = places_of(usage, paraphrase, extras.scale)
    finder = CandidateFinder(usage, paraphrase, extras.meaning, places, Thesaurus(Path(wordnet), usage.terms))
    chances = fit_chances(finder, read_examples(EXAMPLES))
    rungs = rungs_of(words, finder, chances, partial(contradict, INFERENCE))
    extras = with_rungs(extras, rungs, dict(zip(usage.terms, places.tolist(), strict=True)))
    extras_path(BUILT_IN).write_bytes(pack_extras(extras))
    print(f"{sum(map(bool, rungs.values())):,} of {len(words):,} words have a ladder.")
    print(f"{len(extras.phrases):,} phrases are rungs.")


if __name__ == "__main__":
    main(*sys.argv[1:])
