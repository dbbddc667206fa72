"""Reading 3D models. A reader for each format gives a `Scene`, and `assemble` makes a level's parts of that."""
