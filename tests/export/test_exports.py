"""Each export, read back by a reader that is not ours."""

import json
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import av
import motmetrics
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pycocotools.coco import COCO

import referee
from referee.cli import main
from referee.errors import RefereeError
from referee.export import FORMATS
from referee.stats.measures import MEASURES
from referee.video.frame import Frame
from referee.video.writer import SOUND_RATE, write_video
from tests.builders import SIZE, contents
from tests.stats.plays import ATTACK_GOAL, attack, folder_of, scenes

NAMES = {"blue": "=1+1", "red": "<b>Équipe"}


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """Its video is gray, at 5 frames a second, with a tone in the second after the save."""
    folder, seconds = tmp_path_factory.mktemp("exports"), np.arange(20 * SOUND_RATE) / SOUND_RATE
    tone = np.sin(3000 * seconds) * (seconds // 1 == 10)
    frames = [Frame.from_bgr(np.full((*SIZE[::-1], 3), 128, np.uint8))] * 101
    write_video(folder / "Spiel ü.mp4", frames, 5, sound=tone.astype(np.float32))
    match = folder_of(folder / "match", attack(), ATTACK_GOAL, source=folder / "Spiel ü.mp4")
    match.name_teams(**NAMES)
    return match


@pytest.mark.parametrize(("comma", "dialect"), [(False, {}), (True, {"sep": ";", "decimal": ","})])
def test_csv(match, tmp_path, comma, dialect):
    path = match.export(tmp_path / "a.CSV", decimal_comma=comma)
    table = pd.read_csv(path, **dialect)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(table.value) == list(match.table().value)
    assert set(table.name.dropna()) == {"'=1+1", "<b>Équipe"}
    events = pd.read_csv(match.export(path, "events", comma), **dialect)
    assert (list(events.kind), events.x[0]) == (
        [e.kind for e in match.events()],
        pytest.approx(-1.25, abs=0.02),
    )


def test_xlsx(match, tmp_path):
    book = openpyxl.load_workbook(match.export(tmp_path / "a.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if "1+1" in str(cell.value)} == {"s"}
    table = pd.read_excel(tmp_path / "a.xlsx").query(
        "statistic == 'shots' and half == 'match' and player.isna()"
    )
    assert table[["name", "value"]].values.tolist() == [["=1+1", 2], ["<b>Équipe", 0]]


def test_json(match, tmp_path):
    document = json.loads(match.export(tmp_path / "a.json").read_text())
    assert (document["score"], document["teams"][0]) == (
        {"blue": 0, "red": 0},
        {"team": "blue", "name": "=1+1"},
    )
    assert "=1+1 had one unconfirmed goal, at 17.9 s" in document["summary"]
    assert list(pd.DataFrame(document["statistics"]).value) == list(match.table().value)
    assert np.sum(document["heat_maps"]["red"]) == pytest.approx(2 * 20, abs=0.5)


def test_the_report_stands_alone_and_names_stay_text(match):
    links, texts = [], []

    class Page(HTMLParser):
        handle_data = texts.append

        def handle_starttag(self, tag, attributes):
            links.extend(value for name, value in attributes if name in ("href", "src"))

    page = match.export(match.folder / "report.html").read_text("utf-8")
    Page().feed(page)
    assert page.count("<b>") == 1  # the score's
    assert "Save by <b>Équipe 1" in texts
    assert "../Spiel%20%C3%BC.mp4#t=6.0" in links
    assert all(link.startswith(("data:image/png", "#", "../Spiel")) for link in links)


def test_mot(match, tmp_path):
    table = motmetrics.io.loadtxt(match.export(tmp_path / "a.txt", "mot"), fmt="mot15-2D")
    first = next(iter(match.tracks))
    assert len(table) == 4 * 301
    assert list(table.loc[1, first.id][["X", "Y", "Width", "Height"]]) == pytest.approx(first.box)


def test_coco(match, tmp_path):
    labels = COCO(match.export(tmp_path / "a.json", "coco"))
    (ball,) = labels.loadAnns(labels.getAnnIds(imgIds=[30], catIds=labels.getCatIds(["ball"])))
    assert (len(labels.imgs), len(labels.anns), ball["bbox"]) == (301, 5 * 301, [200, 100, 6, 6])


def test_webvtt(match, tmp_path):
    with av.open(str(match.export(tmp_path / "a.vtt"))) as file:
        cues = {
            float(packet.pts * packet.time_base): bytes(packet).decode()
            for packet in file.demux()
            if packet.size
        }
    assert cues[3] == "Fall of &lt;b&gt;Équipe 4, up after 4 s"
    assert cues[17.9] == "Goal =1+1 (unconfirmed)"


@pytest.mark.parametrize(("name", "start"), [("video", 0), ("highlights", 5)])
def test_films_keep_time_with_their_sound(match, tmp_path, name, start):
    path = match.export(tmp_path / "a.mp4", name)
    if name == "highlights":
        match.export(path, name)  # over an earlier one
    with av.open(str(path)) as file:
        pictures = [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]
    with av.open(str(path)) as file:
        loud = [frame.time for frame in file.decode(audio=0) if frame.to_ndarray().std() > 0.3]
    assert len(pictures) == 5 * (20 - start) + 1
    assert (loud[0], loud[-1]) == pytest.approx((10 - start, 11 - start), abs=0.1)
    red, _, blue = pictures[0][80, 110].astype(int)  # the left edge of red 4's box
    assert red > blue + 80


def test_a_table_of_all_the_matches_in_a_folder(tmp_path, capsys):
    folder_of(tmp_path / "cup/+2", attack(), ATTACK_GOAL)
    folder_of(tmp_path / "cup/+10", scenes(1, {}))
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(tmp_path / "cup"), "--out", str(tmp_path / "all.csv"), "--name", "Red=@HTWK"])
    table = pd.read_csv(tmp_path / "all.csv")
    assert table[["match", "opponent", "shots"]].values.tolist()[::2] == [
        ["'+2", "'@HTWK", 2],
        ["'+10", "'@HTWK", 0],
    ]


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"coco", "video", "highlights"}))
def test_a_match_in_which_nothing_was_seen_can_be_exported(tmp_path, name):
    path = folder_of(tmp_path / "match", []).export(tmp_path / "new", name)
    assert path == tmp_path / "new" / (name + FORMATS[name].ending)


@pytest.mark.parametrize(
    ("out", "name", "cause"),
    [
        ("a.doc", None, "its ending names no format"),
        ("a.csv", "pdf", "'pdf' is not one of html, csv"),
        ("old.mp4", "csv", "csv ends in .csv, not in .mp4"),
        ("stats.csv", "csv", "belongs to the match"),
        ("gone.mp4", "video", "belongs to the match"),
        ("old.mp4", "video", "its video is needed.*gone.mp4: no such file"),
        ("old.mp4", "highlights", "no goal, save or shot"),
        ("a.json", "coco", "no boxes"),
        ("old.mp4/a.csv", "csv", "cannot write there"),
    ],
)
def test_an_export_that_fails_says_why_and_loses_nothing(tmp_path, out, name, cause):
    match = folder_of(tmp_path, [], source=tmp_path / "gone.mp4")
    (tmp_path / "old.mp4").write_text("earlier")
    before = contents(tmp_path)
    with pytest.raises(RefereeError, match=cause):
        match.export(tmp_path / out, name)
    assert (contents(tmp_path), len(list(tmp_path.iterdir()))) == (before, len(before))


def test_an_export_replaces_neither_another_matchs_file_nor_a_recording(match, tmp_path):
    folder_of(tmp_path, [])
    shutil.copy(match.summary.sources[0], tmp_path / "half 2.mp4")
    before = contents(tmp_path)
    for out, cause in (("tracks.csv", "belongs to the match"), ("half 2.mp4", "is no exported video")):
        with pytest.raises(RefereeError, match=cause):
            match.export(tmp_path / out)
    assert contents(tmp_path) == before


def test_nobody_has_a_share_of_a_ball_that_was_never_seen(tmp_path):
    match = folder_of(tmp_path, scenes(2, {"b1": 0, "r1": 2}))
    assert "possession" not in set(match.table().statistic)
    assert "no shots" not in match.story()


def test_the_story_says_where_it_is_unsure(tmp_path):
    duel = folder_of(tmp_path / "duel", scenes(9, {"b1": 0.8, "r1": 1.3}, ball=1))
    assert (
        "Blue had 100% of the possession. That is unsure, as both teams were at the ball for 9 s"
        in duel.story()
    )
    alone = folder_of(tmp_path / "alone", scenes(9, {"b1": 0.8}, ball=1)).story()
    assert "No robot of Red was seen" in alone
    assert "unsure" not in alone


def test_an_older_folder_has_all_statistics(tmp_path):
    whole = folder_of(tmp_path, attack()).statistics
    (tmp_path / "stats.csv").write_text("statistic,team,player,value,unit\ndistance,blue,,99,m\n")
    assert referee.Match.open(tmp_path).statistics == whole


@pytest.mark.parametrize("wish", [{"team": "blue", "half": "first"}, {"player": 2}, {"team": "green"}])
def test_a_heat_map_of_nothing_is_refused(match, wish):
    with pytest.raises(RefereeError):
        match.heat_map(**wish)


def test_the_search_command(match, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["search", str(match.folder), "save"])
    assert re.fullmatch(r" +9\.\d s  Save by red 1\n", capsys.readouterr().out)


def test_the_docs_define_each_statistic_as_the_report_does():
    docs = (Path(referee.__file__).parents[1] / "docs/statistics.md").read_text("utf-8")
    assert [
        each.name
        for each in MEASURES
        if not each.is_rare and f"| `{each.name}` | {each.definition} |" not in docs
    ] == []
