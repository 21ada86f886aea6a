import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from referee.ui import theme
from referee.ui.window import Window

from referee import Match
from referee.link.target import Target
from referee.pipeline.job import Job
from referee.pipeline.replay import Replay
from referee.pipeline.settings import Settings
from referee.video.recording import Recording
from tests.builders import STATE, STOPPED, camera, made, number_shown, write_clip, write_match

PATIENCE = 120_000  # ms; the first frame may have to wait for the compiler


@pytest.fixture
def window(qtbot):
    threads = set(threading.enumerate())
    window = Window()
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    yield window
    window.close()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def match(tmp_path):
    calls = made("kick_in", "right", time=0.4), made(status="proposed", time=1.5)
    return write_match(tmp_path / "match", write_clip(tmp_path / "a.mp4"), *calls)


def colour_at(widget, point):
    return widget.grab().toImage().pixelColor(point).name()


def goals(folder):
    return {row.team: row.value for row in Match.open(folder).statistics if row.statistic == "goals"}


def test_keys_settle_a_proposal_in_the_window_and_in_the_folder(window, qtbot, until, match):
    window.open(match.folder)
    board = window.page.scoreboard
    assert (board.score.text(), board.left.unconfirmed.text()) == ("0 : 0", "+1 unconfirmed")
    for key, modifier, blue, red in (
        (Qt.Key_A, Qt.NoModifier, 1, 0),
        (Qt.Key_F, Qt.NoModifier, 0, 1),
        (Qt.Key_R, Qt.NoModifier, 0, 0),
        (Qt.Key_Z, Qt.ControlModifier, 0, 1),
    ):
        qtbot.keyClick(window.page.calls.list, key, modifier)
        until(lambda score=f"{blue} : {red}": board.score.text() == score)
        assert goals(match.folder) == {"blue": blue, "red": red}
    assert not board.left.unconfirmed.isVisible()
    assert {row.statistic for row in match.statistics} >= {"distance", "falls"}


def test_the_timeline_brings_video_and_map_to_the_same_moment(window, qtbot, until, match):
    window.open(match.folder)
    page = window.page
    qtbot.mouseClick(page.timeline, Qt.LeftButton, pos=QPoint(page.timeline.width() * 3 // 4, 10))
    until(lambda: page.scoreboard.clock.text() == "0:01")
    moment = page.feed.moment
    assert number_shown(moment.frame) == moment.sightings[0].frame == pytest.approx(37, abs=1)
    assert colour_at(page.map, page.map.place((moment.time, 1.0)).toPoint()) == theme.JERSEYS["blue"]
    assert colour_at(page.map, page.map.place((-2.0, -1.0)).toPoint()) == theme.BALL


def test_an_overlay_can_be_switched_off(window, until, match):
    window.open(match.folder)
    video = window.page.video

    def shows_a_blue_box():
        image, blue = video.grab().toImage(), theme.JERSEYS["blue"]
        return any(image.pixelColor(x, image.height() // 2).name() == blue for x in range(image.width()))

    until(shows_a_blue_box)
    video.switch("Robots", False)
    assert not shows_a_blue_box()


def test_a_match_whose_video_is_gone_plays_on_the_map(window, qtbot, until, match, tmp_path):
    (tmp_path / "a.mp4").unlink()
    window.open(match.folder)
    assert "a.mp4: no such file" in window.page.notice.text()
    qtbot.keyClick(window.page.calls.list, Qt.Key_Space)
    until(lambda: window.page.feed.moment.time > 1.9 and not window.page.feed.playing)
    assert window.page.feed.moment.sightings[0].frame == 49


def test_a_bad_file_is_explained_as_plain_text(window, tmp_path):
    window.open(tmp_path / "<b>.mp4")
    assert window.problem.isVisible()
    assert window.problem.text().endswith("<b>.mp4: no such file")
    assert window.problem.textFormat() == Qt.PlainText


def test_a_video_with_no_field_is_explained(window, until, tmp_path):
    window.open(write_clip(tmp_path / "wall.mp4", 5))
    until(lambda: window.page.scoreboard.activity.text() == "Not refereeing")
    assert "wall.mp4: " in window.page.notice.text()


def job(tmp_path, video, **options):
    camera().save(tmp_path / "pole.json")
    return Job(Recording([video]), tmp_path / "match", Settings(camera=tmp_path / "pole.json"), **options)


def test_an_analysis_ends_in_its_replay(window, until, tmp_path):
    window.show_subject(job(tmp_path, write_clip(tmp_path / "a.mp4", 20)))
    until(lambda: isinstance(window.page.feed, Replay) and window.page.feed.moment.frame)
    assert Match.open(tmp_path / "match").summary.frames == 20


def test_led_robots_wait_for_enter_and_stop_on_space(window, qtbot, until, robots, tmp_path):
    video = write_clip(tmp_path / "a.mp4", 100, rate=2)
    window.show_subject(job(tmp_path, video, live=True, control=Target.parse(robots.address, None)))
    until(window.page.start.isEnabled)
    assert robots.next_packet()[STATE] == 0

    def heard(*now):
        until(lambda: now in {(packet[STATE], packet[STOPPED]) for packet in robots.packets()})

    enter, space = Qt.Key_Return, Qt.Key_Space
    for key, *now in (
        (enter, 1, 0),
        (enter, 2, 0),
        (enter, 3, 0),
        (space, 3, 1),
        (space, 3, 1),
        (Qt.Key_Enter, 3, 0),
    ):
        qtbot.keyClick(window.page.calls.list, key)
        heard(*now)

    menu = window.game_menu
    menu.popup(QPoint())
    left = menu.actions()[0].menu()
    next(action for action in left.actions() if action.text() == "Goal").trigger()
    heard(1, 0)
    assert window.page.scoreboard.score.text() == "1 : 0"
    qtbot.keyClick(menu, space)
    heard(1, 1)
    menu.close()
    window.close()
    assert robots.packets()[-1][STOPPED] == 1
    assert Match.open(tmp_path / "match").summary.status == "complete"
