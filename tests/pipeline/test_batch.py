import pandas as pd
import pytest

from referee.errors import RefereeError
from referee.match.collection import fixtures
from referee.pipeline.batch import referee_all
from referee.pipeline.settings import Settings
from tests.builders import camera, write_clip


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_is_read_as_people_fill_it(tmp_path):
    touch(
        tmp_path,
        "GX020007.MP4",
        "GX010007.MP4",
        "GX010007.THM",
        "Finale é.MOV",
        "Finale é.yaml",
        "._Finale é.MOV",
    )
    touch(tmp_path, "a b/Teil 10.mp4", "a b/teil 2.MP4", "a b/log_1.yaml", "a b/rules.yaml", "photos/1.jpg")
    touch(tmp_path, "done/match.json", "done/video.mkv")
    found = {each.name: [path.name for path in (*each.videos, *each.logs)] for each in fixtures(tmp_path)}
    assert found == {
        "GX010007": ["GX010007.MP4", "GX020007.MP4"],
        "Finale é": ["Finale é.MOV", "Finale é.yaml"],
        "a b": ["teil 2.MP4", "Teil 10.mp4", "log_1.yaml"],
    }


@pytest.mark.parametrize(
    ("names", "cause"), [(["notes.txt"], "holds a video"), (["a.mp4", "A.mov"], "2 of its matches")]
)
def test_a_folder_that_is_empty_or_ambiguous_is_refused(tmp_path, names, cause):
    touch(tmp_path, *names)
    with pytest.raises(RefereeError, match=cause):
        fixtures(tmp_path)


def test_a_bad_match_does_not_stop_the_rest_and_none_is_done_twice(tmp_path):
    videos, out = tmp_path / "videos", tmp_path / "out"
    touch(videos, "1 empty.mp4")
    write_clip(videos / "2 Spiel ü.MP4", 5)
    camera().save(videos / "camera.json")
    bad, good = sorted(referee_all(videos, out, Settings.of(left="blue", right="red"), 1))
    assert bad.failed and "the file is empty" in bad.words
    assert good == ("2 Spiel ü", "blue 0, red 0", False)
    assert list(pd.read_csv(out / "matches.csv").team) == ["blue", "red"]
    (videos / "1 empty.mp4").unlink()
    assert list(referee_all(videos, out, Settings())) == [("2 Spiel ü", "done before, blue 0, red 0", False)]
    assert (out / "2 Spiel ü/report.html").exists() and not (out / "2 Spiel ü/earlier-1").exists()
