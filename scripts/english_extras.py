"""Add meaning, formality, registers and ladders to the shipped English vectors.

python -m scripts.english_extras WORDNET_FOLDER UTTERANCES

The folder is WordNet 3.0's `dict`; Debian's wordnet-base has it as /usr/share/wordnet. The utterances are
those that english_vectors was given.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from polite_tui.analysis.arrays import pack_strings
from polite_tui.analysis.settings import QUICK_MODEL, Settings
from polite_tui.analysis.style.formats import BUILT_IN, SENSES, extras_path, pack_extras, read_built_in
from polite_tui.analysis.style.trainer import lines_of
from polite_tui.style_training import Enrichment, encode_alone
from scripts.built_in import write_built_in
from scripts.ladders.candidates import CandidateFinder
from scripts.ladders.contradictions import contradict
from scripts.ladders.phrase_places import places_of
from scripts.ladders.rungs import fit_chances, read_examples, rungs_of
from scripts.ladders.senses import by_part_of_speech, read_written, with_senses
from scripts.ladders.thesaurus import Thesaurus, phrases_in
from scripts.ladders.usage import usage_of
from scripts.registers import registers_of

LAYERS = {QUICK_MODEL: "1", "sentence-transformers/all-mpnet-base-v2": "1", Settings.model: "1-2"}
PARAPHRASE = Settings(model="sentence-transformers/paraphrase-mpnet-base-v2", layers="1")
INFERENCE = "cross-encoder/nli-MiniLM2-L6-H768"
EXAMPLES = Path(__file__).with_name("ladder_examples.tsv")
WRITTEN = Path(__file__).with_name("ladder_senses.tsv")


def main(wordnet, utterances):
    words, matrix, _, _ = read_built_in()
    lines, written = list(lines_of(Path(utterances))), read_written(WRITTEN)
    encoders = [Settings(model=model, layers=layers, precision="float32") for model, layers in LAYERS.items()]
    extras = Enrichment(encoders=encoders).extras(words, matrix, print)
    wanted = [term for senses in written.values() for rungs in senses for term in rungs]
    usage = usage_of(lines, words, phrases_in(Path(wordnet)), wanted)
    register, topical = registers_of(words, matrix, extras, usage, lines)
    paraphrase, thesaurus = (
        encode_alone(usage.terms, PARAPHRASE, print),
        Thesaurus(Path(wordnet), usage.terms),
    )
    places = places_of(usage, paraphrase, extras.scale)
    finder = CandidateFinder(usage, paraphrase, extras.meaning, places, thesaurus)
    chances = fit_chances(finder, read_examples(EXAMPLES))
    rungs = rungs_of(words, finder, chances, partial(contradict, INFERENCE))
    senses_of = {word: written.get(word) or by_part_of_speech(word, rungs[word], thesaurus) for word in words}
    extras, senses = with_senses(
        extras, senses_of, usage, dict(zip(usage.terms, places.tolist(), strict=True))
    )
    write_built_in(BUILT_IN, words, *np.hsplit(matrix, 2), topical)
    extras_path(BUILT_IN).write_bytes(pack_extras(replace(extras, register=register)))
    SENSES.write_bytes(save(vars(senses) | {"beside": pack_strings(senses.beside)}))
    print(f"{sum(map(bool, senses_of.values())):,} of {len(words):,} words have a ladder.")
    print(f"{len(set(senses.word_of)):,} have several. {len(extras.phrases):,} phrases are rungs.")


if __name__ == "__main__":
    main(*sys.argv[1:])
