"""python -m benchmarks [NAME…] [--utterances FILE]"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import (
    calibration,
    coding,
    contrasts,
    design,
    echoes,
    engine,
    explorer,
    first,
    large,
    luck,
    million,
    monkey,
    overview,
    scale,
    style,
)

WIKIPEDIA = {
    "embedding": engine.embedding,
    "opening": first.opening,
    "unbuilt": first.first_overview,
    "build": first.whole_build,
    "busy": first.moving,
    "trees": engine.trees,
    "start": explorer.warm_start,
    "moving": explorer.moving,
    "coding": explorer.coding,
    "typing": explorer.typing,
    "launch": engine.first_verdict,
    "file": engine.classify_file,
    "frequent": scale.frequent_word,
    "lookup": style.lookup,
    "shuffled": luck.shuffled,
    "contrasts": contrasts.findings,
    "calibration": calibration.single_tests,
    "noise": calibration.searches,
    "designs": design.eleven_designs,
    "headlines": design.headlines,
    "columns": design.added_columns,
    "coordination": echoes.coordination,
    "differing": echoes.differing,
    "stability": contrasts.stability,
    "added": contrasts.added_time,
    "overview": overview.rows,
    "names": overview.names,
    "overview-noise": overview.shuffled,
    "overview-time": overview.added_time,
    "senses": coding.senses,
    "strategies": coding.strategies,
    "monkey": monkey.monkey,
}
UTTERANCES = {
    "style": style.training,
    "scale": scale.ten_times,
    "boundaries": scale.opening,
    "phrases": contrasts.ten_times,
    "search": explorer.searching,
    "large": large.against_scikit_learn,
    "crossed": large.crossed_groupings,
    "table": large.table_of_counts,
    "growth": large.ten_times,
    "queries": large.typed_queries,
    "million": million.to_the_explorer,
}

parser = argparse.ArgumentParser()
parser.add_argument("names", nargs="*", help=f"Default: all of {', '.join(WIKIPEDIA | UTTERANCES)}.")
parser.add_argument("--utterances", type=Path, help="English utterances, one a line, for style and scale.")
parser.add_argument("--cache", help="Default: a new, temporary one.")
arguments = parser.parse_args()

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
with tempfile.TemporaryDirectory() as folder:
    os.environ["POLITE_TUI_CACHE"] = arguments.cache or f"{folder}/cache"
    os.environ["POLITE_TUI_DATA"] = f"{folder}/data"
    print("| Work | Ours | Baseline | Ratio |\n| --- | --- | --- | --- |")
    for name in arguments.names or WIKIPEDIA | UTTERANCES:
        if name in WIKIPEDIA:
            rows = WIKIPEDIA[name]()
        elif arguments.utterances:
            rows = UTTERANCES[name](arguments.utterances)
        else:
            rows = [(name, "not run: it needs --utterances", "", "")]
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)
