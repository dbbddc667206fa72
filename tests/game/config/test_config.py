import codecs

import pytest

from controller import Flight
from game.config.reader import read_config, read_presets
from game.config.schema import ENTRIES, Config
from game.config.writer import comment_for, default_text, save_changes
from game.errors import BadInput
from tests.kit import ROOT, tuned

CLEAN = "# 45° is steep\n[move]\nspeed = 7.5 # quick\n\n[jump]\nheight = 2\n"


def test_the_shipped_config_is_valid_and_explains_every_setting():
    read_config(ROOT / "config.toml")
    text = (ROOT / "config.toml").read_text("utf-8")
    assert [key for key, entry in ENTRIES.items() if comment_for(entry) not in text] == []


def test_the_commented_defaults_read_back_as_the_defaults(write):
    assert read_config(write("c.toml", default_text())) == Config()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        b"move.speed = 7.5\njump.height = 2.0",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(write, saved):
    assert read_config(write("déjà vu/my config.toml", saved)) == tuned(move__speed=7.5, jump__height=2.0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[move]\nsped = 3", ["move.sped", '"move.speed"']),
        ("[mvoe]\nspeed = 3", ["mvoe", '"move"']),
        ("[move]\ncoyote_time = 1", ['"jump.coyote_time"']),
        ("tick_rate = 60", ['"simulation.tick_rate"']),
        ("move.speed = 'fast'", ["move.speed", "a number from 0.1 to 100"]),
        ("move.speed = true", ["move.speed", "a number"]),
        ("move.speed = nan", ["move.speed", "nan"]),
        ("move.speed = inf", ["move.speed", "inf"]),
        ("simulation.tick_rate = 10", ["simulation.tick_rate", "30 to 240"]),
        ("move = 3", ["move", "table"]),
        ("slope.stick = 1", ["slope.stick", "true or false"]),
        ("body.radius = 1\nbody.height = 1.5", ["body.height", "twice the radius"]),
        ("jump.duration = 1\njump.distance = 4", ["jump.duration", "jump.distance"]),
        ("jump.gravity = 9\njump.distance = 4", ["jump.gravity", "jump.distance"]),
        ("graphics.quality = 'hihg'", ["graphics.quality", '"high"']),
        ("keys.jump = ['spcae']", ["keys.jump", '"space"']),
        ("format = 2\nnovelty = 1", ["format", "newer"]),
        ("\nmove.speed = 6,5", ["line 2", "decimal comma"]),
        ("camera.view = “first”", ["line 1", "curly quotes"]),
        ("slope.stick = True", ["line 1", "small letters"]),
        ("move.speed = 6 m/s", ["line 1", "unit"]),
        ("move.speed = 1\nMove.speed = 2", ["twice"]),
        ("a = " + "[" * 5000, ["nested"]),
        ("a" + ".a" * 5000 + " = 1", ["nested"]),
        ("#" * 1_100_000, ["too large", "1 MB"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_what_would_be_right(write, text, said):
    with pytest.raises(BadInput) as error:
        read_config(write("bad.toml", text))
    assert [word for word in ["bad.toml", *said] if word not in str(error.value)] == []


def test_the_presets_really_differ():
    by_name = read_presets()
    assert len(set(by_name.values())) == len(by_name)
    # The others follow well-known games, and tests/game/app/test_presets.py holds them to those.
    presets = [by_name[name] for name in ("Arena shooter", "Heavy and realistic", "Moon", "Tight platformer")]
    for values in ([p.move.speed for p in presets], [Flight.of(p).rise_gravity for p in presets]):
        ordered = sorted(values)
        assert all(high > 1.15 * low for low, high in zip(ordered, ordered[1:], strict=False))  # noqa: RUF007


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_saving_changes_only_the_value(write, encoding, newline):
    path = write("c.toml", CLEAN.replace("\n", newline).encode(encoding))
    save_changes(path, read_config(path), {"move.speed": 9.0})
    assert path.read_bytes() == CLEAN.replace("7.5", "9.0").replace("\n", newline).encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "",
        CLEAN,
        "jump.duration = 1\nmove.speed = 3\njump.height = 1\n",
        "[JUMP]\nDuration = 1\n",
        "jump = {duration = 1}\n",
    ],
)
def test_saving_adds_missing_keys_and_swaps_duration_for_distance(write, text):
    path = write("c.toml", text)
    save_changes(path, read_config(path), {"jump.distance": 5.0, "climb.speed": 4.0, "jump.height": 3.0})
    config = read_config(path)
    assert (config.jump.distance, config.climb.speed, config.jump.height) == (5, 4, 3)
