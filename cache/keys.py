"""A key covers everything that changes its value."""

import hashlib
import json

FORMAT_VERSION = 1
"""Raise it with any change to what is stored, or to how it is computed."""


def key_of(kind: str, *inputs: object) -> str:
    """`inputs` are plain JSON values; other keys among them chain one result to another."""
    digest = hashlib.sha256(json.dumps([FORMAT_VERSION, *inputs], sort_keys=True).encode())
    return f"{kind}:{digest.hexdigest()[:32]}"


def kind_of(key: str) -> str:
    return key.partition(":")[0]
