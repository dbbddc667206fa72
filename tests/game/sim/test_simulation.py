import pytest

from controller import Intent
from game.config.schema import Feel
from game.sim.reach import highest_ledge, jump_arc, longest_gap
from game.sim.simulation import Simulation
from tests.kit import FLOOR, FORWARD, block, level_of, run, slab, solid, start, tuned


def test_a_fall_of_100_m_below_the_lowest_solid_respawns_at_the_last_checkpoint(write):
    sim = Simulation(
        level_of(write, slab((-2, 2), (-2, 8)), block("[[checkpoint]]", position=[0, 5, 0], heading=90)), Feel()
    )
    events, lowest = [], 0
    while "respawn" not in events:
        lowest = sim.hero.position[2]
        events += run(sim, sim.dt, FORWARD if sim.world.time < 2 else Intent())
    assert -103 < lowest < -101
    assert events.count("checkpoint") == 1
    assert (*sim.hero.position, sim.hero.facing) == pytest.approx((0, 5, 0, 90), abs=0.02)


def test_a_level_that_wraps_vertically_never_respawns_a_fall(write):
    events = run(Simulation(level_of(write, block("[wrap]", size=[0, 0, 40])), Feel()), 8)
    assert set(events) == {"wrap"}


@pytest.mark.parametrize(
    ("hazard", "event"),
    [
        (solid(size=[4, 4, 1], position=[0, 0, 3], motion={"path": [[0, 0, -2.4]], "speed": 3}), "crush"),
        (solid(size=[1, 4, 1], position=[2, 0, 1], deadly=True, motion={"path": [[-1.3, 0, 0]]}), "burn"),
    ],
)
def test_a_respawn_follows_harm_within_a_second(write, hazard, event):
    sim, times = Simulation(level_of(write, FLOOR, hazard), Feel()), {}
    for _ in range(120):
        times = dict.fromkeys(run(sim, sim.dt), sim.world.time) | times
    assert 0.1 < times["respawn"] - times[event] < 1


@pytest.mark.parametrize("wrap", [0, 60])
@pytest.mark.parametrize("speed", [70, 1000])
def test_no_trigger_is_skipped_at_any_speed_or_across_the_seam(write, speed, wrap):
    gems = [block("[[collectible]]", position=[0.9, 0, -z]) for z in (5.3, 29.9, 30.2, 47)]
    beside = block("[[collectible]]", position=[1, 0, -20])
    level = level_of(write, block("[wrap]", size=[0, 0, wrap]), *gems, beside, block("[goal]", position=[0, 0, -55]))
    sim = Simulation(level, tuned(fall__terminal_speed=speed, simulation__tick_rate=30).feel)
    sim.hero.push((0, 0, -speed))
    assert run(sim, 90 / speed).count("goal") == 1
    assert sorted(sim.progress.collected) == [0, 1, 2, 3]


@pytest.mark.parametrize("feel", [Feel(), tuned(jump__duration=2, simulation__tick_rate=30).feel])
def test_a_pad_lands_on_its_target_under_any_gravity(write, feel):
    pad = block("[[pad]]", position=[0, 0, 0], target=[10, 5, 4], height=2)
    sim = Simulation(level_of(write, FLOOR, slab((9, 11), (4, 6), 4), pad), feel)
    assert run(sim, 0.2).count("pad") == 1
    while "land" not in sim.events:
        sim.step(Intent())
    assert sim.hero.position == pytest.approx((10, 5, 4), abs=0.2)


def test_a_pads_velocity_goes_past_the_top_speed_and_is_kept(write):
    sim = Simulation(level_of(write, FLOOR, block("[[pad]]", position=[0, 2, 0], velocity=[0, 20, 12])), Feel())
    run(sim, 0.8, FORWARD)
    assert sim.hero.velocity[1] == pytest.approx(20)


def test_the_clock_runs_from_the_first_move_to_the_goal(write):
    sim = Simulation(level_of(write, FLOOR, block("[goal]", position=[0, 8, 0])), Feel())
    run(sim, 1)
    assert run(sim, 3, FORWARD).count("goal") == 1
    assert sim.progress.clock == pytest.approx(1, abs=0.05)


def test_a_locked_goal_needs_every_checkpoint(write):
    goal, flag = block("[goal]", position=[0, 4, 0], locked=True), block("[[checkpoint]]", position=[0, 10, 0])
    sim = Simulation(level_of(write, FLOOR, goal, flag), Feel())
    assert "goal" not in run(sim, 2, FORWARD)
    assert "goal" in run(sim, 2, Intent((0, -1)))


def jumps_across(write, feel, gap, rise):
    """Whether any timing of a running jump gets there."""
    sim = Simulation(level_of(write, slab((-2, 2), (-2, 8)), slab((-2, 2), (8 + gap, 60), rise, 9)), feel)
    while sim.hero.position[1] < (7 if gap else 2):
        sim.step(FORWARD)
    for _ in range(0, 60 if gap else 240, 1 if gap else 6):
        before, place = sim.save(), sim.hero.position
        run(sim, 1.2, FORWARD._replace(jump=True))
        if sim.hero.mode == "ground" and sim.hero.position[1] > 8 + gap:
            return True
        sim.restore(before)
        run(sim, sim.dt * (1 if gap else 6), FORWARD)  # A ledge needs no exact timing.
        if sim.hero.position == place:  # It stands against the wall, so every later try would be the same.
            break
    return False


@pytest.mark.parametrize(
    "feel",
    [
        tuned(simulation__tick_rate=120).feel,
        pytest.param(
            tuned(simulation__tick_rate=120, jump__height=1, jump__coyote_time=0, move__speed=9).feel,
            marks=pytest.mark.long,
        ),
    ],
)
def test_the_longest_gap_and_the_highest_ledge_are_what_the_body_can_do(write, feel):
    gap, ledge = longest_gap(feel, sprint=False), highest_ledge(feel)
    assert [jumps_across(write, feel, gap + more, 0) for more in (-0.2, 0.2)] == [True, False]
    assert [jumps_across(write, feel, 0, ledge + more) for more in (-0.04, 0.04)] == [True, False]


def test_the_drawn_arc_is_the_jump_that_was_set():
    arc, tap = jump_arc(Feel(), tap=False, points=200), jump_arc(Feel(), tap=True, points=200)
    assert (*arc[-1], max(height for _, height in arc)) == pytest.approx((0.68, 0, 1.5), abs=1e-3)
    assert max(height for _, height in tap) == pytest.approx(0.75, abs=0.15)


def test_a_dash_starts_the_clock(write):
    sim = start(write, FLOOR, feel=tuned(dash__distance=5).feel)
    run(sim, 0.1, Intent(dash=True))
    assert sim.progress.clock == pytest.approx(0.1)
