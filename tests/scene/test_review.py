import bpy
import numpy as np
import pytest
from staging import add_rig, made_up_agent, made_up_analysis

from intentionality.intent.result import Label
from intentionality.scene import compat
from intentionality.scene.review import review_video_steps, write_review_video
from intentionality.video.estimator.marks import Marks
from intentionality.video.labelling import label_arrays

STRETCHES = ((2, Label.INTENTIONAL), (2, Label.NON_INTENTIONAL))


def state(scene):
    render = scene.render
    settings = {
        (owner.bl_rna.identifier, field.identifier): str(getattr(owner, field.identifier))
        for owner in (render, render.image_settings, render.ffmpeg, scene.display)
        for field in owner.bl_rna.properties
        if not getattr(field, "array_length", 0)
    }
    kinds = ("objects", "meshes", "cameras", "scenes", "worlds")
    blocks = {kind: list(getattr(bpy.data, kind).keys()) for kind in kinds}
    pose = scene.objects["Rig"].pose.bones[0].location[:]
    return {**settings, **blocks, "frame": scene.frame_current, "camera": scene.camera, "pose": pose}


@pytest.fixture
def shot(scene):
    rig = add_rig(scene)
    scene.render.resolution_x, scene.render.resolution_y = 161, 120
    compat.write_video(scene.render)
    scene.render.ffmpeg.gopsize = 7
    scene.frame_set(7)
    rig.pose.bones[0].location.y = 9  # posed, and not keyed yet
    return scene, made_up_analysis(made_up_agent("Rig", STRETCHES, start=-1))


@pytest.mark.slow
def test_the_video_has_the_bar_and_the_crosshair_and_the_scene_is_as_it_was(shot, tmp_path):
    scene, analysis = shot
    before = state(scene)
    write_review_video(scene, analysis, tmp_path / "take #1.mp4")
    assert state(scene) == before
    movie = bpy.data.images.load(str(tmp_path / "take #1.mp4"))
    picture = np.reshape(movie.pixels[:], (120, 162, 4))[..., :3]  # its first frame, from the bottom up
    assert movie.frame_duration == 4
    assert (picture[1, 40].argmax(), picture[1, 110].argmax()) == (2, 0)
    assert (picture[20:100, :, 2] - picture[20:100, :, 0] > 0.2).sum() > 30


@pytest.mark.slow
@pytest.mark.parametrize("file_format", ["FFMPEG", "OPEN_EXR"])
def test_cancelling_leaves_no_file_and_the_scene_as_it_was(shot, tmp_path, file_format):
    scene, analysis = shot
    if file_format == "OPEN_EXR":
        image = scene.render.image_settings
        if hasattr(image, "media_type"):
            image.media_type = "IMAGE"
        image.file_format, image.color_mode, image.color_depth = file_format, "RGBA", "32"
    before = state(scene)
    steps = review_video_steps(scene, analysis, tmp_path / "review.mp4")
    next(steps)
    steps.close()
    assert state(scene) == before
    assert not list(tmp_path.iterdir())


def test_a_brief_accident_shows_on_the_bar_of_a_long_crowded_shot():
    calm = ((5000, Label.INTENTIONAL),)
    brief = ((2503, Label.INTENTIONAL), (1, Label.NON_INTENTIONAL), (2496, Label.INTENTIONAL))
    labels = label_arrays(
        made_up_analysis(*(made_up_agent(f"{i}", brief if i == 7 else calm) for i in range(40)))
    )
    bar = Marks((100, 100), np.zeros((40, 5000, 2)), **labels).bar
    assert np.argwhere(bar.argmax(axis=2) == 0)[:, 1].tolist() == [50]
