"""Drawing the simulation: the level, the character, the cameras and the effects. It only reads."""
