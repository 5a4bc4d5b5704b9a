"""The checks that hold today's code to the recorded interface of any release."""

from functools import reduce

import polite_tui
from tests.release.calls import keys_in, parameters_of


def check_json_keys(run, keys_by_line):
    for line, keys in keys_by_line.items():
        assert set(keys) - keys_in(run(*line.split(), "--json")) == set(), line


def check_columns(run, heading_by_line, separator_by_line):
    """New columns may only follow the released ones."""
    for line, separator in separator_by_line.items():
        released = heading_by_line[line].split(separator)
        assert run(*line.split()).splitlines()[0].split(separator)[: len(released)] == released, line


def check_flags(run, flags_by_command):
    for command, flags in flags_by_command.items():
        offered = set(run(*command.split(), "--help").replace(",", " ").split())
        hidden = {"-c", "--corpus"} if command == "explore" else set()
        assert set(flags.split()) - hidden - offered == set(), command


def check_parameters(parameters_by_function, describe=parameters_of):
    """A new parameter must have a default, and must not move a released one."""
    for name, released in parameters_by_function.items():
        now = describe(reduce(getattr, name.split("."), polite_tui))
        by_place = [parameter for parameter in released if parameter[1] != "KEYWORD_ONLY"]
        assert now[: len(by_place)] == by_place, name
        assert all(parameter in now for parameter in released), name
        assert all(parameter in released for parameter in now if parameter[2] == "required"), name


def check_history_kept(before, after):
    assert (after["sentences"], after["theme"]) == (before["sentences"], before["theme"])
    for was, now in zip(before["recent"], after["recent"], strict=True):
        assert now["source"] == was["source"]
        assert now.get("more_sources", []) == was.get("more_sources", [])
        for part in ("reading", "settings", "place"):
            assert (was[part] or {}).items() <= (now[part] or {}).items()
