import pytest

from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.pipeline.settings import Settings


def test_a_file_changes_only_what_it_names_however_it_is_spelt(tmp_path):
    text = "\ufeffBase: HSL-2026\r\n\r\nHalf-Seconds: 300\r\n"
    text += "penalties:\r\n  Pushing: {seconds: 30}\r\ncalls: {goal: off}\r\n"
    (tmp_path / "ours.yaml").write_bytes(text.encode())
    book = RuleBook.load(tmp_path / "ours.yaml")
    assert (book.half_seconds, book.break_seconds, book.policy("goal"), book.name) == (
        300,
        600,
        "off",
        "custom",
    )
    assert (book.penalties["pushing"].seconds, book.penalties["pushing"].counts) == (30, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it holds no keys"),
        ("half_seconds: 300", "add `base: hsl-2026`"),
        ("base: fifa", "base: fifa is not one of"),
        ("base: spl-2025\nhalf_second: 300", "half_second: Extra inputs"),
        ("base: spl-2025\nhalf_seconds: -1", "half_seconds: Input should be greater"),
        ("base: spl-2025\nlimits: {net_seconds: .nan}", "limits.net_seconds"),
        ("base: spl-2025\ncalls: {pushing: call}", "pushing can only be proposed"),
        ("base: spl-2025\nversion: 2", "version"),
        ("base: spl-2025\ncalls: {goal: off}\nCalls: {kick_in: off}", "line 3: calls is given twice"),
        ("base: [", "expected"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "ours.yaml").write_text(text)
    with pytest.raises(RefereeError, match=rf"(?s)ours\.yaml: not a rules file: .*{cause}") as error:
        RuleBook.load(tmp_path / "ours.yaml")
    assert "\n" not in str(error.value)


def test_kinds_are_set_on_the_command_line():
    book = Settings.of(calls="Goal=Propose, kick-in=off").rule_book(None)
    assert [book.policy(kind) for kind in ("goal", "kick_in", "goal_kick")] == ["propose", "off", "call"]
    for calls in ("goals=off", "goal", "ball_holding=call"):
        with pytest.raises(RefereeError, match="calls"):
            Settings.of(calls=calls)
