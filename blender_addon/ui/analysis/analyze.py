"""The button."""

import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import bpy
from bpy.props import BoolProperty

from ...errors import InputError
from ...intent.analysis import analyze
from ...intent.result import Analysis, Label
from ...scene import store
from ...scene.reading import read_scene, read_scene_steps
from . import watcher
from .settings import redraw

QUICK = 0.5  # s: a job that is done by then shows no progress
SLICE = 0.15  # s of work between two looks at the keyboard
READING_SHARE = 0.9  # of the progress bar

progress: float | None = None  # from 0 to 1 while a long analysis runs


def _steps(scene: Any, selection: list[Any]) -> Generator[float, None, Analysis]:
    clip = yield from read_scene_steps(scene, selection)
    # The rules touch nothing of Blender's, so they run beside it, and Esc need not wait for them.
    pool = ThreadPoolExecutor(1)
    labelled = pool.submit(analyze, clip, scene.intentionality.method)
    pool.shutdown(wait=False)
    while not wait([labelled], SLICE / 3).done:
        yield 1.0
    return labelled.result()


class INTENTIONALITY_OT_analyze(bpy.types.Operator):
    """Label the selection's motion as meant or not. With nothing useful selected, label all that moves"""

    bl_idname = "intentionality.analyze"
    bl_label = "Analyze Intentionality"
    bl_options = {"UNDO"}

    only_stale: BoolProperty(
        description="Analyze the agents that were edited, whatever is selected",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return progress is None and context.scene.is_editable

    def execute(self, context: Any) -> Any:
        try:
            clip = read_scene(context.scene, self._selection(context))
            return self._finish(context, analyze(clip, context.scene.intentionality.method))
        except InputError as error:
            return self._refuse(error)

    def invoke(self, context: Any, _event: Any) -> Any:
        self._timer, self._job = None, None
        return self._work(context, QUICK)

    def modal(self, context: Any, event: Any) -> Any:
        # Other input is swallowed: an edit or an undo now would change the scene under the reader.
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, "Analysis cancelled")
            return {"CANCELLED"}
        return self._work(context, SLICE) if event.type == "TIMER" else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        global progress
        progress = None
        if self._job is not None:
            self._job.close()
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)
            redraw()

    def _work(self, context: Any, seconds: float) -> Any:
        global progress
        deadline = time.monotonic() + seconds
        try:
            self._job = self._job or _steps(context.scene, self._selection(context))
            progress = READING_SHARE * next(self._job)
            while time.monotonic() < deadline:
                progress = READING_SHARE * next(self._job)
        except StopIteration as done:
            self.cancel(context)
            return self._finish(context, done.value)
        except InputError as error:
            self.cancel(context)
            return self._refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        if self._timer is None:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set(f"Analyzing intentionality: {progress:.0%}. Press Esc to cancel")
        for region in context.area.regions if context.area else ():
            if region.type == "UI":  # drawing the viewport too would take longer than the work
                region.tag_redraw()
        return {"RUNNING_MODAL"}

    def _selection(self, context: Any) -> list[Any]:
        store.markers_of(context.scene)  # refuses a newer version's result before any work is done
        if self.only_stale:
            return watcher.stale_objects(context.scene)
        return list(context.view_layer.objects.selected)

    def _finish(self, context: Any, analysis: Analysis) -> set[str]:
        watcher.publish(context.scene, analysis, self._selection(context))
        self.report({"WARNING" if analysis.verdict == Label.UNKNOWN else "INFO"}, analysis.reason)
        return {"FINISHED"}

    def _refuse(self, error: InputError) -> set[str]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}
