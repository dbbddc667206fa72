"""The file, feel A and feel B never disagree about who owns a value."""

import os
from random import Random

import pytest
import tomlkit

from game.app.panel_dialogs import PanelDialogs
from game.app.presets import Presets
from game.app.tuner import Tuner
from game.config.reader import read_config
from game.config.schema import RIVALS, values_of
from game.errors import BadInput
from tests.kit import sampled, tuned


class Desk:
    """A tuner and the panel's dialogs, with a person to answer them and a text editor. It needs no window."""

    def __init__(self, path):
        self.path, self.pages, self.told, self.left = path, [], [], False
        self.tuner = Tuner(path, read_config(path))
        self.dialogs = PanelDialogs(self.tuner, self.pages.append, self.pages.pop, self.told.append)

    @property
    def stored(self):
        return values_of(read_config(self.path))

    def set(self, key, value):
        self.tuner.end_drag()
        self.tuner.change(key, value)

    def edit(self, key, value, *, noticed=True):
        document, (group, name) = tomlkit.parse(self.path.read_text()), key.split(".")
        table = document.setdefault(group, {})
        for rival in RIVALS if key in RIVALS else ():
            table.pop(rival.split(".")[1], None)
        table[name] = value
        self.path.write_text(tomlkit.dumps(document))
        return self.tuner.reload() if noticed else ""

    @property
    def answers(self):
        return [item.label for item in self.pages[-1].menu.make_items()]

    def answer(self, *labels):
        for label in labels:
            next(item for item in self.pages[-1].menu.make_items() if item.label.startswith(label)).act()

    def type(self, text):
        for character in text:
            self.pages[-1].on_type(character)
        self.answer("OK")

    def quit(self):
        self.dialogs.quit(lambda: setattr(self, "left", True))


@pytest.fixture
def desk(write):
    return Desk(write("config.toml", "[move]\nspeed = 6.5 # mine\n"))


@pytest.mark.parametrize("between", ["undo", "flip"])
def test_an_edit_of_the_file_outlives_an_undo_or_a_flip_and_a_save(desk, between):
    desk.set("jump.height", 1.6)
    if between == "flip":
        desk.tuner.flip()
    desk.edit("move.speed", 9.0)
    getattr(desk.tuner, between)()
    desk.dialogs.save_config()
    assert (desk.stored["move.speed"], desk.tuner.config.move.speed, desk.pages) == (9, 9, [])
    assert "# mine" in desk.path.read_text()


def test_each_feel_has_its_own_history_and_undo_says_what_it_undid(desk):
    tuner = desk.tuner
    for speed in (7.0, 8.0, 9.0):  # one drag
        tuner.change("move.speed", speed)
    tuner.flip()
    assert tuner.undo() == "There is nothing to undo in feel B."
    tuner.use_preset(tuner.presets.named("moon"))
    assert tuner.undo().startswith("Undid the choice of Moon. Feel B now has move speed 6.5 m/s")
    assert tuner.flip() == "Feel A: move speed 9 m/s."
    assert tuner.save() == "Saved 1 change to config.toml."
    assert tuner.undo() == "Undid the change to move speed. Feel A now has move speed 6.5 m/s."
    assert (tuner.unsaved(tuner.active), desk.stored["move.speed"]) == ({"move.speed": 6.5}, 9)


def test_an_edit_of_the_file_is_felt_at_once_and_can_be_undone(desk):
    desk.set("move.speed", 8.0)
    assert desk.edit("move.speed", 9.0) == "config.toml applied. Undo brings back your move speed 8 m/s."
    assert [desk.tuner.config.move.speed, desk.tuner.undo() and desk.tuner.config.move.speed] == [9, 8]


def test_quitting_asks_once_about_each_feel_and_keeps_both(desk, home):
    desk.set("move.speed", 8.0)
    desk.tuner.flip()
    desk.set("move.speed", 9.0)
    desk.set("camera.distance", 3.0)
    desk.quit()
    desk.answer("Save to config", "Save to config")
    assert desk.pages[-1].title == "config.toml has newer values"
    desk.answer("Go back")
    desk.quit()
    assert desk.pages[-1].title == "Feel B isn't saved"
    desk.answer("Save as a preset")
    desk.type("McFly's 2nd/Best")
    kept = Presets(home / "presets").all[-1]
    assert (desk.left, desk.stored["move.speed"], kept.name) == (True, 8, "McFly's 2nd/Best")
    assert (kept.values["move.speed"], read_config(kept.path).camera.distance) == (9, 3)


def test_ones_own_preset_is_replaced_renamed_and_deleted(desk, home, write):
    write("home/presets/as_released.toml", "# my note\nformat = 1\nmove.speed = 3\n")
    write("home/presets/broken.toml", "move.speed = 'x'")

    def stored():
        return [(preset.name, preset.values["move.speed"]) for preset in Presets(home / "presets").all if preset.path]

    desk.dialogs.choose_preset()
    assert "broken.toml" in desk.told[-1]
    desk.answer("As released", "Rename it")
    desk.type("moon")
    desk.type("\b\b\b\bLow G")
    assert (stored(), "# my note" in (home / "presets/low_g.toml").read_text()) == ([("Low G", 3)], True)
    desk.answer("Low G", "Replace it with", "Replace it")
    assert stored() == [("Low G", 6.5)]
    desk.answer("Low G", "Delete it", "Go back")
    assert stored()
    desk.answer("Low G", "Delete it", "Delete it")
    assert (stored(), "Low G" in desk.answers) == ([], False)


def test_a_stop_that_cannot_ask_keeps_each_feel_as_a_preset(desk):
    assert desk.tuner.rescue() == []
    desk.set("move.speed", 9.0)
    desk.tuner.flip()
    desk.set("camera.distance", 3.0)
    assert list(map(read_config, desk.tuner.rescue())) == [tuned(move__speed=9), tuned(camera__distance=3)]


def test_a_recordings_settings_are_not_the_users_work_and_replace_none_of_it(desk):
    desk.tuner.use_feel(tuned(move__speed=3).feel)
    assert (desk.tuner.config.move.speed, desk.tuner.rescue()) == (3, [])
    desk.set("jump.height", 2.0)
    desk.tuner.use_feel(tuned(move__speed=4).feel)
    assert desk.tuner.config == tuned(move__speed=4, jump__height=2)


def test_a_broken_file_keeps_the_last_good_settings_and_is_never_saved_over(desk, write):
    tuner = desk.tuner
    desk.set("climb.speed", 5.0)
    desk.path.write_text("move.speed = -1")
    assert tuner.save().startswith("Not saved")
    assert ("move.speed" in tuner.error, desk.path.read_text()) == (True, "move.speed = -1")
    os.replace(write("config.toml~", "move.speed = 2.25"), desk.path)  # as many editors save
    assert tuner.reload_if_saved() + tuner.reload_if_saved() == "config.toml applied."
    assert (tuner.error, tuner.config) == ("", tuned(move__speed=2.25, climb__speed=5))


def test_the_body_stays_a_capsule_whichever_size_is_changed(desk):
    desk.set("body.radius", 1.5)
    assert desk.tuner.config.body.height == 3
    desk.set("body.height", 1.0)
    assert desk.tuner.config.body.radius == 0.5


SETTINGS = {
    "move.speed": (3, 12),
    "jump.height": (0.5, 3),
    "jump.duration": (0.4, 1.2),
    "jump.distance": (2, 8),
    "jump.gravity": (10, 40),
    "camera.distance": (2, 9),
    "body.radius": (0.2, 0.9),
    "body.height": (0.8, 2.2),
}


def subject_of(key):
    """Setting one key may rightly replace another of the same subject."""
    return "timing" if key in RIVALS else "size" if key.startswith("body.") else key


class Ledger:
    """What the user has set and not taken back, and where it must be. It knows nothing of how the tuner works."""

    def __init__(self, desk, folder, rng):
        self.desk, self.folder, self.rng, self.now = desk, folder, rng, 0
        self.claims = {}  # (key, value), by its place and subject. A place is A, B, the file or a preset's name.
        self.file_set = {}  # when each subject's value in the file was set, and by whom
        self.touched = {}  # when each subject was last set in each feel

    def feel(self, name):
        return next(feel for feel in self.desk.tuner.feels if feel.name == name)

    def values_in(self, place):
        if place in ("A", "B"):
            return values_of(self.desk.tuner.config_of(self.feel(place)))
        return self.desk.stored if place == "file" else Presets(self.folder).named(place).values

    def lost(self, place):
        mine = {at: claim for at, claim in self.claims.items() if at[0] == place}
        values = self.values_in(place) if mine else {}
        return [at for at, (key, value) in mine.items() if values.get(key) != value]

    def waive(self, *places):
        for at in [at for place in places for at in self.lost(place)]:
            del self.claims[at]

    def check(self):
        for place in {place for place, _ in self.claims}:
            assert [self.claims[at] for at in self.lost(place)] == [], place

    def must_be_stored(self, ats):
        """The feel lets go of these values, so the file or a preset must have them."""
        stores = [self.desk.stored, *(preset.values for preset in Presets(self.folder).all)] if ats else []
        for key, value in map(self.claims.pop, ats):
            assert any(store.get(key) == value for store in stores), key

    def pick(self):
        key = self.rng.choice(list(SETTINGS))
        return key, round(self.rng.uniform(*SETTINGS[key]), 3)

    def change(self):
        (key, value), name = self.pick(), self.desk.tuner.active.name
        self.desk.set(key, value)
        self.claims[name, subject_of(key)], self.touched[name, subject_of(key)] = (key, value), self.now

    def edit(self):
        (key, value), desk, noticed = self.pick(), self.desk, self.rng.random() < 0.7
        text, name, subject = desk.path.read_text(), desk.tuner.active.name, subject_of(key)
        desk.edit(key, value, noticed=False)
        try:
            read_config(desk.path)
        except BadInput:  # a body that is wider than it is tall
            desk.path.write_text(text)
            return
        self.claims["file", subject], self.file_set[subject] = (key, value), (self.now, "editor")
        replaced = self.claims.pop((name, subject), None)
        if not noticed:
            self.rng.choice([self.save, self.quit])()
            return
        desk.tuner.reload()
        assert self.values_in(name)[key] == value
        if replaced and self.values_in(name).get(replaced[0]) != replaced[1]:
            desk.tuner.undo()
            assert self.values_in(name)[replaced[0]] == replaced[1]
            desk.tuner.redo()

    def flip(self):
        self.desk.tuner.flip()

    def travel(self):
        tuner, name = self.desk.tuner, self.desk.tuner.active.name
        there, back = self.rng.choice([(tuner.undo, tuner.redo)] * 2 + [(tuner.redo, tuner.undo)])
        before, other = self.values_in(name), tuner.config_of(tuner.other)
        if not there().startswith("There is nothing"):
            moved = {subject_of(key) for key, _ in self.values_in(name).items() ^ before.items() if key in SETTINGS}
            assert all((name, subject) in self.touched for subject in moved)
            back()
            assert self.values_in(name) == before
            there()
            self.waive(name)
            for subject in moved:
                self.claims.pop((name, subject), None)
        assert (tuner.active.name, tuner.config_of(tuner.other)) == (name, other)

    def save(self):
        self.follow(self.desk.dialogs.save_config, self.desk.tuner.active.name, saving=True)

    def save_preset(self):
        self.follow(self.desk.dialogs.save_preset, self.desk.tuner.active.name)

    def preset(self):
        desk, name = self.desk, self.desk.tuner.active.name
        steps, preset = len(desk.tuner.active.undos), self.rng.choice(desk.tuner.presets.all)
        desk.dialogs.choose_preset()
        desk.answer(*[preset.name] * (not preset.path) or ["Back"])
        self.follow(lambda: None, name, floor=1)
        if len(desk.tuner.active.undos) > steps and not desk.pages:
            self.must_be_stored(self.lost(name))
            self.touched |= {(name, subject_of(key)): self.now for key in SETTINGS if key in preset.values}
        desk.pages.clear()

    def quit(self):
        self.follow(self.desk.quit, "")
        if self.desk.left:
            self.must_be_stored([at for at in self.claims if at[0] in ("A", "B")])
            self.desk, self.touched = Desk(self.desk.path), {}

    def follow(self, begin, name, *, saving=False, floor=0):
        """Begin something, and answer its questions at random."""
        desk = self.desk
        begin()
        if saving and not desk.pages:
            self.note_save(name, asked=False)
        for _ in range(12):
            if len(desk.pages) <= floor:
                return
            title = desk.pages[-1].title
            name = title[5] if title.startswith("Feel ") else name
            if desk.pages[-1].on_type:
                self.name_preset(name)
                continue
            answer, mine = self.rng.choice(desk.answers[1:] * 3 + ["Go back"]), [a for a in self.claims if a[0] == name]
            if answer.startswith(("Discard", "Replace them")):
                for at in mine:
                    del self.claims[at]
            desk.answer(answer)
            if answer.startswith("Keep the file's"):
                self.waive(name)
            asks = desk.pages and desk.pages[-1].title.endswith("newer values")
            if "the file's" in answer or (answer == "Save to config" and not asks):
                self.note_save(name, asked=answer == "Replace the file's")
        raise AssertionError("the questions never end")

    def note_save(self, name, *, asked):
        for at in self.lost("file"):
            when, who = self.file_set[at[1]]
            assert asked or who == name or self.touched.get((name, at[1]), -1) > when, self.claims[at]
            del self.claims[at]
        for at in [at for at in self.claims if at[0] == name]:
            self.claims["file", at[1]], self.file_set[at[1]] = self.claims.pop(at), (self.now, name)

    def name_preset(self, name):
        preset = f"Mine {self.now} {len(self.desk.tuner.presets.all)}"
        self.claims |= {(preset, at[1]): claim for at, claim in self.claims.items() if at[0] == name}
        self.touched = {(name, subject_of(key)): -1 for key in SETTINGS} | self.touched  # All are now its own.
        self.desk.type(preset)


@pytest.mark.parametrize("seed", sampled(range(max(2, int(os.environ.get("SUREFOOT_TUNER_SEEDS", 8)))), [0]))
def test_no_order_of_work_loses_a_value_unasked(desk, home, seed):
    rng = Random(seed)
    ledger = Ledger(desk, home / "presets", rng)
    weights = {"change": 8, "edit": 4, "flip": 3, "travel": 4, "save": 2, "preset": 1, "save_preset": 0.4, "quit": 1}
    for ledger.now, step in enumerate(rng.choices(list(weights), list(weights.values()), k=50)):
        getattr(ledger, step)()
        ledger.check()
