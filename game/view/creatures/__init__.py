"""The animals that live in a level and notice the player. They are only drawn, and never change the play."""
