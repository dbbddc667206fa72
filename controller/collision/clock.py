"""A world's time, as the parts inside the world see it."""


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        """`World.time`, as a plain attribute that is quick to read. It is for the controller's own use."""
        self.dt = 0.0
        self.before = 0.0
        """The time before the last step. Unlike `now - dt`, it is exactly one that poses were cached for."""
        self.ticks = 0
        """It goes up at each step, and whenever the time is set."""
        self.rewinds = 0
        """It goes up only when the time is set, or a character is restored."""
