"""Each optional move can be seen, heard and found on the keyboard."""

import pytest

from controller import Intent
from game.app.coach import _lessons
from game.audio.sounds import Sounds
from game.config.schema import Feel
from game.sim.simulation import Simulation
from game.view.goat.animator import FLOURISHES, Animator
from game.view.viewpoint import Viewpoint
from tests.kit import FLOOR, FORWARD, level_of, run, slab, tuned

ALL_ON = tuned(
    dash__distance=4.0, jump__wall_kick=6.0, jump__air_jumps=1, skid__deceleration=15.0, crouch_slide__start_speed=4.0
).feel
JUMP, BACK = FORWARD._replace(jump=True), Intent((0.0, -1.0))
PLAYS = {
    "dash": [FORWARD._replace(dash=True)] * 6,
    "skid": [FORWARD] * 20 + [BACK] * 10,
    "crouch_slide": [FORWARD] * 20 + [FORWARD._replace(crouch=True)] * 10,
    "air_jump": [JUMP] * 15 + [FORWARD] + [JUMP] * 6,
    "wall_kick": [FORWARD] * 60 + [JUMP] * 15 + [FORWARD] + [JUMP] * 6,
}


@pytest.mark.parametrize("move", PLAYS)
def test_a_move_has_its_own_pose_and_sound(write, monkeypatch, move):
    sim = Simulation(level_of(write, FLOOR, slab((-5, 5), (5, 6), 9, 9)), ALL_ON)
    viewpoint, animator, sounds, heard = Viewpoint(sim, first_person=False), Animator(), Sounds(None), []
    monkeypatch.setattr(sounds, "play", lambda name, *_: heard.append(name))
    for intent in [Intent()] * 5 + PLAYS[move]:
        sim.step(intent)
        sounds.react(sim)
        for event in set(FLOURISHES) & set(sim.events):
            animator.flourish(event)
        viewpoint.interpolator.note_tick()
        animator.update(viewpoint.interpolator.interpolated(1), sim.dt)
    assert (animator.stance, heard[-1], heard.count("jump") <= 1) == (move, move, True)


def test_the_prompts_name_only_the_moves_that_are_on():
    def taught(feel):
        return {what for lesson in _lessons(feel) for what in lesson.values()}

    assert taught(ALL_ON) - taught(Feel()) == {"Dash", "Jump again in the air", "Kick off a wall", "Slide"}


def test_a_dash_throws_the_switch_that_it_crosses(write):
    sim = Simulation(level_of(write, FLOOR, slab((-1, 1), (1.5, 2.5), 0.05, 0.1, switch="door")), ALL_ON)
    run(sim, 0.1)
    assert run(sim, 0.2, Intent(dash=True)) == ["dash", "switch"]
