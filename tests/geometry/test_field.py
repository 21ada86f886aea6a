import json

import numpy as np
import pytest

from referee.errors import RefereeError
from referee.geometry.field import FIELD_NAMES, Field, subdivided


@pytest.mark.parametrize("name", FIELD_NAMES)
def test_lines_are_symmetric_and_reach_the_outline(name):
    field = Field.load(name.upper())
    points = np.vstack(field.lines).round(6)
    assert np.abs(points).max(axis=0) == pytest.approx((field.half_length, field.half_width))
    for mirror in ((-1, 1), (1, -1)):
        assert set(map(tuple, points * mirror)) == set(map(tuple, points))


def test_outer_edge_measures_become_the_line_centres_of_the_league_drawing():
    field = Field.load("hsl-s")
    assert (field.half_length, field.half_width, field.circle_radius) == pytest.approx((4.475, 2.975, 0.725))
    corners = set(map(tuple, np.vstack(field.lines).round(3)))
    assert {(3.525, 1.475), (2.525, 1.975)} <= corners


def test_spl_posts_stand_where_the_rule_book_draws_them():
    assert Field.load("spl-2020").post == pytest.approx((4.525, 0.8))


def test_a_field_file_is_read_and_an_impossible_one_refused(tmp_path):
    path, document = tmp_path / "lab.json", Field.load("spl-2020").model_dump()
    document["field"]["length"] = 7
    path.write_text(json.dumps(document))
    assert Field.load(path).half_length == 3.5
    document["field"]["width"] = 3
    path.write_text(json.dumps(document))
    with pytest.raises(RefereeError, match=r"lab\.json.*larger than the field"):
        Field.load(path)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(RefereeError, match="hsl-s"):
        Field.load("hsl-xs")


def test_subdividing_keeps_corners():
    points = subdivided(np.array([(0, 0), (1, 0), (1, 0.25)]), 0.5)
    assert points.tolist() == [[0, 0], [0.5, 0], [1, 0], [1, 0.25]]


def test_keys_and_words_may_be_spelt_in_any_case(tmp_path):
    path, field = tmp_path / "lab.json", Field.load("hsl-s")
    text = field.model_dump_json().replace('"outer"', '" Outer"').replace("lineWidth", "line_width")
    text = text.replace("goalArea", "goalBoxArea").replace("centerCircle", "CentreCircle")
    path.write_text(text.replace("{", '{"comment": "our lab",', 1), encoding="utf-8-sig")
    assert Field.load(path) == field


def test_a_misspelt_key_is_not_taken_for_a_missing_one(tmp_path):
    path = tmp_path / "lab.json"
    path.write_text(Field.load("hsl-s").model_dump_json().replace("lineWidth", "lineWidht"))
    with pytest.raises(RefereeError, match="'lineWidht'; is it 'lineWidth'"):
        Field.load(path)
