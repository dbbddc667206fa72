"""Finding where a player can go, from below: by real play from the spawn.

| Word | Meaning |
| --- | --- |
| Move | One walk, wait or leap, as plain data. The runner plays it |
| Node | A snapshot that moves have reached from the spawn |
| Region | Patches that are predicted to be walkable from one another |
| Visit | The nodes in one region that have the same facts, such as which switches are on |
| Crossing | A place where a leap may lead from one region to another |
| Attempt | The moves that take a node to a crossing and over it |
| Run | All the input from the spawn to a node |
"""
