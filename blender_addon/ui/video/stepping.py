"""An operator whose work is a generator: run to the end when scripted, and in slices when clicked."""

import time
from collections.abc import Generator
from typing import Any

import bpy

from ...errors import InputError

SLICE = 0.1  # s of work between two looks at the keyboard
PATIENCE = 0.02  # s that a step may wait for another process

Steps = Generator[float, None, str]  # yields progress from 0 to 1, and returns what to tell the user


class Stepped:
    bl_label: str
    report: Any
    is_clicked = False

    def steps(self, context: Any) -> Steps:
        raise NotImplementedError

    def execute(self, context: Any) -> Any:
        self._steps, self._timer = self.steps(context), None
        result = self._work(context, SLICE if self.is_clicked and not bpy.app.background else float("inf"))
        if result == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(PATIENCE, window=context.window)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: Any, event: Any) -> Any:
        # Other input is swallowed: an edit or an undo now would change the scene under the work.
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, "Cancelled")
            return {"CANCELLED"}
        return self._work(context, SLICE) if event.type == "TIMER" else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        self._steps.close()
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def _work(self, context: Any, seconds: float) -> set[str]:
        deadline = time.monotonic() + seconds
        try:
            progress = next(self._steps)
            while time.monotonic() < deadline:
                progress = next(self._steps)
        except StopIteration as done:
            self.cancel(context)
            self.report({"INFO"}, done.value)
            return {"FINISHED"}
        except (InputError, OSError) as error:
            self.cancel(context)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        except BaseException:
            self.cancel(context)
            raise
        context.workspace.status_text_set(f"{self.bl_label}: {progress:.0%}. Press Esc to cancel")
        return {"RUNNING_MODAL"}
