from hypothesis import given
from hypothesis import strategies as st

from referee.training.scoring import FALSE, IGNORED, Count, match_boxes

boxes = st.lists(st.tuples(*[st.integers(0, 30)] * 2, *[st.integers(1, 20)] * 2), max_size=6)


def test_a_second_box_on_one_object_is_false_and_one_in_a_crowd_is_neither():
    true, ignored = [(0, 0, 10, 10), (50, 0, 100, 100), (200, 0, 10, 10)], [False, True, False]
    verdicts = match_boxes(
        [(1, 0, 10, 10), (0, 0, 10, 10), (60, 10, 10, 10), (205, 0, 10, 10)], true, ignored
    )
    assert verdicts.tolist() == [0, FALSE, IGNORED, FALSE]
    count = Count.of(verdicts, 2)
    assert (count.precision, count.hit_rate, count.f1) == (1 / 3, 0.5, 0.4)


@given(boxes, boxes, st.integers(0, 6))
def test_weaker_boxes_never_change_the_verdict_on_better_ones(found, true, kept):
    ignored = [index == 2 for index in range(len(true))]
    verdicts = match_boxes(found, true, ignored).tolist()
    assert match_boxes(found[:kept], true, ignored).tolist() == verdicts[:kept]
    hits = [verdict for verdict in verdicts if verdict >= 0]
    assert len(set(hits) - {2}) == len(hits)
