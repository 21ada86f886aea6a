"""The calls that follow from what is seen."""

from referee.game.rules.ball_judge import BallJudge
from referee.game.rules.words import words

__all__ = ["BallJudge", "words"]
