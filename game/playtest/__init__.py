"""Bots that play levels with no window, and what they report. docs/playtest.md lists the words that are used here.

`examine` runs the stages in order:

1. `survey` cuts the level into patches, and groups those into regions.
2. `search` finds where a player can go, by real play from the spawn. `bots` does the playing.
3. `bound` finds where a player certainly can't go.
4. `report` saves what was found.
"""
