"""A game's own modes and actions, the motor that they use, and the layers that keep it so."""

import ast
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from pytest import approx

import controller
from controller import Action, Character, Collider, Event, Intent, Mode, MovementMode, State, World, vec

from .released_swimming import Swim, SwimSettings
from .rig import RADIUS, Rig, box, floor, ramp

ROOT = Path(__file__).parents[2]


@dataclass
class Fuel:
    left: float = 0.5
    lit_at: tuple = (0.0, 0.0, 0.0)


class Rocket(MovementMode):
    """Flies as a ball for as long as its fuel lasts."""

    name, faces_travel = "rocket", False

    def __init__(self):
        self.memory, self.hits = Fuel(), []

    def act(self, context):
        if context.pressed("boost"):
            context.change_mode("rocket")

    def enter(self, context):
        self.memory.lit_at = context.motor.position
        context.motor.velocity = (0.0, 8.0, 2.0)
        context.motor.collider = Collider(0.5, 0.5, 0.5)
        context.events.append("ignite")

    def step(self, context):
        self.hits += context.motor.move_and_slide(vec.scale(context.motor.velocity, context.dt))
        self.memory.left -= context.dt

    def next_mode(self, context):
        return Mode.AIR if self.memory.left <= 0 else None

    def exit(self, context):
        context.motor.take_off(context.motor.velocity)
        context.events.append("burn out")


def test_a_mode_has_its_own_button_events_and_collider():
    rig = Rig(floor(), box(y=(2, 3), z=(0, 9)))
    rig.hero.add(rocket := Rocket())
    run = rig.play(0.4, (1, 0), buttons=("boost",), watch=False)
    assert (run.events, set(run.modes), rig.hero.facing) == (["ignite"], {"rocket"}, 0)
    assert rig.y == approx(1.5, abs=0.001)
    assert rig.hero.velocity == approx((0, 0, 2))
    assert {hit.solid for hit in rocket.hits} == {rig.solids[1]}
    assert rig.play(1.5, buttons=("boost",), jump=True, climb=True).events == ["burn out", Event.LAND]
    assert rig.hero.motor.collider == rig.hero.motor.standing


def test_a_modes_memory_and_buttons_are_saved_and_survive_json():
    rig, twin = Rig(floor()), Rig(floor())
    rig.hero.add(Rocket())
    twin.hero.add(Rocket())
    rig.play(0.2, buttons=("boost",), watch=False)
    stored, time = json.dumps(rig.hero.save().to_data()), rig.world.time
    first = rig.play(1.5, buttons=("boost",), watch=False)
    for again in rig, twin:
        again.world.time = time
        again.hero.restore(State.from_data(json.loads(stored)))
        second = again.play(1.5, buttons=("boost",), watch=False)
        assert (second.path.tolist(), second.modes, second.events) == (first.path.tolist(), first.modes, first.events)


def test_a_teleport_leaves_the_mode_and_resets_its_memory():
    rig = Rig(floor())
    rig.hero.add(rocket := Rocket())
    rig.play(0.2, buttons=("boost",), watch=False)
    rig.hero.teleport((0, 0, 3))
    assert (rig.hero.mode, rocket.memory) == (Mode.AIR, Fuel())


def test_an_action_can_replace_a_built_in_one():
    class NeverCrouch(Action):
        name = "crouch"

    rig = Rig(floor())
    rig.hero.add(NeverCrouch())
    rig.play(0.1, crouch=True)
    assert not rig.hero.crouched


def test_the_mode_follows_an_action_that_takes_off_or_lands():
    class Spring(Action):
        name = "spring"

        def act(self, context):
            if context.pressed("spring"):
                context.motor.jump(10)

    rig = Rig(floor())
    rig.hero.add(Spring())
    run = rig.play(1.5, buttons=("spring",))
    assert (run.modes[0], run.modes[-1]) == (Mode.AIR, Mode.GROUND)
    assert run.rise == approx(10**2 / 2 / rig.hero.flight.rise_gravity, abs=0.01)


def test_the_velocity_can_be_set_on_the_ground_and_off_it():
    rig = Rig(ramp(20), at=(0, 8, 2.3), move__deceleration=0)
    along_the_slope = controller.Pose.at((0, 0, 0), (0, 20, 0)).rotate((1, 3, 0))
    rig.hero.motor.velocity = along_the_slope
    run = rig.play(0.2)
    assert run.grounded
    assert run.velocities[-1] == approx(along_the_slope)
    rig.hero.motor.velocity = (0, -2, 6)
    rig.play(1 / 60)
    assert (rig.hero.mode, rig.hero.velocity[:2]) == (Mode.AIR, (0, -2))


def test_mistakes_in_adding_a_mode_are_named():
    @dataclass
    class Hoard:
        things: list = field(default_factory=list)

    hero, taken, hoarder, nameless, impostor = Character(World()), Rocket(), Rocket(), Action(), Action()
    Character(World()).add(taken)
    hoarder.memory, impostor.name = Hoard(), "air"
    for action, words in [
        (Rocket, "not an instance"),
        (taken, "already belongs"),
        (hoarder, "memory.things"),
        (nameless, "needs a name"),
        (impostor, "only another mode"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            hero.add(action)
    with pytest.raises(ValueError, match="no mode named 'rocket'"):
        hero.restore(State.from_data(hero.save().to_data() | {"mode": "rocket"}))


def test_a_swimmer_floats_dives_and_jumps_out():
    rig = Rig(box(z=(-5, -4)), box(y=(2, 9), z=(-5, 0.2)), at=(0, 0, 1), settle=0)
    rig.hero.add(swim := Swim(0, SwimSettings()))
    assert rig.play(4).events == ["splash"]
    assert rig.z == approx(-1.2, abs=0.01)
    rig.play(2, buttons=("dive",))
    assert (rig.z, swim.memory.seconds_under) == (approx(-4, abs=0.002), approx(1.8, abs=0.1))
    assert rig.walk(4).y[-1] == approx(2 - RADIUS, abs=0.002)
    rig.walk(1, jump=True)
    assert (rig.hero.mode, rig.z) == (Mode.GROUND, approx(0.2, abs=0.002))


def run_example(path, folder):
    """Beside a lone copy of the controller."""
    shutil.copytree(ROOT / "controller", folder / "controller")
    shutil.copy(ROOT / path, folder / "example.py")
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run([sys.executable, "example.py"], cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_a_released_example_replaces_the_built_in_swimming_and_crosses_the_sea(tmp_path):
    lines = run_example("tests/controller/released_swimming.py", tmp_path)
    assert [line.split()[0] for line in lines if line.endswith("splash")] == ["swim"]
    assert any(line.startswith("swim   z = -3.8") for line in lines)
    assert lines[-1].startswith("ground")


def test_the_rope_example_swings_across(tmp_path):
    *_, tied, landed = (line.replace(",", "").split() for line in run_example("docs/examples/rope.py", tmp_path))
    assert (tied[0], tied[-1], landed[0], landed[-1]) == ("rope", "rope", "ground", "land")
    assert float(landed[3]) > 14


def imports_of(path):
    """Each as the parts of its module's full name, and the imported name."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = (*package[: len(package) + 1 - node.level if node.level else 0], *(node.module or "").split("."))
            yield from ((module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((tuple(alias.name.split(".")), "") for alias in node.names)


def test_each_layer_uses_only_those_before_it():
    allowed = {"vec", "settings"}
    for layer in ("geometry", "collision", "motor", "modes"):
        allowed.add(layer)
        paths = list((ROOT / "controller" / layer).rglob("*.py"))
        used = {module[1] for path in paths for module, _ in imports_of(path) if module[0] == "controller"}
        assert layer in used
        assert used <= allowed


@pytest.mark.parametrize("folder", ["controller/rig", "game", "docs"])
def test_only_the_exported_names_are_used(folder):
    own = tuple(folder.split("/"))
    used = {
        (module, name)
        for path in (ROOT / folder).rglob("*.py")
        for module, name in imports_of(path)
        if module[0] == "controller" and module[: len(own)] != own and module[1:] not in (("vec",), ("easing",))
    }
    assert {name for _, name in used} - set(controller.__all__) == set()
    assert used
    if not folder.startswith("controller"):
        assert {module for module, _ in used} == {("controller",)}


MACHINERY = ("__init__.py", "base.py", "built_in.py", "intent.py", "machine.py")
MOVES = [path for path in (ROOT / "controller" / "modes").rglob("*.py") if path.name not in MACHINERY]


@pytest.mark.parametrize("path", MOVES, ids=lambda path: path.stem)
def test_a_built_in_move_uses_only_what_a_games_own_could(path):
    """The modules of climbing are one move, and may import each other."""
    own = (("controller", "vec"), ("controller", "modes", "climbing") if path.parent.name == "climbing" else ())
    used = {name for module, name in imports_of(path) if module[0] == "controller" and module[:3] not in own}
    assert used and used <= set(controller.__all__)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Attribute) and (node.attr.startswith("_") or node.attr in ("piece", "memory")):
            assert ast.unparse(node.value) == "self" or node.attr == "_replace"


def test_an_intent_knows_its_own_and_the_built_in_buttons():
    intent = Intent(sprint=True, buttons=("dive",))
    assert [intent.holds(name) for name in ("sprint", "dive", "jump", "heading", "fire")] == [1, 1, 0, 0, 0]


def test_no_modules_import_each_other_in_a_circle():
    """Imports that are only for type checking count too."""
    paths = {path.relative_to(ROOT).with_suffix("").parts: path for path in (ROOT / "controller").rglob("*.py")}
    uses = {module: {used for used, _ in imports_of(path) if used in paths} for module, path in paths.items()}
    order = list(TopologicalSorter(uses).static_order())
    assert order.index(("controller", "vec")) < order.index(("controller", "character"))
