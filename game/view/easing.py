"""The camera's smoothing functions, which the rest of the presentation uses too."""

from .camera.smoothing import Damper, Spring, clamp, ease, fade, smooth

__all__ = ["Damper", "Spring", "clamp", "ease", "fade", "smooth"]
