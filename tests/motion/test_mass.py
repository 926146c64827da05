import numpy as np
import pytest
from rigging import box

from intentionality.motion import mass
from intentionality.motion.surfaces import Surface, islands, join, shape_of


def solid_box(centre=(0, 0, 0), size=1.0, without=()):
    vertices, quads = box(centre, size)
    kept = [quad for number, quad in enumerate(quads) if number not in without]
    return Surface(vertices, np.array([(a, b, c) for a, *rest in kept for b, c in (rest[:2], rest[1:])]))


def ball(rings):
    polar, around = np.meshgrid(
        np.linspace(0, np.pi, rings), np.linspace(0, 2 * np.pi, 2 * rings), indexing="ij"
    )
    vertices = np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], -1)
    grid = np.arange(polar.size).reshape(polar.shape)
    a, b, c, d = (each.ravel() for each in (grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]))
    return Surface(
        vertices.reshape(-1, 3), np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    )


def assert_weighs(surface, volume, centre, tolerance=0.02):
    moments, _ = mass.weigh(surface)
    assert moments[3, 3] == pytest.approx(volume, rel=tolerance)
    np.testing.assert_allclose(mass.centre_of(moments), centre, atol=tolerance / 2)


def test_a_closed_box_is_exact_wherever_it_is():
    moments, model = mass.weigh(solid_box((100, -3, 2), (1, 2, 3)))
    body = mass.solid_body("Box", moments[None], np.eye(3, 4)[None, ..., None], 0, model)
    np.testing.assert_allclose(body.centre, [(100, -3, 2)])
    np.testing.assert_allclose(body.masses, [6000])
    np.testing.assert_allclose(body.inertias[0], 500 * np.diag([13, 10, 5]), atol=1e-6)


def test_an_overlap_counts_once():
    assert_weighs(join([solid_box(), solid_box((0.5, 0, 0), (1, 0.999, 0.999))]), 1.5, (0.25, 0, 0))


def test_an_inner_layer_adds_nothing():
    assert_weighs(join([solid_box(), solid_box((0.2, 0, 0), 0.5)]), 1, (0, 0, 0))


@pytest.mark.parametrize("holes", [[0], [2, 3]])
def test_a_box_with_open_sides_is_still_full(holes):
    assert_weighs(solid_box(without=holes), 1, (0, 0, 0), tolerance=0.1)


def test_hair_cards_weigh_nothing():
    rng = np.random.default_rng(0)
    corners = (rng.normal(0, 0.15, (300, 1, 3)) + rng.normal(0, 0.3, (300, 3, 3)) + (0, 0, 1)).reshape(-1, 3)
    assert_weighs(join([solid_box(), Surface(corners, np.arange(900).reshape(-1, 3))]), 1, (0, 0, 0))


def test_a_piece_that_is_inside_out_or_two_sided_still_counts():
    other = solid_box((2, 0, 0))
    flipped = Surface(other.vertices, other.triangles[:, ::-1])
    assert_weighs(join([solid_box(), flipped]), 2, (1, 0, 0))
    assert_weighs(join([solid_box(), other, flipped]), 2, (1, 0, 0))


def test_a_flat_mesh_is_weighed_by_its_area():
    moments, model = mass.weigh(solid_box(without=range(5)))
    assert model == "surface area"
    np.testing.assert_allclose(mass.centre_of(moments), (0, 0, 0.5), atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_any_heap_of_triangles_has_a_mass_and_a_centre_inside_its_box(seed):
    rng = np.random.default_rng(seed)
    vertices = rng.integers(0, rng.integers(1, 5, 3), (12, 3)) * 10.0 ** rng.integers(-3, 4)
    surface = Surface(vertices.astype(np.float32), rng.integers(0, 12, (rng.integers(1, 40), 3)))
    moments, _ = mass.weigh(surface)
    assert moments[3, 3] > 0
    slack = 1e-4 * surface.size + 1e-9
    assert (
        np.abs(mass.centre_of(moments) - surface.bounds.mean(axis=0))
        <= np.ptp(surface.bounds, axis=0) / 2 + slack
    ).all()


@pytest.mark.parametrize("seed", range(5))
def test_islands_are_the_connected_components(seed):
    from scipy.sparse import coo_array, csgraph

    triangles = np.random.default_rng(seed).integers(0, 400, (3, 90))
    edges = coo_array((np.ones(180), (np.tile(triangles[0], 2), triangles[1:].ravel())), shape=(400, 400))
    expected, found = csgraph.connected_components(edges)[1][triangles[0]], islands(triangles)
    np.testing.assert_array_equal(found[:, None] == found, expected[:, None] == expected)


def test_a_ball_is_a_sphere_and_a_cube_is_not():
    assert shape_of(ball(16), 100).triangles is None
    assert len(shape_of(solid_box(), 100).triangles) == 12


def test_a_dense_shape_is_thinned_and_keeps_its_size():
    shape = shape_of(ball(120).moved(np.diag([1.0, 1, 2])), 2000)
    assert 800 < len(shape.triangles) <= 2000
    np.testing.assert_allclose(shape.vertices.max(axis=0), (1, 1, 2), atol=0.03)
