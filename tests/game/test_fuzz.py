"""Every input either works or gets a clear error. SUREFOOT_FUZZ sets how many tries each reader gets."""

import json
import os
import re
from contextlib import suppress
from io import BytesIO
from itertools import islice
from math import isfinite
from random import Random

import numpy as np
import pytest
from PIL import Image

from game.app.race import Race
from game.app.records import Records
from game.config.reader import read_config
from game.config.schema import Feel
from game.config.writer import default_text
from game.errors import BadInput
from game.level.digest import digest_of
from game.level.reader import find_level, read_level
from game.level.summary import summary_of, warnings_of
from game.level.tessellate import skin_of
from game.playtest.watch import random_intents
from game.sim.recording import read_recording
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.game.app.test_saving import RUN
from tests.game.level.models.test_gltf import draco_model
from tests.game.sim.test_switches import ARENA, door, plate
from tests.game.test_released import LOGIC, SAMPLES
from tests.gltf_kit import GROUND, WALL, Gltf, image_bytes, turn
from tests.kit import FLOOR, SPAWN, block, level_of, sampled, shipped, solid

MOST_TRIES = int(os.environ.get("SUREFOOT_FUZZ", "400"))
pytestmark = pytest.mark.parametrize("tries", sampled([48, MOST_TRIES], [48]))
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
        solid(
            size=[2, 2, 0.1], friction=0.5, belt=[1, 0, 0], bounce=0.5, crumble={"after": 0.1, "back": 0.1}, switch="a"
        ),
        solid(size=[1, 1, 1], visible=False, motion={"path": [[1, 0, 0]], "speed": [2], "pause": [0.1], "switch": "a"}),
        solid(size=[9, 9, 9], wind=[0, 1, 0]) + solid("sphere", radius=9, bounds=True) + "[settings]\nmove.speed = 3",
        solid("cylinder", radius=1, height=2, position=[2, 0, 0], deadly=True, collide=False, motion={"spin": 50}),
        block("[[sign]]", position=[0, 0, 0], text="hello") + block("[[route]]", to=[0, 0, 0], on="ball", do="jump"),
    ]
)
OBJ = """mtllib m.mtl
o UCX_A
v 0 0 0 1 0 0
v 4 0 0
v 1 0 1
v 0 0 4
vt 0 1
vn 0 1 0
usemtl a
f 2/1/1 3/1/1 4/1/1 1/1/1
v 0 3 0
f -1 1//1 2
o A
f 1/1 2/1 4/1
"""
MTL = "newmtl a\nKd 1 0.5 0\nd 0.5\nTr 0.5\nmap_Kd -s 2 2 -o 1 -clamp on i.png\nmap_d i.png\n"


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


def fuzz(write, name, sample, use, dress=lambda data: data, *, tries, refuses=True):
    """`use` raises BadInput, or else puts what it has read to work."""
    sample = sample.encode() if isinstance(sample, str) else sample
    use(write(name, dress(sample)))
    worked = 0
    for seed in range(tries):
        path = write(name, dress(mangle(sample, Random(seed))))
        try:
            use(path)
            worked += 1
        except BadInput as error:
            assert path.name in str(error), seed
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
    assert 0 < worked < tries + (not refuses)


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
        assert np.isfinite([*part.bounds, *part.pose_at(1.3)]).all()
    list(summary_of(level)), list(warnings_of(level)), digest_of(level)


def test_configs(write, tries):
    level, sample = (
        level_of(write, FLOOR),
        re.sub("#.*", "", default_text()).split("[controls]")[0] + '[keys]\njump = "e"',
    )
    fuzz(write, "c.toml", sample, lambda path: play(level, read_config(path).feel), tries=tries)


def test_levels(write, tries):
    fuzz(write, "l.toml", LEVEL, use_level, tries=tries)


def ask_everything(sim):
    influences = sim.influences()
    sim.facts(), sim.fates(influences), sim.foresee(influences), sim.switches.timers(), sim.switches.moving()


def test_a_levels_logic_and_includes(write, tries):
    write("room.toml", plate(-0.5, "a", mode="toggle") + door(["a", "k"], pause=[0.1], ease=[1], phase=0.1))
    more = block("[[include]]", file="room.toml", heading=9, shared=["k"], name="r", repeat={"count": 2, "turn": 5})

    def use(path):
        sim = Simulation(read_level(path), Feel())
        for y in (0, -1, 2, -1.8, 5):
            sim.play(Order(teleport=(0.0, y, 0.05)))
            sim.play(Order(respawn=y == 5))
        ask_everything(sim)
        assert all(isfinite(k) for part in sim.level.parts for k in sim.pose_of(part, 3.0).origin)

    fuzz(write, "l.toml", "\n".join([*ARENA, more]), use, tries=tries // 2)


def test_stored_switches(write, tries):
    level, text = read_level(LOGIC), (SAMPLES / "input-2-with-state.toml").read_text("utf-8")
    sample = "[[input]]\nseconds = 0.05\nstate = { time = 1.2, " + re.search("parts = .*", text)[0]

    def use(path):
        sim = Simulation(level, Feel())
        for order in [*islice(read_recording(path, Feel(), own_settings=True).orders(), 3), Order(respawn=True)]:
            sim.play(order)
            ask_everything(sim)

    fuzz(write, "r.toml", sample, use, tries=tries // 2)


def test_obj_files(write, tries):
    fuzz(write, "l.obj", OBJ, use_level, tries=tries // 2)


def test_material_files_and_their_images(write, tries, capfd):
    write("l.obj", OBJ)
    model, image = write("l.toml", SPAWN + solid("mesh", file="l.obj")), image_bytes(np.full((4, 4, 4), 99))
    write("i.png", image)
    fuzz(write, "m.mtl", MTL, lambda _: use_level(model), refuses=False, tries=tries // 4)
    assert all("m.mtl: it is not UTF-8" in line for line in capfd.readouterr().err.splitlines())
    write("m.mtl", MTL)
    for sample in (image, *(image_bytes(np.full((4, 4, 3), 99), kind) for kind in ("JPEG", "WEBP"))):
        fuzz(write, "i.png", sample, lambda _: use_level(model), refuses=False, tries=tries // 8)
    assert capfd.readouterr().err == ""


def test_height_images(write, tries, capfd):
    image, level = BytesIO(), write("l.toml", SPAWN + solid("terrain", size=[8, 8, 1], image="h.png"))
    Image.frombytes("L", (9, 9), Random(0).randbytes(81)).save(image, "PNG")
    fuzz(write, "h.png", image.getvalue(), lambda _: use_level(level), tries=tries)
    assert capfd.readouterr().err == ""


def every_feature():
    file = Gltf()
    texture = file.texture(image_bytes([[(9, 9, 9)]]), sampler=file.add("samplers", wrapS=33071))
    use = {"index": texture, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1}}}
    material = file.material(
        {"alphaMode": "MASK", "alphaCutoff": 0.5}, baseColorTexture=use, baseColorFactor=[1, 1, 1, 1]
    )
    flat, four = file.accessor(GROUND), file.accessor(np.ones((len(GROUND), 4)) / 4)
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\1"), "componentType": 5121},
        "values": {"bufferView": 1},
    }
    attributes = {"TEXCOORD_0": file.accessor(GROUND[:, :2]), "NORMAL": flat, "COLOR_0": four, "WEIGHTS_0": four}
    attributes["JOINTS_0"] = file.accessor(np.zeros((len(GROUND), 4)), "u1")
    targets = [{"POSITION": file.accessor(GROUND / 9, sparse=sparse)}]
    mesh = file.mesh(
        GROUND, attributes, material=material, targets=targets, mode=5, indices=file.accessor(range(9), "u2")
    )
    extras = {"belt": [1, 0, 0], "crumble": {"after": 1}, "switch": "a", "color": [1, 0, 0], "goal": 1, "radius": 2}
    file.node("Floor", mesh=mesh, weights=[0.5], skin=file.add("skins", joints=[0]), extras=extras)
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.accessor([(0, 0, 0), (1, 1, 1)])}}}
    wall = file.thing("UCX_Floor", WALL, extensions=copies, extras={"motion.path": [0, 0, 1], "motion.switch": "a"})
    lift = file.node("Lift", children=[wall], scale=[1, 2, 1], rotation=turn(9), translation=[0, 0, 1])
    file.animate(lift, "rotation", [0, 1], [turn(0), turn(90)])
    file.animate(lift, "translation", [0, 1], np.eye(6, 3), "CUBICSPLINE")
    return file


@pytest.mark.parametrize("make", [every_feature, draco_model])
def test_gltf_files(write, tries, make):
    file = make()

    def with_data(data):
        file.data = data
        return file.packed(header)

    header, data = file.header(), file.data
    fuzz(write, "l.glb", header, use_level, file.packed, tries=tries)
    fuzz(write, "l.glb", data, use_level, with_data, tries=tries // 2)


@pytest.mark.parametrize("start", [(0, 0, 0.06), (0, 5.4, 2)])
def test_recordings(write, tries, start):
    level = read_level(find_level("climbing") if start[1] else write("l.toml", LEVEL))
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

    fuzz(write, "r.toml", sample, use, tries=tries)


def test_records(write, tries, home):
    records, sim = Records(home), Simulation(shipped("ramps"), Feel())
    records.submit("ramps", Feel(), RUN)
    (path,) = (home / "records").iterdir()
    sample, ghosts = json.dumps(json.loads(path.read_text()), indent=0).encode(), 0
    for seed in range(tries):
        path.write_bytes(mangle(sample, Random(seed)))
        ghosts += bool(Race(sim, records).ghost(0.02))
        with suppress(FileNotFoundError):
            path.with_suffix(".damaged-1").unlink()
    assert 0 < ghosts < tries
