import pytest

from referee.errors import RefereeError
from referee.game.divisions import usual_division
from referee.geometry.field import Field
from referee.link.network import interface_to
from referee.link.target import Monitored, Target


def test_packets_stay_on_this_computer_unless_told_otherwise():
    assert Target.parse(None, None) == Target("127.0.0.1", 3838, (1, 2))
    with pytest.raises(RefereeError, match="--teams"):
        Target.parse("192.0.2.255", None)


def test_an_interface_stands_for_its_broadcast_address_which_no_monitor_may_ask():
    name = interface_to("127.0.0.1").name
    assert Target.parse(f"{name.upper()}:4000", None) == Target("127.255.255.255", 4000, (1, 2))
    with pytest.raises(RefereeError, match="the controller's own address"):
        Monitored.parse(name, None)


@pytest.mark.parametrize("to", ["robots", "127.0.0.1:0", "127.0.0.1:70000", "127.0.0.1:x", "::1", "0.0.0.0"])
def test_a_bad_address_is_refused_and_the_interfaces_are_named(to):
    with pytest.raises(RefereeError, match=rf"--to {to}: .*\(127\.255\.255\.255\)"):
        Target.parse(to, "1,2")


@pytest.mark.parametrize("teams", ["5", "5,5", "5,255", "-1,2", "a,b", "1,2,3"])
def test_bad_team_numbers_are_refused(teams):
    with pytest.raises(RefereeError, match=f"--teams {teams}"):
        Target.parse(None, teams)


@pytest.mark.parametrize(("field", "division"), [("hsl-s", "small"), ("hsl-m", "middle"), ("hsl-l", "large")])
def test_the_division_follows_the_field(field, division):
    assert usual_division(Field.load(field)).name == division
