"""The engine: arrays and dataclasses in and out, with no screen and no disk cache."""
