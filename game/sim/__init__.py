"""The simulation and its records: it knows nothing of the screen."""
