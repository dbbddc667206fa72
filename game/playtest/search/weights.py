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
    wait: float = 2.0
    """Of waiting for something to run out."""

    # What failures add, each time that their number doubles.
    failure: float = 1.1
    """At this crossing. Too low, the search is stuck on the impossible; too high, it gives up on hard jumps."""
    neighbour_failure: float = 0.5
    """At any crossing into the same region. It keeps a roof with many neighbours from taking the whole budget."""

    # Which way to go.
    regret: float = 0.5
    """For each unit by which a crossing leads less directly to what is wanted than the best one, up to the next."""
    most_regret: float = 3.0
    hope: float = 3.0
    """An untried crossing further on counts as no harder than this, so that the search goes up to it and sees."""
    detour: float = 2.0
    """For working a switch or a pad that may or may not help."""
    sightseeing: float = 1.5
    """On top of that, for merely seeing a new region."""
    wandering: float = 6.0
    """For a crossing that leads to nothing that is known to be wanted."""
    stale_state: float = 0.4
    """For each fact that a state has fewer than the richest. At 0, every combination of switches gets its turn."""

    # Patience: a stage ends when all that is left to try costs more than this.
    quick: float = 6.5
    """Before the bound is asked whether there is any point in going on."""
    mapping: float = 7.0
    """For floor that nothing depends on."""
    stubborn: float = 18.0
    """For what the bound can't rule out. Each doubling of the effort adds `failure` to this and to `mapping`."""

    # The budget, in ticks at 60 a second, and the share of what is left that each stage may use.
    ticks: int = 900_000
    ticks_for_a_patch: int = 20
    goal_share: float = 0.7
    map_share: float = 0.5
    marker_share: float = 0.4
    ways_share: float = 0.3

    batch: int = 16
    """The most attempts that are played side by side. It doesn't depend on the cores, so the report doesn't."""
    window: float = 0.8
    """An attempt joins a batch only if it costs no more than this over the cheapest."""


WEIGHTS = Weights()
