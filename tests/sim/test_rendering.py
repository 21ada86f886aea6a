import cv2
import numpy as np
import pytest

from referee.errors import RefereeError
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import FIELD_NAMES, Field
from referee.geometry.records import COLOURS
from referee.sim import (
    LYING,
    BallActor,
    Bodies,
    Hall,
    Optics,
    Pose,
    RobotActor,
    overview_camera,
    random_ball_look,
    random_camera,
    random_look,
    random_optics,
    random_person,
    random_pose,
)
from referee.sim.backdrop import UNLIT
from referee.sim.looks import Look
from referee.sim.mesh import Finish
from referee.sim.poses import Limbs
from referee.sim.raster import rasterise

FIELD = Field.load("hsl-s")
CLOSE_UP = Camera(
    size=(320, 240), lens=Lens(focal=2.5, bend=1), position=(0, -3.5, 1.2), pan=0, tilt=0.2, field=FIELD
)
MAGENTA = Finish.of(picture=np.array([[(1.0, 0, 1)]]))


def seeded(seed=0):
    return np.random.default_rng(seed)


def bare_hall(camera, seed=0):
    return Hall(camera, Bodies(), seeded(seed), clutter=0)


def robot(position, jersey="red"):
    return RobotActor(position, -np.pi / 2, random_look("k1", seeded(), jersey))


def magenta(image):
    """How much of each pixel a magenta thing covers, up to a factor."""
    blue, green, red = np.moveaxis(image.astype(float), -1, 0)
    return np.maximum(np.minimum(blue, red) - green, 0)


@pytest.fixture(scope="module")
def overview():
    return bare_hall(overview_camera(FIELD))


@pytest.fixture(scope="module")
def close_up():
    return bare_hall(CLOSE_UP)


@pytest.fixture(params=["k1", "t1", "nao", "person"])
def skeleton(request):
    mesh = request.getfixturevalue("shared") / "data/meshes/NaoV6H25.rsi3" if request.param == "nao" else None
    return request.param, Bodies(mesh).skeleton(request.param)


@pytest.mark.parametrize("seed", range(8))
def test_a_ball_is_drawn_where_the_camera_projects_it(seed):
    camera = random_camera(FIELD, seeded(seed), (640, 360))
    ball = BallActor(tuple(camera.to_field((330, 220))), 0.14, MAGENTA)
    sprite = rasterise(camera, ball.mesh(Bodies()), MAGENTA, UNLIT)
    rows, columns = np.divmod(sprite.pixels, 640)
    expected, box = camera.to_pixels((*ball.position, 0.07)), bare_hall(camera).draw([ball]).sightings[0].box
    assert np.average([columns, rows], 1, sprite.colours[:, 3]) == pytest.approx(expected, abs=0.1)
    assert (box.left + box.width / 2, box.top + box.height / 2) == pytest.approx(expected + 0.5, abs=0.2)


def test_a_line_has_its_true_place_and_width(overview):
    blue = overview.draw([]).image[..., 0].astype(float)
    for x in (-3, -1, 2):
        column, row = np.rint(overview.camera.to_pixels((x, -FIELD.half_width))).astype(int)
        rows = np.arange(row - 8, row + 9)
        turf = np.median(blue[rows, column])
        cover = (blue[rows, column] - turf) / (blue[rows, column].max() - turf)
        cover[cover < 0.1] = 0
        centre = cover @ rows / cover.sum()
        near, far = overview.camera.to_field([(column, centre + side * cover.sum() / 2) for side in (1, -1)])[
            :, 1
        ]
        assert (near + far) / 2 == pytest.approx(-FIELD.half_width, abs=0.004)
        assert far - near == pytest.approx(FIELD.line_width, abs=0.006)


def test_nearer_things_hide_farther_ones_in_any_order(close_up):
    actors = [robot((0, -1)), robot((0, 0), jersey="blue")]
    one, other = close_up.draw(actors), close_up.draw(actors[::-1])
    assert one.sightings[0].visible > 0.99
    assert 0.05 < one.sightings[1].visible < 0.7
    assert one.sightings == other.sightings[::-1]
    assert cv2.absdiff(one.image, other.image).max() <= 1


def test_posts_and_nets_hide_only_what_is_behind_them(overview):
    x, y = FIELD.post
    on_the_post = overview.camera.to_pixels((x, -y, 0.15))
    behind_post = tuple(overview.camera.to_field(on_the_post, height=0.02))
    balls = [BallActor(place, 0.04, MAGENTA) for place in ((x - 0.3, -y), behind_post)]
    balls.append(BallActor((x + 0.45, -y + 0.25), 0.14, MAGENTA))
    in_front, hidden, in_the_net = (sighting.visible for sighting in overview.draw(balls).sightings)
    assert in_front > 0.99
    assert hidden < 0.05
    assert 0.5 < in_the_net < 0.99


def test_a_box_fits_its_robot_and_a_shadow_lies_under_it(close_up):
    look = Look("k1", Finish(np.tile((1.0, 0, 1), (20, 1)), MAGENTA.picture))
    picture = close_up.draw([RobotActor((0.4, -0.5), 1.0, look)])
    drawn = cv2.boundingRect((magenta(picture.image) > 10).astype(np.uint8))
    assert picture.sightings[0].box == pytest.approx(drawn, abs=1.5)
    left, top, width, height = drawn
    below = np.s_[top + height + 1 : top + height + 4, left : left + width]
    assert picture.image[below].mean() < close_up.draw([]).image[below].mean() - 0.5


def test_actors_at_the_edge_outside_and_behind_the_camera(close_up):
    places = [(0, 0), (1.4, 0), (4, 0), (0, -6)]
    whole, half, outside, behind = close_up.draw([robot(place) for place in places]).sightings
    assert (whole.cut_off, half.cut_off) == (False, True)
    assert half.box.left + half.box.width == 320
    assert outside.visible == behind.visible == 0


def test_a_fast_ball_is_smeared_along_its_way(close_up):
    still, fast = (
        close_up.draw([BallActor((0.4, -0.3), 0.14, MAGENTA, smear=smear)]).image
        for smear in ((0, 0), (0.2, 0))
    )
    (_, _, width, height), (_, _, long, high) = (
        cv2.boundingRect((magenta(image) > 10).astype(np.uint8)) for image in (still, fast)
    )
    assert long > 1.3 * width
    assert high <= height
    assert magenta(fast).max() < magenta(still).max()


def test_bodies_have_their_real_height(skeleton):
    model, body = skeleton
    heights = body.posed(Pose()).vertices[:, 2]
    assert heights.max() == pytest.approx(
        {"nao": 0.574, "k1": 0.95, "t1": 1.18, "person": 1.75}[model], abs=0.025
    )
    assert body.posed(LYING).vertices[:, 2].max() < 0.4 * heights.max()


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
@pytest.mark.parametrize("joint", ["shoulder", "elbow", "hip", "knee", "arm_out", "leg_out"])
def test_a_pose_means_the_same_on_every_body(skeleton, side, sign, joint):
    straight = skeleton[1].posed(Pose()).vertices
    shift = skeleton[1].posed(Pose(**{side: Limbs(**{joint: 0.9})})).vertices - straight
    moved = np.linalg.norm(shift[:, :2], axis=1) > 0.03
    axis, direction = (1, sign) if joint.endswith("out") else (0, -1 if joint == "knee" else 1)
    assert sign * straight[moved, 1].mean() > 0.03
    assert direction * shift[moved, axis].mean() > 0.03


def test_random_falls_are_lower_than_random_stances():
    body, rng = Bodies().skeleton("k1"), seeded()
    upright, fallen = (
        [body.posed(random_pose(rng, down)).vertices[:, 2].max() for _ in range(60)] for down in (False, True)
    )
    assert np.median(fallen) < 0.4 < 0.85 < np.median(upright)
    assert max(fallen) < 0.7
    assert min(upright) > 0.6


def test_the_jersey_is_on_the_torso(close_up):
    red, blue = (
        close_up.draw([RobotActor((0, 0), 1.5, random_look("k1", seeded(), colour, shade=shade), Pose())])
        for colour, shade in (("red", (0.9, 0, 0)), ("blue", (0, 0, 0.9)))
    )
    rows = np.nonzero(red.image[..., 2] > blue.image[..., 2].astype(int) + 60)[0]
    box = red.sightings[0].box
    assert (np.array([rows.min(), rows.max()]) - box.top) / box.height == pytest.approx((0.2, 0.45), abs=0.07)
    assert {random_look("k1", seeded(seed)).jersey for seed in range(60)} == set(COLOURS)


@pytest.mark.parametrize("name", FIELD_NAMES)
def test_clutter_never_hides_the_field_and_the_overview_sees_all_of_it(name):
    field, rng = Field.load(name), seeded(FIELD_NAMES.index(name))
    assert overview_camera(field).sees(np.vstack(field.lines)).all()
    camera = random_camera(field, rng, (480, 270))
    places = rng.uniform(-1, 1, (60, 2)) * (field.half_length - 1, field.half_width)
    balls = [BallActor(tuple(place), 0.1, MAGENTA) for place in places[camera.sees(places)]]
    crowded, bare = (Hall(camera, Bodies(), seeded(), clutter).draw(balls) for clutter in (1, 0))
    assert len(balls) > 10
    assert [seen.visible for seen in crowded.sightings] == pytest.approx(
        [seen.visible for seen in bare.sightings]
    )
    assert (crowded.image != bare.image).any()


def test_a_seed_fixes_the_picture():
    def picture(seed):
        rng = seeded(seed)
        hall = Hall(random_camera(FIELD, rng, (320, 180)), Bodies(), rng)
        actors = [random_person((1, 0), rng), BallActor((0, 0), 0.14, random_ball_look(rng))]
        return random_optics(rng).apply(hall.draw(actors).image, rng)

    assert np.array_equal(picture(1), picture(1))
    assert not np.array_equal(picture(1), picture(2))


def test_optics_expose_and_add_the_stated_noise():
    image = Optics(noise=3, gains=(0.5, 1, 3)).apply(np.full((100, 100, 3), 100, np.uint8), seeded())
    assert image.mean(axis=(0, 1)) == pytest.approx((50, 100, 254), abs=1)
    assert image[..., 1].std() == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize(
    "content", [None, "", "<Simulation/>", "<Simulation><Body name='Nao'/></Simulation>"]
)
def test_a_bad_nao_mesh_is_named(tmp_path, content):
    path = tmp_path / "nao.rsi3"
    if content is not None:
        path.write_text(content)
    with pytest.raises(RefereeError, match=r"nao\.rsi3"):
        Bodies(path)


def test_a_nao_without_its_mesh_says_what_is_missing(close_up):
    with pytest.raises(RefereeError, match="NaoV6H25"):
        close_up.draw([RobotActor((0, 0), 0, random_look("nao", seeded()))])
