import numpy as np
import pytest
from puppets import save, wandering

from intentionality.errors import InputError
from intentionality.formats.shapes import holds_shapes, read_recording, read_shapes

LINES = [
    "0 2000.0 1500.0 350 0 0 0 0 0 0 0",
    "15 2100.5 1400.25 355 0 0 0 0 0 0 0",
    "40 2500.0 1000.0 10 0 0 0 0 0 0 0",
]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    return read_recording(tmp_path / "a.txt")


def test_samples_become_even_frames_in_metres_with_y_up_and_no_jump_at_360(tmp_path):
    recording = read(tmp_path, "\n".join(LINES))
    (poses,) = recording.poses.values()
    assert list(recording.poses) == ["big_triangle"] and recording.door is None
    np.testing.assert_allclose(poses[[0, -1], :2], [[0, 0], [1, 1]])
    np.testing.assert_allclose(np.degrees(np.diff(poses[:, 2])), [-8, -12])


def test_a_long_wait_between_samples_is_a_pause_and_not_a_slow_glide(tmp_path):
    x = read(tmp_path, f"{LINES[0]}\n2000 2500 1500 0 0 0 0 0 0 0 0").poses["big_triangle"][:, 0]
    assert not x[:95].any() and x[-1] == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n") + "\r\n\r\n",
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", ","),
        lambda text: text.replace(" ", ", "),
        lambda text: text.replace(" ", "\t").replace(".", ","),
        lambda text: text.replace(" ", ";").replace(".", ",") + "\n;;;;",
        lambda text: text.replace(".", ","),
        lambda text: "Take 3\nms x1 y1 r1 x2 y2 r2 x3 y3 r3 door\n\n" + text,
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_as_people_save_them_read_the_same(tmp_path, change, encoding):
    text = "\n".join(LINES)
    expected = read(tmp_path, text).poses["big_triangle"]
    changed = change(text).removeprefix("\ufeff" * (encoding == "utf-16"))
    np.testing.assert_allclose(read(tmp_path, changed, encoding).poses["big_triangle"], expected)
    assert holds_shapes(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("50 1 2 3", "Line 5 has 4 values"),
        ("oops", "Line 5 has 1 values"),
        ("50 2000 abc 0 0 0 0 0 0 0 0", "Line 5: big_triangle's y is 'abc'"),
        ("50 nan 1500 0 0 0 0 0 0 0 0", "Line 5: big_triangle's x is missing"),
        ("50 inf 1500 0 0 0 0 0 0 0 0", "Line 5: big_triangle's x is infinite"),
        ("50 1e300 1500 0 0 0 0 0 0 0 0", "Line 5: big_triangle's x is too large"),
        ("30 2000 1500 0 0 0 0 0 0 0 0", "Line 5: the time goes back"),
        ("1e15 2000 1500 0 0 0 0 0 0 0 0", "Too large"),
    ],
)
def test_a_malformed_line_is_reported_with_its_number(tmp_path, line, complaint):
    with pytest.raises(InputError, match=complaint):
        read(tmp_path, "\n".join([*LINES, "", line]))


@pytest.mark.parametrize("first", ["0 2000 1500", "0 x y z", "0 2000 x 0 0 0 0 0 0 0 0"])
def test_a_damaged_first_line_is_not_taken_for_a_title(tmp_path, first):
    with pytest.raises(InputError, match="Line 1"):
        read(tmp_path, "\n".join([first, *LINES]))


@pytest.mark.parametrize("text", ["", "Some notes\n", "0 0 0 0 0 0 0 0 0 0 0\n"])
def test_a_file_without_shapes_says_so(tmp_path, text):
    with pytest.raises(InputError, match=r"Not a shape|No shape"):
        read(tmp_path, text)


def test_what_is_written_is_read_back(tmp_path):
    rng = np.random.default_rng(1)
    tracks, door = [wandering(rng, 3) for _ in range(3)], np.linspace(-0.2, 1, 150)
    recording = read_recording(save(tmp_path / "a.txt", *tracks, door=door))
    for track, poses in zip(tracks, recording.poses.values(), strict=True):
        np.testing.assert_allclose(poses[:, :2], track[:, :2], atol=1e-5)
        np.testing.assert_allclose(np.exp(1j * poses[:, 2]), np.exp(1j * track[:, 2]), atol=1e-4)
    np.testing.assert_allclose(recording.door, door, atol=1e-4)


def test_random_damage_is_read_or_refused_plainly(tmp_path):
    rng, refused = np.random.default_rng(2), 0
    for _ in range(200):
        data = np.frombuffer("\n".join(LINES).encode(), np.uint8).copy()
        data[rng.integers(len(data), size=2)] = rng.choice(list(b"\0\xff\n ,;-e9.#"), 2)
        (tmp_path / "a.txt").write_bytes(data.tobytes())
        try:
            assert all(np.isfinite(body.centre).all() for body in read_shapes(tmp_path / "a.txt").bodies)
        except InputError:
            refused += 1
    assert 50 < refused < 200
