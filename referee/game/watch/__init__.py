"""What the referee remembers of the scenes, steadied against the tracker's noise."""

from referee.game.watch.robots import Tracked
from referee.game.watch.watch import Watch

__all__ = ["Tracked", "Watch"]
