"""Clocks, and the corpus that most rows use."""

import subprocess
import sys
import time
from functools import cache

from polite_tui.build.recipe import Recipe
from polite_tui.study import Study

COMMAND = [sys.executable, "-m", "polite_tui"]


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def wikipedia():
    study = Study.open(Recipe("wikipedia"), print)
    study.build()
    return study


def labelled_texts():
    corpus = wikipedia().corpus
    return corpus.texts_in(corpus.is_labelled)
