import gc
import os
import shutil
import subprocess
from pathlib import Path
from uuid import uuid4

import pytest

# The game is imported only in the fixtures, since the process that hands out the tests has no use for it.
os.environ.pop("DISPLAY", None)  # No test may open a window on the user's own desktop.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Dozens of child processes would each compile the whole game.
os.environ.setdefault("GALLIVM_PERF", "nopt")  # A test draws too few frames for Mesa's optimizer to pay off.
os.environ.setdefault("LP_NUM_THREADS", "0")  # Nor do its threads, where each core already runs tests.


def pytest_collection_finish():
    """Looking through pytest's own objects for garbage, again and again, would take a twentieth of the run."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With SUREFOOT_NO_SKIP set, as in CI, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("SUREFOOT_NO_SKIP"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def run_folder(tmp_path_factory):
    """The one that all the processes of this run share."""
    own = tmp_path_factory.getbasetemp()
    os.environ["SUREFOOT_TEST_RUN"] = str(own.parent if "PYTEST_XDIST_WORKER" in os.environ else own)
    os.environ["XDG_CACHE_HOME"] = os.environ["SUREFOOT_TEST_RUN"]  # for the shaders that Mesa has compiled


@pytest.fixture(autouse=True)
def home(request, monkeypatch):
    """Making a folder for each test would take a hundredth of the run, so most get only a name."""
    if "tmp_path" in request.fixturenames:
        path = request.getfixturevalue("tmp_path") / "home"
    else:
        path = Path(os.environ["SUREFOOT_TEST_RUN"], uuid4().hex)
    monkeypatch.setenv("SUREFOOT_HOME", str(path))
    return path


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def command(capsys, monkeypatch, write):
    """Runs the command line in this process, with an empty file in place of the user's config."""
    from game import cli

    config = write("default/config.toml", "")
    monkeypatch.setattr(cli.arguments, "default_config", lambda: config)

    def command(*words):
        status = cli.main(list(map(str, words)))
        return (status, *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def offscreen():
    """Panda3D allows one ShowBase in a process."""
    from game.app.window import open_window
    from game.config.schema import GraphicsSettings
    from game.errors import BadInput

    try:
        return open_window(GraphicsSettings(width=480, height=360), offscreen=True)
    except BadInput as error:
        pytest.skip(str(error))


@pytest.fixture
def start_game(offscreen, write):
    from game.app.game import Game
    from game.app.tuner import Tuner
    from game.config.reader import read_config
    from game.sim.simulation import Simulation
    from game.sim.timeline import Timeline

    games = []

    def start_game(level, quality="low", settings=""):
        path = write("config.toml", f'{settings}\n[graphics]\nquality = "{quality}"\n')
        config = read_config(path)
        games.append(Game(offscreen, Tuner(path, config), Timeline(Simulation(level, config.feel))))
        games[-1].frame(0.0)
        return games[-1]

    yield start_game
    for game in games:
        game.view.stage.close()
    offscreen.render2d.show()
    offscreen.render2d.find_all_matches("canvas").detach()


@pytest.fixture
def display(pytestconfig):
    """The environment for a process on an X server of this test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x760x24", "-nolisten", "tcp", "-noreset"]
    # Numbers are claimed from 100 up, well clear of a desktop's.
    for number in range(100 + os.getpid() % 400, 1000):
        server = subprocess.Popen([*command, f":{number}"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if server.stdout.readline():
            break
        server.communicate()
    yield os.environ | {"DISPLAY": f":{number}", "ALSOFT_DRIVERS": "null", "PYTHONPATH": str(pytestconfig.rootpath)}
    server.terminate()
    server.communicate()
