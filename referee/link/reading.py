"""A control packet's fields in our words."""

from collections.abc import Mapping
from typing import Any

from referee.game.controller.layout import Fields
from referee.game.controller.post import Bulletin, TeamNews
from referee.game.state import UNDER_WAY, Period, Stage
from referee.game.team import Player
from referee.geometry.records import COLOURS, SetPlay
from referee.link import protocols
from referee.link.protocols import Protocol, team_numbers


def bulletin_of(protocol: Protocol, fields: Fields) -> Bulletin | None:
    """None if it holds a number that the protocol does not know."""
    try:
        return _bulletin(protocol, _from_humanoid(fields) if protocol.league == "hl" else fields)
    except LookupError:
        return None


def _bulletin(protocol: Protocol, fields: Fields) -> Bulletin:
    stage: Stage = _word(protocol.states, fields["state"])
    stage = "timeout" if fields["gamePhase"] == protocols.TIMEOUT else stage
    period = _period(fields)
    set_play: SetPlay | None = _word(protocol.set_plays, fields["setPlay"]) if fields["setPlay"] else None
    kicking = fields["kickingTeam"] if fields["kickingTeam"] in team_numbers(fields) else None
    countdown = fields["secondaryTime"] or None
    if period == "shoot_out" or stage not in UNDER_WAY:
        set_play = None
    elif stage != "playing":
        set_play = set_play if set_play == "penalty_kick" else "kick_off"
    elif set_play is None:  # a kick-off has no number of its own
        set_play, kicking = ("kick_off", kicking) if countdown and kicking is not None else (None, None)
    left, right = (_team(protocol, team) for team in fields["teams"])
    if left.number == right.number:
        raise LookupError("no team plays itself")
    teams = left, right._replace(colour=None) if left.colour == right.colour else right
    stopped = bool(fields.get("stopped")) and stage in UNDER_WAY
    is_true = fields["header"] == protocols.TO_MONITORS or protocol.league == "hl"  # which has no delays
    return Bulletin(
        period, stage, set_play, kicking, stopped, fields["secsRemaining"], countdown, teams, is_true
    )


def _period(fields: Fields) -> Period:
    if fields["gamePhase"] == protocols.SHOOT_OUT:
        return "shoot_out"
    if fields["gamePhase"] == protocols.EXTRA_TIME:
        return "first_extra_half" if fields["firstHalf"] else "second_extra_half"
    return "first_half" if fields["firstHalf"] else "second_half"


def _team(protocol: Protocol, team: Fields) -> TeamNews:
    players = tuple(_player(protocol, player) for player in team["players"])
    colour = COLOURS[team["fieldPlayerColour"]]
    return TeamNews(
        team["teamNumber"], colour, team["score"], team["goalkeeper"], team["penaltyShot"], players
    )


def _player(protocol: Protocol, player: Fields) -> Player:
    number, cautions = player["penalty"], player.get("cautions", 0) + player.get("yellowCardCount", 0)
    if not number:
        return Player(cautions=cautions)
    # Manual penalties and the like have no word of ours.
    word = _word(protocol.penalties, number) if number in protocol.penalties.values() else "pick_up"
    word = "red_card" if player.get("redCardCount") else word
    penalty: Any = "illegal_position" if word == "illegal_position_in_set" else word
    serves = Player(penalty).is_serving
    return Player(penalty, (serves and player["secsTillUnpenalised"]) or None, cautions=cautions)


def _from_humanoid(fields: Fields) -> Fields:
    """As the other protocols would put it."""
    secondary, (takers, step, *_) = fields["secondaryState"], fields["secondaryStateInfo"]
    is_set_play = secondary > protocols.TIMEOUT

    def team(own: Fields) -> Fields:
        keeper = next((number for number, each in enumerate(own["players"], 1) if each["goalKeeper"]), 0)
        return own | {"fieldPlayerColour": own["teamColour"], "goalkeeper": keeper}

    return fields | {
        "gamePhase": protocols.NORMAL if is_set_play else secondary,
        "setPlay": secondary if is_set_play else 0,
        "stopped": is_set_play and step != protocols.POSITIONING,
        "kickingTeam": takers if is_set_play else fields["kickOffTeam"],
        **{name: (fields[name] + 2**15) % 2**16 - 2**15 for name in ("secsRemaining", "secondaryTime")},
        "teams": [team(own) for own in fields["teams"]],
    }


def _word(numbers: Mapping[Any, int], number: int) -> Any:
    for word, its_number in numbers.items():
        if its_number == number:
            return word
    raise LookupError(number)
