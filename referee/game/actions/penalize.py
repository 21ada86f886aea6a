"""A robot is penalised or shown a card."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.start_set_play import StartSetPlay
from referee.game.state import UNDER_WAY, GameState
from referee.game.team import Player
from referee.geometry.records import (
    Call,
    Offence,
    SetPlay,
    Side,
    opposite,
)

_STAGES = {"motion_in_set": ("set",), "motion_in_standby": ("standby",), "local_game_stuck": ("playing",)}
_AT_ANY_TIME = ("pick_up", "yellow_card", "red_card")


@dataclass(frozen=True)
class Penalize(Change):
    side: Side
    player: int
    offence: Offence
    restart: SetPlay | None = None  # what the foul gives the other team
    type: Literal["penalize"] = "penalize"

    def is_legal(self, state: GameState) -> bool:
        player = state.team(self.side).player(self.player)
        if (
            player is None
            or player.penalty in ("red_card", "substitute")
            or self.offence not in state.book.penalties
        ):
            return False
        if self.offence in _AT_ANY_TIME:
            return self.offence != "pick_up" or player.penalty != "pick_up"
        if self.offence == "motion_in_stop" and not state.stopped:
            return False
        return player.penalty is None and state.stage in _STAGES.get(self.offence, UNDER_WAY)

    def entry(self, state: GameState) -> Call | None:
        return replace(self._call(self.offence, self.side, self.player), restart=self.restart)

    def execute(self, state: GameState) -> GameState:
        book, team = state.book, state.team(self.side)
        before = team.players[self.player - 1]
        cautions = before.cautions + (self.offence == "yellow_card")
        offence = "red_card" if cautions > 1 else self.offence
        rule = book.penalties[self.offence]
        if offence == "illegal_position" and state.stage == "set":
            rule = book.penalties.get("illegal_position_in_set", rule)
        surcharged = rule.counts or (book.surcharge_on_every_removal and not rule.in_place)
        seconds = rule.seconds + surcharged * team.offences * book.surcharge_seconds
        if offence == "red_card" or (offence == "pick_up" and state.stage not in UNDER_WAY):
            after = Player(offence)
        elif before.is_serving and offence == "pick_up":  # its time runs on
            after = replace(before, penalty=offence)
        elif book.timer_starts_when_placed and not rule.in_place:
            after = Player(offence, owed=seconds)
        else:
            after = Player(offence, timer=seconds)
        team = team.with_player(self.player, replace(after, cautions=cautions, in_set=state.stage == "set"))
        state = state.with_team(self.side, replace(team, offences=team.offences + rule.counts))
        # A foul during a free kick is a removal only.
        if self.restart and self.restart != "kick_off" and state.set_play is None:
            award = StartSetPlay(self.time, self.restart, opposite(self.side), position=self.position)
            return award.execute(state) if award.is_legal(state) else state
        return state
