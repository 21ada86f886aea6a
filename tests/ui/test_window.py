import sys
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from referee.ui import theme
from referee.ui.window import Window

from referee import Match
from referee.game.actions import Penalize
from referee.link.target import Monitored, Target
from referee.pipeline import refereeing
from referee.pipeline.job import Job
from referee.pipeline.replay import Replay
from referee.pipeline.settings import Settings
from referee.speech.delivery import Delivery
from referee.video.recording import Recording
from tests.builders import STATE, STOPPED, camera, led, made, number_shown, write_clip, write_match
from tests.link.rig import free_ports, loopback_target, packet, squad, udp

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
        until(lambda counts={"blue": blue, "red": red}: goals(match.folder) == counts)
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


def job(tmp_path, video, practice=False, **options):
    camera().save(tmp_path / "pole.json")
    settings = Settings(camera=tmp_path / "pole.json", practice=practice)
    return Job(Recording([video]), tmp_path / "match", settings, **options)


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
    assert window.page.under_video.caption.text().endswith("Playing")  # though it is mute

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


def test_space_during_calibration_is_not_lost(window, qtbot, until, robots, monkeypatch, tmp_path):
    pressed, prepare = threading.Event(), refereeing.prepare
    monkeypatch.setattr(refereeing, "prepare", lambda *given: pressed.wait() and prepare(*given))
    video, target = write_clip(tmp_path / "a.mp4", 100, rate=2), Target.parse(robots.address, None)
    window.show_subject(job(tmp_path, video, practice=True, live=True, control=target))
    qtbot.keyClick(window.page.calls.list, Qt.Key_Space)
    pressed.set()
    assert robots.next_packet()[STOPPED] == 1


def test_a_muted_match_stays_mute_in_its_replay(window, until, tmp_path):
    window.commentary.setChecked(True)
    window.show_subject(job(tmp_path, write_clip(tmp_path / "a.mp4", 5), live=True))
    until(lambda: isinstance(window.page.feed, Replay) and window.page.feed.moment.frame)
    assert window.page.feed.announcer.voice is None


def test_a_warning_does_not_hide_the_one_just_before_it(window, until, match):
    window.open(match.folder)
    for warning in ("The lines are off.", "A port is taken.", "A port is taken."):
        window.page.feed.warn(warning)
    until(lambda: "port" in window.page.notice.text())
    assert window.page.notice.text() == "The lines are off.\nA port is taken."


def test_a_replay_is_searched_and_a_click_goes_to_the_find(window, qtbot, until, match):
    window.open(match.folder)
    page, under = window.page, window.page.under_video
    page.seek(1.5)
    until(lambda: page.feed.moment.time > 1)
    qtbot.keyClicks(under.search, "Red kick")
    until(
        lambda: [under.found.item(row).text() for row in range(under.found.count())] == ["0:00   Kick-in red"]
    )
    qtbot.mouseClick(under.found.viewport(), Qt.LeftButton, pos=QPoint(20, 8))
    until(lambda: page.feed.moment.time == 0)
    assert [call.status for call in page.feed.match.calls] == ["called", "proposed"]  # R was no verdict


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux broadcasts on loopback")
def test_the_robots_links_are_shown_and_a_rival_silences_packets_and_voice(
    window, qtbot, until, loudspeaker, monkeypatch, tmp_path
):
    video, target, panel = write_clip(tmp_path / "a.mp4", 100, rate=2), loopback_target(), window.page.link
    with squad(target, players=1) as (left, _), udp() as rival:
        window.show_subject(job(tmp_path, video, live=True, voice=Delivery(), control=target))
        left.order("pose", -2000, 1000, 0, 1)
        until(lambda: "fallen" in panel.teams["left"].text())
        assert panel.teams["right"].text().count("●") == 1
        assert panel.status.text().startswith("Controlling teams 5 and 14")
        ring = window.page.map.place((-2, 1)).toPoint() + QPoint(13, 0)
        assert QColor(colour_at(window.page.map, ring)).red() > 2 * QColor(theme.TURF).red()
        rival.sendto(packet(led().state, teams=(5, 6)), (target.host, target.port))
        until(panel.take_over.isVisible)
        assert "Another controller names one of our teams" in window.page.notice.text()
        for _ in range(4):
            qtbot.keyClick(window.page.calls.list, Qt.Key_Return)
        until(lambda: "Playing" in window.page.under_video.caption.text())
        monkeypatch.setattr("referee.link.clearance.SILENT_SECONDS", 0)
        until(panel.take_over.isEnabled)
        until(loudspeaker)
        assert len(loudspeaker()) == 1  # "Another controller", and no whistle
        panel.take_over.click()
        left.comes_to_believe(state="playing", moves=False)
        qtbot.keyClick(window.page.calls.list, Qt.Key_Return)
        left.comes_to_believe(moves=True)
        window.close()


def test_a_monitor_shows_the_official_game_and_where_we_differ(window, until, tmp_path):
    ports, page = free_ports(), window.page
    video = write_clip(tmp_path / "a.mp4", 100, rate=2)
    window.show_subject(job(tmp_path, video, live=True, monitor=Monitored("127.0.0.1", ports=ports)))
    theirs = led(made(side="right"))

    def hears(condition):
        with udp() as controller:
            controller.sendto(packet(theirs.state, header="RGTD"), ("127.0.0.1", ports.control))
        return condition()

    until(lambda: hears(lambda: page.scoreboard.score.text() == "0 : 1"))
    assert theirs.append(Penalize(2, "left", 2, "pushing"))
    until(lambda: hears(page.under_video.differences.isVisible))
    assert page.under_video.differences.item(0).text().endswith("We: no call. Referee: Pushing blue 2.")
    assert (page.scoreboard.left.name.text(), page.start.isVisible()) == ("Blue", False)
    assert page.link.status.text().startswith("Monitoring 127.0.0.1 (teams 5 and 14)")
