"""These tests hold what users stored with each release, and programs that followed its manual."""

import pytest

from tests.release.calls import lay_out_files


@pytest.fixture(autouse=True)
def files(isolated, model):
    lay_out_files(model)
