import pytest

from game.playtest import examine


@pytest.fixture
def brief(monkeypatch):
    """Leaves out two stages that decide nothing about the goal, the markers or the traps."""
    for stage in ("improve_the_run", "roam"):
        monkeypatch.setattr(examine._Examination, stage, lambda _: None)
