"""Every input either works or gets a clear error. SUREFOOT_FUZZ sets how many tries each reader gets."""

import json
import os
import re
from contextlib import suppress
from io import BytesIO
from itertools import islice
from math import isfinite
from random import Random

import pytest
from PIL import Image

from game.app.race import Race
from game.app.records import Records
from game.config.reader import read_config
from game.config.schema import Feel
from game.config.writer import default_text
from game.errors import BadInput
from game.level.reader import find_level, read_level
from game.playtest.clutter import random_intents
from game.sim.recording import read_recording
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from game.view.tessellate import skin_of

from .kit import FLOOR, SPAWN, block, glb, level_of, solid, square
from .test_saving import RUN

TRIES = int(os.environ.get("SUREFOOT_FUZZ", "400"))
NUMBERS = "0 -1 1 2 0.5 1e-9 1e-4 0.01 90 1000 99999 1e308 -1e308 nan inf"
OTHERS = 'true "" "x" "\\u0000" [] [[]] [0,0,0] {} 1979-05-27 null'
VALUES = [*NUMBERS.split(), *OTHERS.split(), "9" * 400, "0x" + "f" * 5000]

LEVEL = "\n".join(
    [
        'name = "All of it"\nmedals = [1, 2, 3]\nrespawn_below = -9\n' + SPAWN,
        block("[wrap]", size=[0, 60, 0]) + block("[palette]", sand="#ffeecc") + block("[look]", sun=[10, 40], fog=90),
        FLOOR
        + solid(
            "sphere", radius=1, position=[1, 1, 0], color="sand", name="ball", motion={"spin": 9, "axis": [0, 1, 0]}
        ),
        solid("capsule", radius=0.5, height=2, motion={"path": [[1, 0, 0]], "speed": 1, "pause": 1, "ease": 0.5}),
        solid("cylinder", radius=1, top_radius=0.5, height=1, climbable=True, motion={"swing": 9, "period": 2}),
        solid("ramp", size=[1, 2, 1], angle=20, repeat={"count": 2, "offset": [1, 0, 0], "turn": 5}),
        solid("stairs", size=[1, 2, 1], steps=3) + solid("arch", size=[3, 1, 3], thickness=0.5),
        solid("island", radius=2, height=2, seed=1) + solid("tree", height=3, deadly=True, position=[9, 9, 0]),
        solid("terrain", size=[8, 8, 1], cell=2, peak=0.5, feature_size=3, trail=[[0, 0, 0], [1, 1, 1]], trail_width=2),
        block("[[pad]]", position=[0, 0, 0], radius=1, target=[5, 5, 1], height=2)
        + block("[goal]", position=[1, 0, 0]),
        block("[[sign]]", position=[0, 0, 0], text="hello") + block("[[route]]", to=[0, 0, 0], on="ball", do="jump"),
    ]
)


def mangle(data, rng):
    for _ in range(rng.choice((1, 1, 2, 4))):
        tokens = list(re.finditer(rb'(?<![\w.])-?\d[\d.]*|true|false|"[^"\n]*"', data))
        kind, at = rng.random(), rng.randrange(len(data) + 1)
        if kind < 0.75 and tokens:
            token = rng.choice(tokens)
            data = data[: token.start()] + rng.choice(VALUES).encode() + data[token.end() :]
        elif kind < 0.85:
            lines = data.split(b"\n")
            lines[rng.randrange(len(lines))] = rng.choice([b"", *lines])
            data = b"\n".join(lines)
        else:
            data = data[:at] + rng.choice((b"", rng.randbytes(1) + data[at + 1 :]))
    return data


def fuzz(write, name, sample, use, dress=lambda data: data):
    """`use` raises BadInput, or else puts what it has read to work."""
    sample = sample.encode() if isinstance(sample, str) else sample
    use(write(name, dress(sample)))
    worked = 0
    for seed in range(TRIES):
        path = write(name, dress(mangle(sample, Random(seed))))
        try:
            use(path)
            worked += 1
        except BadInput as error:
            assert path.name in str(error), seed
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
    assert 0 < worked < TRIES


def play(level, feel, orders=None):
    sim = Simulation(level, feel)
    for order in islice(orders or map(Order, random_intents(Random(0), 10)), 12):
        sim.play(order)
    assert all(map(isfinite, sim.hero.position))


def use_level(path):
    level = read_level(path)
    play(level, Feel())
    for part in level.parts[:30]:
        skin_of(part.shape)


def test_configs(write):
    level, sample = (
        level_of(write, FLOOR),
        re.sub("#.*", "", default_text()).split("[controls]")[0] + '[keys]\njump = "e"',
    )
    fuzz(write, "c.toml", sample, lambda path: play(level, read_config(path).feel))


def test_levels(write):
    fuzz(write, "l.toml", LEVEL, use_level)


def test_obj_files(write):
    fuzz(
        write,
        "l.obj",
        "v 0 0 0\nv 4 0 0\nv 1 0 1\nv 0 0 4\nusemtl a\nf 2/1 3/1 4/1 1/1\nv 0 3 0\nf -1 1 2\n",
        use_level,
    )


def test_height_images(write, capfd):
    image, level = BytesIO(), write("l.toml", SPAWN + solid("terrain", size=[8, 8, 1], image="h.png"))
    Image.frombytes("L", (9, 9), Random(0).randbytes(81)).save(image, "PNG")
    fuzz(write, "h.png", image.getvalue(), lambda _: use_level(level))
    assert capfd.readouterr().err == ""


def test_gltf_files(write):
    nodes = [{"children": [1], "scale": [1, 2, 1], "extras": {"spawn": 1}}, {"mesh": 0, "rotation": [0, 0, 0, 1]}]
    whole = glb(nodes, [[square(5)]])
    end = 20 + int.from_bytes(whole[12:16], "little")

    def dress(text):
        sizes = [size.to_bytes(4, "little") for size in (20 + len(text) + len(whole) - end, len(text))]
        return whole[:8] + b"".join(sizes) + b"JSON" + text + whole[end:]

    fuzz(write, "l.glb", whole[20:end], use_level, dress)


@pytest.mark.parametrize("start", [(0, 0, 0), (0, 5.4, 2)])
def test_recordings(write, start):
    level = read_level(find_level("climbing"))
    timeline = Timeline(Simulation(level, Feel()))
    timeline.tick(Order(teleport=start))
    for tick in range(20):
        timeline.tick(
            Order(Order().intent._replace(move=(0, 1), climb=True), impulse=(0, 1, 0) if tick == 19 else None)
        )
    for _ in range(18):
        timeline.recent.popleft()
    sample = re.sub(r"^(?!simulation)\w+\.\w+ = .*\n", "", timeline.bug_report(), flags=re.M)

    def use(path):
        recording = read_recording(path, Feel(), own_settings=True)
        play(level, recording.feel, recording.orders())

    fuzz(write, "r.toml", sample, use)


def test_records(write, home):
    records, sim = Records(home), Simulation(read_level(find_level("ramps")), Feel())
    records.submit("ramps", Feel(), RUN)
    (path,) = (home / "records").iterdir()
    sample, ghosts = json.dumps(json.loads(path.read_text()), indent=0).encode(), 0
    for seed in range(TRIES):
        path.write_bytes(mangle(sample, Random(seed)))
        ghosts += bool(Race(sim, records).ghost(0.02))
        with suppress(FileNotFoundError):
            path.with_suffix(".damaged-1").unlink()
    assert 0 < ghosts < TRIES
