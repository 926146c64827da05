"""Real footage through the real estimator, which sets itself up if it must."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from intentionality import video
from intentionality.errors import InputError
from intentionality.intent.analysis import analyze
from intentionality.intent.result import Label
from intentionality.video import environment, estimating
from intentionality.video.importing import prepare_import

pytestmark = [pytest.mark.slow, pytest.mark.data]


@pytest.fixture(scope="module")
def footage(data, tmp_path_factory):
    environment.set_up()
    folder, script = tmp_path_factory.mktemp("footage"), Path(__file__).with_name("edit_footage.py")
    subprocess.run([environment.python(), script, data("video") / "ur_fall_01.mp4", folder], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTIONALITY_ESTIMATOR", str(environment.folder().parent))
        patch.setenv("INTENTIONALITY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.mark.parametrize("name", ["fall.mp4", "rotated.mp4", "variable.mp4", "fast.mp4"])
def test_the_fall_starts_on_time_however_a_phone_stored_it(footage, name):
    analysis = analyze(video.read_video(footage / name))
    (agent,) = analysis.agents
    onset = np.argmax(agent.labels() == Label.NON_INTENTIONAL) / analysis.fps
    assert agent.verdict == Label.NON_INTENTIONAL
    assert Label.UNKNOWN not in agent.labels()
    assert onset == pytest.approx(2.73 - 65 / 30, abs=0.3)
    _, shown = prepare_import(footage / name, 30, lambda _: None)
    assert (shown == footage / name) == (name in ("fall.mp4", "fast.mp4"))


def test_two_people_are_judged_apart(footage):
    verdicts = [agent.verdict for agent in analyze(video.read_video(footage / "two.mp4")).agents]
    assert verdicts == [Label.NON_INTENTIONAL, Label.INTENTIONAL]


def test_a_tilting_camera_is_compensated(footage):
    found = video.read_footage(footage / "tilting.mp4")
    pitches = np.degrees(np.arcsin(found.camera.rotations[:, 2, 2]))
    assert pitches[-1] - pitches[0] == pytest.approx(14, abs=1.5)
    assert not found.clip.bodies[0].gaps
    assert np.ptp(found.clip.bodies[0].centre[:, 2]) < 0.15


def test_cuts_are_found(footage):
    assert video.read_video(footage / "cut.mp4").cuts == (20, 25)


def test_a_jump_cut_from_standing_to_lying_in_one_room_is_no_fall(footage):
    clip = video.read_video(footage / "jump.mp4")
    assert clip.cuts == (20,)
    assert analyze(clip).verdict == Label.INTENTIONAL


@pytest.mark.parametrize("name", ["empty.mp4", "short.mp4", "short_stream.mp4", "short.mkv"])
def test_an_empty_room_or_half_a_file_gets_a_plain_message(footage, name):
    with pytest.raises(InputError, match="No one is seen" if name == "empty.mp4" else "cut short"):
        video.read_video(footage / name)


def test_keypoints_are_cached_away_from_the_video(footage, monkeypatch):
    before = sorted(footage.iterdir())
    path = video.keypoints_file(footage / "fall.mp4")
    monkeypatch.delattr(estimating, "run_estimator")
    assert video.keypoints_file(footage / "fall.mp4") == path
    assert path.is_relative_to(os.environ["INTENTIONALITY_CACHE"])
    assert sorted(footage.iterdir()) == before


def test_the_labelled_video_is_upright_with_a_blue_then_red_bar(footage, tmp_path):
    source, out = footage / "rotated.mp4", tmp_path / "labelled.mp4"
    video.write_labelled_video(source, analyze(video.read_video(source)), out)
    code = (
        "import av, sys; frame = next(av.open(sys.argv[1]).decode());"
        "sys.stdout.buffer.write(frame.to_ndarray(format='rgb24').tobytes())"
    )
    first = np.frombuffer(subprocess.check_output([environment.python(), "-c", code, out]), np.uint8)
    bar = first.reshape(240, 320, 3)[-3]
    assert (bar[30].argmax(), bar[300].argmax()) == (2, 0)
