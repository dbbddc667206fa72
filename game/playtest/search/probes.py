"""Probes: going off a rim at nothing in particular, to see where the fall or the slide ends."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from random import Random

import numpy as np

from controller.vec import Vec, Z, along, direction, scale, unit, vec

from ..bots.moves import Move
from ..bots.pilot import Place
from ..bots.techniques import RUN, SPRINT, Style
from ..survey.arrays import Array, folded, norms
from ..survey.atlas import SURROUNDED
from ..survey.frames import STATIC
from ..survey.patches import POINT, WALL
from .aiming import place_of
from .candidates import Candidates
from .tries import Try

_PROBE_RANGE = 14.0


class Probes:
    def __init__(self, candidates: Candidates, random: Random) -> None:
        self.candidates, self.random = candidates, random
        self.atlas, self.context = candidates.atlas, candidates.context
        self._probed: dict[int, int] = {}
        self.find_rims()

    def find_rims(self) -> None:
        """Work out the outward direction of each patch, which is away from the patches that it is linked to."""
        atlas = self.atlas
        a, b = atlas.links.T
        ways = folded(atlas.patches.centre[b] - atlas.patches.centre[a], self.context.level.wrap)
        self._outward = np.zeros((len(atlas.patches), 3))
        np.add.at(self._outward, a, -ways)
        np.add.at(self._outward, b, ways)

    def faces_open_air(self, site: int) -> bool:
        """Whether a site has a rim that can be gone off, and not only ones that end at a wall or a bank."""
        atlas, scenery = self.atlas, self.context.scenery()
        for patch in dict.fromkeys(atlas.sites.members[site].tolist()):
            if patch >= len(self._outward) or atlas.patches.frame[patch] != STATIC or atlas.patches.kind[patch] == WALL:
                return True
            way, knee = unit(vec(self._outward[patch])), along(vec(atlas.patches.position[patch]), Z, scenery.knee)
            at_rim = atlas.degree[patch] < SURROUNDED
            if at_rim and not scenery.blocked(knee, along(knee, way if any(way) else Z, 1.5)):
                return True
        return False

    def count(self, site: int) -> int:
        return self._probed.get(site, 0)

    def make(
        self, sites: Sequence[int], layers: dict[int, Array], *, jump: bool
    ) -> tuple[list[Try], list[int], list[int]]:
        """A try from each site, in another way each time, with its patch and the switches that it depends on."""
        atlas, patches, rng = self.atlas, self.atlas.patches, self.random
        tries, sources, switches = [], [], []
        for site in sites:
            count = self._probed[site] = self.count(site) + 1
            members = atlas.sites.members[site]
            rims = members[atlas.degree[members] < SURROUNDED].tolist() or members.tolist()
            patch = rng.choice(rims)
            thrown = rng.choice([key for key, zones in layers.items() if zones[atlas.zone[patch]]] or [0])
            time = rng.random() * float(self.candidates.times[-1])
            pose = self.context.frames.pose(int(patches.frame[patch]), time, thrown)
            way = vec(self._outward[patch]) if patch < len(self._outward) else (0.0, 0.0, 0.0)
            way = pose.rotate(vec(patches.normal[patch]) if patches.kind[patch] == WALL else way)
            heading = np.degrees(np.arctan2(-way[0], way[1])) if hypot(*way[:2]) > 0.1 else rng.uniform(-180, 180)
            way = direction(float(heading) + rng.gauss(0, 15 * min(count, 6)))
            start = pose.apply(vec(patches.position[patch].tolist()))
            offset = self._toward_hazard(start) if count % 3 == 2 else None
            offset = offset or scale(way, _PROBE_RANGE * (1 if count % 4 else 0.15))
            jumps = (jump or count % 2 == 0) and self.context.feel.jump.height > 0
            style = Style("jump", SPRINT, rng.choice((0.0, 9.0)), late=True) if jumps else Style("walk", RUN)
            target = Place(vec(np.add(start, offset).tolist()), kind=POINT)
            move = Move(place_of(atlas, patch), target, style._replace(crouch=bool(patches.low[patch])), offset)
            tries.append(Try(move, int(patches.frame[patch]), bool(patches.low[patch]), time, thrown))
            sources.append(patch)
            switches.append(
                self.candidates.switches_near(start, _PROBE_RANGE) | self.context.frames.all[tries[-1].frame].switches
            )
        return tries, sources, switches

    def _toward_hazard(self, start: Vec) -> Vec | None:
        """The way to the nearest deadly surface, which may be the only way out of a pit."""
        scenery = self.context.scenery()
        if not scenery.has_hazards:
            return None
        ways = np.clip(start, scenery.lows[scenery.deadly], scenery.highs[scenery.deadly]) - start
        way = ways[norms(ways).argmin()]
        return vec((way * (1 + 0.5 / max(0.1, float(norms(way))))).tolist()) if norms(way) < _PROBE_RANGE else None
