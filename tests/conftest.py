import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def outside_data():
    """A folder of files that are not ours to ship, such as TSPLIB's."""
    folder = os.environ.get("ANNEAL_LAB_TEST_DATA")
    if not folder:
        pytest.skip("ANNEAL_LAB_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Each test has rooms of its own, and none touches the user's."""
    monkeypatch.setenv("ANNEAL_LAB_DATA", str(tmp_path / "data"))
    return tmp_path / "data"
