"""Import Video Motion, and Write Review Video."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ... import video
from ...errors import InputError
from ...intent.analysis import analyze
from ..analysis import view, watcher
from .stepping import PATIENCE, Stepped, Steps

SET_UP_COMMAND = "intentionality_video"
HOW_TO_GET_IT = f"To get the pose estimator, run once: blender -c {SET_UP_COMMAND}"


class INTENTIONALITY_OT_import_video(Stepped, bpy.types.Operator, ImportHelper):
    """Make a new scene from footage: a labelled stick figure for each person, and a matching camera"""

    bl_idname = "intentionality.import_video"
    bl_label = "Import Video Motion"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in (*video.VIDEO_SUFFIXES, ".jsonl", "_keypoints.json")),
        options={"HIDDEN"},
    )
    fps: FloatProperty(
        name="OpenPose FPS",
        description="The frame rate of an OpenPose folder. Pick any file in it",
        default=video.OPENPOSE_RATE,
        min=1,
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.is_clicked = True
        return ImportHelper.invoke(self, context, event)

    def steps(self, context: Any) -> Steps:
        from ...video import environment
        from ...video.importing import prepare_import

        source = Path(bpy.path.abspath(self.filepath))
        source = source.parent if source.name.lower().endswith("_keypoints.json") else source
        if not source.exists():
            raise InputError(f"There is no file {source}")
        if video.is_footage(source) and not environment.is_ready():
            raise InputError(HOW_TO_GET_IT)
        shares, stopped = [0.0], threading.Event()

        def progress(share: float) -> None:
            shares[0] = share
            if stopped.is_set():
                raise CancelledError

        with ThreadPoolExecutor(1) as pool:
            prepared = pool.submit(prepare_import, source, self.fps, progress)
            try:
                while not wait([prepared], PATIENCE).done:
                    yield shares[0]
            finally:
                stopped.set()
        return _show(bpy.context, source.stem, *prepared.result())


def _show(context: Any, name: str, footage: Any, shown: Path | None) -> str:
    from ...scene.figure import add_footage

    method = context.scene.intentionality.method
    scene: Any = bpy.data.scenes.new(name)
    scene.intentionality.method = method
    if context.window:
        context.window.scene = scene
    analysis = analyze(add_footage(scene, footage, shown), method)
    watcher.publish(scene, analysis, [])
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            area.spaces.active.region_3d.view_perspective = "CAMERA"
    return f'New scene "{scene.name}". {analysis.reason}'


class INTENTIONALITY_OT_review_video(Stepped, bpy.types.Operator, ExportHelper):
    """Render the scene in Workbench to an MP4, with the crosshairs, the label bar and the reasons on top"""

    bl_idname = "intentionality.review_video"
    bl_label = "Write Review Video"

    filename_ext = ".mp4"
    filter_glob: StringProperty(default="*.mp4", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Click Analyze Intentionality first")
        return view.current(context.scene) is not None

    def invoke(self, context: Any, event: Any) -> Any:
        self.is_clicked = True
        return ExportHelper.invoke(self, context, event)

    def steps(self, context: Any) -> Steps:
        from ...scene.review import review_video_steps

        scene, path = context.scene, Path(bpy.path.ensure_ext(bpy.path.abspath(self.filepath), ".mp4"))
        if not self.is_clicked and self.check_existing and path.exists():
            raise InputError(f"{path} exists. Pass check_existing=False to replace it")
        watcher.check(scene)
        if stale := watcher.stale_agents(scene):
            raise InputError(f"{stale[0]} was edited since it was analyzed. Analyze it again first")
        shown: Any = view.current(scene)
        yield from review_video_steps(scene, shown.analysis, path)
        return f"Wrote {path}"


CLASSES = (INTENTIONALITY_OT_import_video, INTENTIONALITY_OT_review_video)
