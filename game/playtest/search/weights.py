"""The numbers that decide what the search tries next, and for how long. None of them can make a claim false."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Costs are in units of one easy crossing. The search always tries what costs least."""

    # What a crossing costs before it has been tried.
    stretch: float = 1.5
    """For a plain jump at its limit. At 0, a long jump is tried as soon as a short one."""
    acrobatics: float = 1.5
    """For needing more than a plain jump."""
    too_far: float = 4.0
    """For each whole jump's length that is missing. Too high, jumps that need carried speed are never tried."""
    too_high: float = 2.0
    """For each metre of height that is missing."""
    most_kicked: float = 2.0
    """The most that height costs where walls can be kicked."""
    obstructed: float = 3.5
    """For a wall across every line that was looked along. Too low, ticks are wasted on running into walls."""
    moving: float = 0.5
    """For an end that moves, since that means a wait."""
    length: float = 0.02
    """For each metre, so that of two easy leaps the shorter comes first."""
    probe: float = 2.5
    """Of stepping off an edge with nothing to aim at."""
    wait: float = 1.0
    """Of waiting for something to run out."""

    # What failures add, each time that their number doubles.
    failure: float = 1.1
    """At this crossing. Too low, the search is stuck on the impossible; too high, it gives up on hard jumps."""
    neighbour_failure: float = 0.5
    """At any crossing into the same region. It keeps a roof with many neighbours from taking the whole budget."""
    miss: float = 2.5
    """A failure counts as one more for each time this many metres that the best try has missed by."""
    shut_door: float = 4.0
    """How many failures one counts as, if a switched solid was in the way, or a moving floor was buried."""
    still_shut: float = 3.0
    """If that is at rest, the region's failures so far are multiplied by this. Too high, a low door stops the bots."""

    # Which way to go.
    regret: float = 0.5
    """For each unit by which a crossing leads less directly to what is wanted than the best one."""
    hope: float = 3.0
    """An untried crossing further on counts as no harder than this, so that the search goes up to it and sees."""
    detour: float = 0.8
    """For working a switch or a pad that may or may not help."""
    sightseeing: float = 1.5
    """On top of that, for merely seeing a small new region. A large one costs less."""
    insistence: float = 0.4
    """What those surcharges grow by, for each unit of a crossing's cost. At 0, every roof gets the goal's effort."""
    travel: float = 0.006
    """For each metre on the way to it. Too high, a key is never carried to a far door."""
    timer: float = 0.3
    """For a crossing that a timed switch must open first."""
    wandering: float = 9.0
    """For a crossing that leads to nothing that is known to be wanted."""
    poorer: float = 0.3
    """For each doubling of the facts that a state has fewer than the richest."""
    outdone: float = 2.0
    """For a state whose facts another has too. At 0, every combination of switches gets its turn."""

    # Patience: a stage ends when all that is left to try costs more than this.
    glance: float = 3.5
    """For the map, before the bound has said what is worth more."""
    mapping: float = 6.0
    """For floor that nothing depends on, and for a way out of a possible trap before the bound is asked."""
    second_look: float = 10.0
    second_look_ticks: int = 8_000
    """For the floor that is then left, for that many ticks. Too low, a trap beyond a hard jump is never seen."""
    stubborn: float = 24.0
    """For what the bound can't rule out. Each doubling of the effort adds `failure` to this and to `mapping`."""

    # The budget, in ticks at 60 a second, and the share of what is left that each stage may use.
    ticks: int = 900_000
    ticks_for_a_patch: int = 20
    stall: int = 60_000
    stall_for_a_patch: int = 30
    """A stage also ends when this many ticks have shown no new region. Too low, a hard jump is never found."""
    goal_stalls: float = 3.0
    """The search for the goal goes on for this many times as long. At 1, about 3% of hard courses are undecided."""
    doubt: float = 4.0
    doubt_patches: int = 200
    """The bound is asked about the goal after that many ticks without news for each patch, and for so many more."""
    goal_share: float = 0.7
    map_share: float = 0.5
    marker_share: float = 0.4
    combination_ticks: int = 150_000
    """For visiting each place with each combination of facts that matters. Too low, a report is left incomplete."""
    once_trapped: float = 0.2
    """The share of those that is spent once a trap has been found, since the level has to be mended anyway."""
    ways_share: float = 0.3
    ways_ticks: int = 4000
    ways_runs: float = 3.0
    """The quickest way gets that many ticks, and this many times those of the first finish. So does the easiest."""

    proof: float = 10e6
    hint: float = 1.5e6
    """The work that the bound may take: to decide a claim, and merely to say which floor isn't worth trying for."""

    batch: int = 16
    """The most attempts that are played side by side. It doesn't depend on the cores, so the report doesn't."""
    window: float = 0.8
    """An attempt joins a batch only if it costs no more than this over the cheapest."""


WEIGHTS = Weights()
