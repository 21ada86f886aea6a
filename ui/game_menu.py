"""The operator's decisions in a game that the referee leads."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.state import GameState
from referee.game.words import title
from referee.geometry.records import FREE_KICKS, OFFENCES, SIDES, SetPlay, Side

MINUTE = 60.0
AWARDS: tuple[SetPlay, ...] = (*FREE_KICKS, "penalty_kick")


class GameMenu(QMenu):
    """Filled as it opens, with what is legal then. `act` gives each action the time at which it is chosen."""

    def __init__(
        self, parent: QWidget, state: Callable[[], GameState | None], act: Callable[..., None]
    ) -> None:
        super().__init__("&Game", parent)
        self._state, self._act = state, act
        self.aboutToShow.connect(self.fill)

    def fill(self) -> None:
        for menu in self.findChildren(QMenu):
            menu.deleteLater()
        self.clear()
        state = self._state()
        if state is None:
            self.addAction("Only in a game that the referee leads").setEnabled(False)
            return
        for side in SIDES:
            self._fill_team(self.addMenu(state.name(side).capitalize()), state, side)
        self.addSeparator()
        for text, action in {
            "Ball free": do.FreeBall(0),
            "Dropped ball": do.DropBall(0),
            "Referee timeout": do.TakeTimeout(0),
            "Add a minute": do.AdjustClock(0, MINUTE),
            "Take off a minute": do.AdjustClock(0, -MINUTE),
            "End the half": do.FinishHalf(0),
            "Extra time": do.StartExtraTime(0),
            "Shoot-out at the left goal": do.StartShootOut(0, "left"),
            "Shoot-out at the right goal": do.StartShootOut(0, "right"),
            "Missed shot": do.MissShot(0),
        }.items():
            self._offer(self, state, text, action)

    def _fill_team(self, menu: QMenu, state: GameState, side: Side) -> None:
        self._offer(menu, state, "Goal", do.ScoreGoal(0, side))
        for set_play in AWARDS:
            self._offer(menu, state, title(state, set_play), do.StartSetPlay(0, set_play, side))
        self._offer(menu, state, "Has the kick-off", do.GiveKickOff(0, side))
        self._offer(menu, state, "Timeout", do.TakeTimeout(0, side))
        self._offer(menu, state, "Forgive its messages", do.ForgiveMessages(0, side))
        menu.addSeparator()
        for number, player in enumerate(state.team(side).players, 1):
            if player.penalty != "substitute" or state.period == "shoot_out":
                self._fill_robot(menu.addMenu(f"Robot {number}"), state, side, number)

    def _fill_robot(self, menu: QMenu, state: GameState, side: Side, number: int) -> None:
        for offence in OFFENCES:
            if offence in state.book.penalties:
                self._offer(
                    menu, state, offence.replace("_", " ").capitalize(), do.Penalize(0, side, number, offence)
                )
        menu.addSeparator()
        self._offer(menu, state, "Start its timer", do.StartPenaltyTimer(0, side, number))
        self._offer(menu, state, "May return", do.Unpenalize(0, side, number, early=True))
        self._offer(menu, state, "Is the keeper", do.SelectKeeper(0, side, number))
        self._offer(menu, state, "Plays the next shot", do.SelectShooter(0, side, number))
        bench = menu.addMenu("Is replaced by")
        for other, player in enumerate(state.team(side).players, 1):
            if player.penalty == "substitute":
                self._offer(bench, state, f"Robot {other}", do.Substitute(0, side, number, other))

    def _offer(self, menu: QMenu, state: GameState, text: str, action: Change) -> None:
        menu.addAction(text, partial(self._act, action)).setEnabled(action.is_legal(state))
