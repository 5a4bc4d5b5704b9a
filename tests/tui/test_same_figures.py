"""Every door gives the same figures, under a design that moves them."""

import base64
import csv
import html
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import polite_tui
from tests.support import write_csv

FILLERS = [f"{first}{second}" for first in "bcdfg" for second in ("an", "el", "it", "on", "us", "ar")]
DESIGN = ("--grouping", "writer", "--control", "age")


@pytest.fixture
def corpus(recipe):
    """Older writers thank more, are rated higher and sit in the north, so no effect is the raw one."""
    rng, rows = np.random.default_rng(0), []
    for writer in range(80):
        age, level = int(rng.integers(20, 70)), rng.normal(0, 0.3)
        team = "north" if rng.random() < (age - 10) / 70 else "south"
        for _ in range(8):
            thanks = rng.random() < age / 120
            words = rng.permutation([*rng.choice(FILLERS, 6), "thanks" if thanks else "well"])
            score = level + thanks + 0.04 * age + 0.5 * (team == "north") + rng.normal(0, 0.4)
            rows.append((" ".join(words), round(score, 3), f"w{writer}", age, team))
    source = write_csv("staff.csv", rows, ("text", "score", "writer", "age", "team"))
    return replace(recipe, source=source, settings=replace(recipe.settings, grouping="writer", control="age"))


def written(*figures):
    return [f"{figure:+.2f}".replace("-", "−") for figure in figures]


def line_with(text, *parts):
    return next((line for line in text.splitlines() if all(part in line for part in parts)), None)


async def test_a_contrast_a_group_and_an_overview_row(corpus, run, using):
    study = polite_tui.open_corpus(corpus.source, settings=corpus.settings)
    (contrast,) = study.contrasts(kind="phrase", word="thanks")
    groups, row = study.groups("team"), study.overview().rows[0]
    group, (between,) = groups.groups[0], groups.contrasts
    assert (contrast.grouped_by, contrast.controls) == (("writer",), ("length", "age"))
    assert all(abs(each.effect - each.raw.effect) > 0.1 for each in (contrast, between))

    def shell(line, format):
        options = ("-c", "staff.csv", "--model", corpus.settings.model, "--precision", "float32", *DESIGN)
        return run(*line.split(), *options, "--format", format)

    commands = {"contrasts --kind phrase --word thanks": contrast, "overview": row}
    for line, result in commands.items():
        figures = [result.effect, *result.interval]
        record = json.loads(shell(line, "json"))
        record = record["rows"][0] if result is row else record[0]
        assert [record["effect"], *record["interval"]] == figures
        for flat in (next(csv.DictReader(io.StringIO(shell(line, "csv")))), polite_tui.to_table([result])[0]):
            assert [float(flat[key]) for key in ("effect", "low", "high")] == figures
        assert line_with(shell(line, "md"), *written(*figures))

    record = json.loads(shell("groups --by team", "json"))
    flat = next(csv.DictReader(io.StringIO(shell("groups --by team", "csv"))))
    assert (
        record["groups"][0]["mean"]
        == float(flat["mean"])
        == polite_tui.to_table(groups)[0]["mean"]
        == group.mean
    )
    assert record["contrasts"][0]["effect"] == between.effect
    of_group = (group.name, f"{group.n:,}", *written(group.mean))
    markdown = shell("groups --by team", "md")
    assert line_with(markdown, *of_group)
    assert line_with(markdown, *written(between.effect, *between.interval))

    study.report("a.html", by="team")
    page = Path("a.html").read_text()
    blocks = re.split(r"<tr|<li", " ".join(page.split()))
    text = "\n".join(html.unescape(re.sub("<[^>]*>", " ", block)) for block in blocks)
    for result in (contrast, between, row):
        assert line_with(text, *written(result.effect, *result.interval)), result
    assert line_with(text, *of_group)
    download = base64.b64decode(re.search(r"text/csv;base64,([^\"]*)", page)[1]).decode("utf-8-sig")
    (flat,) = (
        each
        for each in csv.DictReader(io.StringIO(download))
        if (each["Wording"], each["Wording, against"]) == (contrast.a.wording, contrast.b.wording)
    )
    assert float(flat["Effect"]) == contrast.effect

    async with using(corpus) as user:
        await user.press("2")
        assert line_with(user.screen_text, row.wording, f"{row.n:,}", *written(row.effect, *row.interval))
        await user.press("v", "t", "f", *"thanks", "enter")
        assert line_with(user.screen_text, "thanks", str(contrast.a.n), *written(contrast.effect))
        assert line_with(user.screen_text, *written(contrast.effect, *contrast.interval))
        await user.press("6")
        assert line_with(user.screen_text, *of_group)
        assert line_with(user.screen_text, "mean score", *written(between.effect))
        assert line_with(user.screen_text, *written(between.effect, *between.interval))
