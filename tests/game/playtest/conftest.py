import pytest

from game.playtest import examine
from tests.kit import sampled


@pytest.fixture
def brief(monkeypatch):
    """Leaves out two stages that decide nothing about the goal, the markers or the traps."""
    for stage in ("improve_the_run", "roam"):
        monkeypatch.setattr(examine._Examination, stage, lambda _: None)


@pytest.fixture(params=sampled(["brief", "whole"], ["brief"]))
def stages(request):
    """Runs a test as `brief` does, and among the long tests with every stage too."""
    if request.param == "brief":
        request.getfixturevalue("brief")
