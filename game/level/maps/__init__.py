"""Reading .map files, as TrenchBroom and the other editors of Quake's family save them.

`reader.read_map` runs the stages in order. Lengths stay in the map's own units until the level's parts are made.
"""
