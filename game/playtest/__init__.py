"""Bots that play levels with no window, and what they report.

A playtest goes through the sub-packages in this order, and `examine` runs it:

1. `survey` cuts the level into *patches*, where a body can stand or climb, and *links* those that it can walk between.
   The *atlas* groups the patches into sites, zones and islands.
2. `search` pairs sites into *candidates* by the flight's arithmetic, and has a bot play a *try* of the likeliest.
   Each try that works is an *edge* of a graph. A way through that graph is *proved* by playing it from the spawn.
3. `bots` does the playing. A *pilot* steers to one place, with a *technique*, such as a jump, in some *style*.
4. `report` saves what was found.
"""
