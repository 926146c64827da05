"""Notice edits: mark results as stale and, in live mode, analyze those agents again."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...errors import InputError
from ...intent.analysis import analyze
from ...scene import markers, store
from ...scene.fingerprint import Fingerprints
from ...scene.reading import read_scene
from . import cast, view
from .settings import redraw

PAUSE = 0.3  # s without an edit before looking, so that a drag is never held up
EDITED = "edited"  # a fingerprint that matches nothing

_fingerprints = Fingerprints()
_edited_actions: set[int] = set()  # since the last analysis
_stale: dict[int, dict[str, str]] = {}  # by scene: each stale agent's name, and its fingerprint now
_tried: set[tuple[str, str]] = set()  # live mode gives each state of an agent one try


def stale_agents(scene: Any) -> list[str]:
    return list(_stale.get(scene.session_uid, ()))


def check(scene: Any) -> None:
    """Compare each agent with its fingerprint, which is first taken here to keep the click quick."""
    objects = store.objects_by_name(scene)
    watched = [
        m for m in store.markers_of(scene) if store.agent_object(m) and not store.lost_its_agent(m, objects)
    ]
    stale = {}
    prints = _fingerprints.of(scene, map(store.agent_object, watched))
    for marker, (now, actions) in zip(watched, prints, strict=True):
        stored = marker[store.RESULT]
        if "fingerprint" not in stored:
            stored["fingerprint"] = now if actions.isdisjoint(_edited_actions) else EDITED
        if stored["fingerprint"] != now:
            stale[store.agent_name(marker)] = now
    _stale[scene.session_uid] = stale


def analyzed(scene: Any, names: list[str]) -> None:
    """Call it after writing these agents' results."""
    for name in names:
        _stale.get(scene.session_uid, {}).pop(name, None)
    _edited_actions.clear()
    view.invalidate()
    _look_soon(0)


def stale_objects(scene: Any) -> list[Any]:
    stale = _stale.get(scene.session_uid, {})
    return [store.agent_object(m) for m in store.markers_of(scene) if store.agent_name(m) in stale]


def look() -> float | None:
    """The timer: it returns how long to wait before it is called again, if it should be."""
    windows, scene = bpy.context.window_manager.windows, bpy.context.scene
    if any(op.bl_idname.startswith(BUSY_OPERATORS) for window in windows for op in window.modal_operators):
        return PAUSE
    if view.current(scene) is None:
        _stale.pop(scene.session_uid, None)
        return None
    before = stale_agents(scene)
    check(scene)
    if stale_agents(scene) != before:
        redraw()
    untried = _stale[scene.session_uid].items() - _tried
    if scene.intentionality.live and untried:
        if bpy.app.is_job_running("RENDER") or bpy.context.mode.startswith("EDIT"):
            return PAUSE
        _update(scene, untried)
    return None


# Other add-ons keep modal operators running for good, so only those that edit or read motion are waited for.
BUSY_OPERATORS = ("TRANSFORM_OT", "POSE_OT", "GRAPH_OT", "ANIM_OT", "INTENTIONALITY_OT")


def _update(scene: Any, untried: set[tuple[str, str]]) -> None:
    _tried.update(untried)
    try:
        analysis = analyze(read_scene(scene, stale_objects(scene)), scene.intentionality.method)
    except InputError:
        return  # it stays stale, and the button says why
    markers.write_result(scene, analysis)
    names = [agent.name for agent in analysis.agents]
    _tried.difference_update({state for state in untried if state[0] in names})
    analyzed(scene, names)
    check(scene)
    redraw()


def _look_soon(seconds: float) -> None:
    if bpy.app.timers.is_registered(look):
        bpy.app.timers.unregister(look)
    bpy.app.timers.register(look, first_interval=seconds)


@persistent
def _on_update(_scene: Any, depsgraph: Any) -> None:
    if depsgraph.id_type_updated("ACTION"):
        for update in depsgraph.updates:
            if isinstance(update.id, bpy.types.Action):
                _edited_actions.add(update.id.original.session_uid)
                _fingerprints.forget(update.id.original.session_uid)
    view.invalidate()
    cast.forget()
    _look_soon(PAUSE)


@persistent
def _on_undo(*_: Any) -> None:
    _fingerprints.forget()
    _edited_actions.clear()
    view.invalidate()
    cast.forget()
    _look_soon(PAUSE)


@persistent
def _on_load(*_: Any) -> None:
    _stale.clear()
    _tried.clear()
    view.forget()
    _on_undo()


@persistent
def _on_save(*_: Any) -> None:
    """Save each result with its fingerprint, so that an edit made without the add-on is noticed too."""
    for scene in bpy.data.scenes:
        if view.current(scene) is not None:
            check(scene)


HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _on_update),
    (bpy.app.handlers.undo_post, _on_undo),
    (bpy.app.handlers.redo_post, _on_undo),
    (bpy.app.handlers.load_post, _on_load),
    (bpy.app.handlers.save_pre, _on_save),
)


def register() -> None:
    for handlers, handler in HANDLERS:
        handlers.append(handler)
    _on_load()


def unregister() -> None:
    for handlers, handler in HANDLERS:
        handlers.remove(handler)
    if bpy.app.timers.is_registered(look):
        bpy.app.timers.unregister(look)
    view.forget()
