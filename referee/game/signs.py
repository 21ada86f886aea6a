"""The signs by which people are seen to stop and restart a game. `started` is when play last began."""

from referee.game import formation
from referee.game.places import CENTRE, end_at, spot_for
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import SetPlay, Side, opposite

ON_THE_MARK = 0.3  # metres
TAKEN_AWAY_SECONDS = 4.0  # out of sight since a person was at it
BLASTS_SECONDS = 3.0  # within which several whistles are one signal
HALTED_SECONDS, FROZEN_SECONDS = 1.5, 4.0
FEW = 4  # robots: a practice, and no match


def is_put_down(watch: Watch) -> bool:
    """The ball came to where it rests by hand."""
    ball = watch.ball
    return ball.is_resting and max(ball.handled, ball.jumped) > ball.rest_since - 1


def on_a_mark(watch: Watch) -> tuple[SetPlay, Side | None] | None:
    """The restart that the ball lies ready for, and its takers if the mark tells."""
    ball = watch.ball
    if watch.time - ball.seen > 1 and not ball.is_covered(watch.time):
        return None
    if ball.rests_at(CENTRE, ON_THE_MARK):
        return "kick_off", None
    takers = opposite(end_at(ball.rest))
    on_mark = ball.rests_at(spot_for(watch.field, "penalty_kick", takers, CENTRE), ON_THE_MARK / 2)
    return ("penalty_kick", takers) if on_mark and is_put_down(watch) else None


def stand_for(watch: Watch, set_play: SetPlay, seconds: float) -> bool:
    robots = formation.on_field(watch)
    if len(robots) <= max(1, len(watch.robots) / 2) or not formation.all_still(robots, seconds):
        return False
    if formation.at_touchlines(watch, robots):  # they have yet to walk on
        return False
    either_way = (formation.in_own_halves(watch, robots, swapped) for swapped in (False, True))
    return set_play == "penalty_kick" or any(either_way)


def is_called_to_set(watch: Watch) -> bool:
    """Robots that stand in ready may be waiting for a straggler, until someone goes for the ball."""
    is_late = watch.time - watch.since > watch.state.book.set_plays["kick_off"].ready
    whistled = bool(watch.whistles) and watch.time - watch.whistles[-1] < 1
    return is_late or whistled or watch.people.on_field > watch.since


def has_walked_on(watch: Watch, started: float) -> bool:
    """Most robots have walked since, and stand again: with the ball unplayed, that was only ready."""
    robots = formation.on_field(watch)
    return sum(robot.still_since > started + HALTED_SECONDS for robot in robots) > len(robots) / 2


def is_dropped(watch: Watch, started: float) -> bool:
    """The ball has been taken away, or lies stuck, and the robots walk back."""
    ball, calls, robots = watch.ball, watch.state.calls, formation.on_field(watch)
    walkers = [robot for robot in robots if robot.is_walking]
    if ball.handled >= ball.seen > started and watch.time - ball.seen > TAKEN_AWAY_SECONDS:
        return len(walkers) > len(robots) / 3
    stuck = any(
        c.kind == "global_game_stuck" and c.decided > max(ball.rest_since, started) for c in calls[-3:]
    )
    homeward = sum((robot.position[0] < robot.trail[0][1][0]) == (robot.side == "left") for robot in walkers)
    return stuck and homeward >= max(2, len(robots) / 4)


def is_frozen(watch: Watch) -> bool:
    """All stand, and a person is on the field."""
    ball, robots, time = watch.ball, formation.on_field(watch), watch.time
    rolling = not ball.is_resting and time - ball.seen < 1 < time - ball.handled
    attended = len(robots) >= FEW and time - watch.people.on_field < 1
    return attended and not rolling and formation.all_still(robots, FROZEN_SECONDS)


def start_of_play(watch: Watch) -> tuple[float, str] | None:
    """In set: when play began, and how we know."""
    time, restart, robots = watch.time, watch.restart, formation.on_field(watch)
    placed = restart is not None and restart.place is not None
    elsewhere = not placed and time - watch.ball.seen < 1  # then a whistle is another field's
    if watch.whistles and watch.whistles[-1] > max(watch.since, time - 1) - 1 and not elsewhere:
        return watch.whistles[-1], "The whistle was heard."
    # The robots may have come to stand only as the ball was played.
    if (restart and restart.taken <= time) or watch.is_kicked(watch.since - 1):
        return time, "The ball has been played."
    # Where whistles can be heard, a few robots that set off without one have merely jumped the gun.
    walkers = [robot for robot in robots if robot.is_walking]
    striker = watch.nearest(watch.ball.rest, watch.team(watch.state.kicking))[1]
    set_off = len(walkers) > len(robots) / 3 if watch.hears else len(walkers) >= 2 or striker in walkers
    return (time - 1, "The robots have set off.") if placed and set_off else None


def has_expired(watch: Watch, restart: Restart) -> bool:
    """From the latest moment at which it can have begun. Its end lifts rules, and invents none."""
    began = restart.began if restart.kind == "kick_off" else max(restart.began, restart.placed)
    return watch.time - began >= watch.state.book.set_plays[restart.kind].seconds


def final_whistle(watch: Watch, started: float) -> float | None:
    """The time of several blasts, after which the robots have stopped."""
    blasts = [blast for blast in watch.whistles if blast > max(started - 1, watch.time - 3 * BLASTS_SECONDS)]
    if (
        len(blasts) < 2
        or blasts[-1] - blasts[-2] > BLASTS_SECONDS
        or watch.time - blasts[-1] < HALTED_SECONDS
    ):
        return None
    robots = formation.on_field(watch)
    standing = sum(not robot.is_walking for robot in robots) >= formation.MOST * len(robots)
    return blasts[0] if standing else None
