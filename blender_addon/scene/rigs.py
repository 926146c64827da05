"""A rig, with its meshes and props, as one body."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..motion import kinematics, mass
from ..motion.clip import Body
from ..motion.mass_skeleton import bone_rods, is_humanoid, merge_light_bones, table_body
from ..motion.roles import body_bones
from ..motion.signals import lengths
from ..motion.skeleton import Skeleton
from . import movers, overrides, owners
from .baked import Baked
from .meshes import placement, read_surface
from .objects import MOVER_TRIANGLES, absences, shape_moves, shape_on, with_total_mass
from .placing import Placed, stack_tracks
from .playback import Wanted
from .skeletons import Anatomy, find_anatomy, follow
from .skin import follows_weights, is_skinned, weigh_skin

_PROP_SHARE = 0.1  # of the body's mass, at most: props are drawn large, but are carried with ease
_WORTH_MEASURING = 0.01  # of the volume: a smaller mesh that deforms, such as an eyebrow, just rides along
_RIGID_BODY_BONES = 5  # with no skin, rigid pieces on this many bones are a robot, and on fewer an outfit


class RigPlan:
    """What is known of a rig before the scene is played. Moments are in the rig's space, at rest."""

    def __init__(self, rig: Any, parts: Sequence[Any], meshes: Mapping[Any, Any], baked: Baked) -> None:
        self.source, self.bones = rig, baked.bones(rig)
        self.carried: dict[Any, np.ndarray] = {}  # parts with a track of their own, and their own moments
        fixed, loose, deforming = {}, {}, set()
        for part in parts:
            place, skinned = placement(part, rig, baked), is_skinned(part, rig)
            unusual = skinned and (place is None or place[0] or not follows_weights(part, rig))
            if unusual or movers.modifiers_deform(part, rig):
                deforming.add(part)
                fixed[part] = place or ("", np.array(rig.matrix_world.inverted_safe() @ part.matrix_world))
            elif place is None or (not skinned and overrides.get_mass(part) is not None):
                if len((surface := read_surface(meshes[part])).triangles):
                    self.carried[part] = mass.weigh(surface)[0]
            else:
                (fixed if skinned or place[0] else loose)[part] = place
        self.skin = weigh_skin(rig, self.bones, fixed or loose, meshes)
        self.parts = self.skin.parts if self.skin else []
        self.moments = (
            self.skin.moments.copy() if self.skin else np.zeros((0, len(self.bones.names) + 1, 4, 4))
        )
        self.deforming = self._worth_measuring(deforming.union(self.skin.irregular if self.skin else ()))
        given = {number: overrides.get_mass(bone) for number, bone in enumerate(rig.pose.bones)}
        self.given = {number: kilograms for number, kilograms in given.items() if kilograms is not None}
        weighted = np.flatnonzero(self.moments[:, :-1, 3, 3].sum(axis=0)).tolist()
        proxies = self.skin.proxies.values() if self.skin else ()
        weighted += [bone for proxy in proxies for bone in proxy.bones if bone >= 0]
        self.tracked = sorted({*body_bones(self.bones.names, self.bones.parents)[0], *weighted, *self.given})

    def _worth_measuring(self, deforming: set[Any]) -> list[Any]:
        volumes, joints = self.moments[..., 3, 3].sum(axis=1), self.bones.rest[:, :3, 3]
        found = []
        for part, moments, volume in zip(self.parts, self.moments, volumes, strict=True):
            if part in deforming:
                if (
                    moments[-1, 3, 3] > 0
                ):  # something other than weights moves it, so it goes with the nearest bone
                    distances = lengths(joints - mass.centre_of(moments[-1]))
                    moments[np.lexsort((distances, np.logical_not(self.bones.deforms)))[0]] += moments[-1]
                    moments[-1] = 0
                if volume > _WORTH_MEASURING * volumes.sum():
                    found.append(part)
        return found

    def ask(self, wanted: Wanted) -> None:
        wanted.objects.update((self.source, *self.carried))
        wanted.bones[self.source] = sorted({*self.tracked, *wanted.bones.get(self.source, ())})
        wanted.surfaces.update(self.deforming)

    def moves(self, placed: Placed) -> bool:
        return (
            not all(kinematics.is_still(placed.bones([bone])) for bone in self.tracked)
            or not all(kinematics.is_still(placed.world(obj)) for obj in (self.source, *self.carried))
            or any(shape_moves(*placed.solid(part)) for part in self.deforming)
        )

    def body(self, name: str, placed: Placed, up: np.ndarray) -> Body:
        track = placed.world(self.source)
        frame = kinematics.usual_frame(track)
        world = kinematics.matrix_at(track, frame)
        anatomy = find_anatomy(self.bones, world, up)
        skeleton = follow(self.bones, anatomy, placed.bones)
        is_clothed = self._has_flesh(anatomy, skeleton)
        if is_clothed:
            body = self._fleshed(name, placed, anatomy, skeleton.has_legs, frame)
        else:
            body = self._bare(name, placed, anatomy, skeleton, frame)
        body = replace(body, skeleton=skeleton, gaps=absences(kinematics.determinants(track) != 0))
        if self.given or any(overrides.get_mass(part) is not None for part in (*self.parts, *self.carried)):
            return replace(body, mass_model=mass.by_user(body.mass_model))
        return with_total_mass(body, overrides.get_mass(self.source))

    def _has_flesh(self, anatomy: Anatomy, skeleton: Skeleton) -> bool:
        """Whether the meshes are a body, and not just a hat and a sword on a bare skeleton."""
        volumes = self.moments[:, :-1, 3, 3]
        if not skeleton.has_legs:
            return bool(self.parts) and (volumes.any() or not movers.can_pose(self.source))
        core = sorted(anatomy.beyond(*anatomy.roles) - anatomy.beyond("head", "hand.L", "hand.R"))
        return (
            any(
                volume[core].any() and is_skinned(part, self.source)
                for part, volume in zip(self.parts, volumes, strict=True)
            )
            or np.count_nonzero(volumes.sum(axis=0)) >= _RIGID_BODY_BONES
        )

    def _with_given_masses(self, placed: Placed, frame: int) -> tuple[np.ndarray, dict[Any, np.ndarray]]:
        """Copies of the fixed and the carried moments, with the masses that the user gave the meshes."""

        def given(part: Any, moments: np.ndarray, space: Any) -> np.ndarray:
            kilograms, track = overrides.get_mass(part), placed.world(space)
            matrix = kinematics.matrix_at(track, min(frame, track.shape[-1] - 1))
            return moments.copy() if kilograms is None else mass.weighing(moments, kilograms, matrix)

        fixed = [
            given(part, moments, self.source) for part, moments in zip(self.parts, self.moments, strict=True)
        ]
        carried = {part: given(part, moments, part) for part, moments in self.carried.items()}
        return np.reshape(fixed, self.moments.shape), carried

    def _tracks(
        self, placed: Placed, moments: np.ndarray, carried: Mapping[Any, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of what has mass among the bones (heaviest first) and the carried: own moments, and tracks."""
        volumes = moments[:-1, 3, 3]
        bones = np.argsort(-volumes, kind="stable")[: np.count_nonzero(volumes)].tolist()
        objects = {obj: own for obj, own in {self.source: moments[-1], **carried}.items() if own[3, 3] > 0}
        own = mass.moved(moments[bones], np.linalg.inv(self.bones.rest[bones]))
        tracks = stack_tracks([placed.bones(bones), *(placed.world(obj)[None] for obj in objects)])
        return np.concatenate([own, np.reshape(list(objects.values()), (-1, 4, 4))]), tracks

    def _fleshed(self, name: str, placed: Placed, anatomy: Anatomy, has_legs: bool, frame: int) -> Body:
        assert self.skin is not None
        world = kinematics.matrix_at(placed.world(self.source), frame)
        moments, carried = self._with_given_masses(placed, frame)
        self._lighten_props(placed, anatomy, moments, carried)
        extra = self._give_bones_masses(moments, world)
        total = merge_light_bones(moments.sum(axis=0) + extra, anatomy.bones, anatomy.parents, self.given)
        own, tracks = self._tracks(placed, total, carried)
        usual = kinematics.usual_frame(tracks[0])
        body = mass.solid_body(name, own, tracks, usual, self.skin.model)
        if not has_legs:
            heaviest = np.vstack([self.bones.rest, np.eye(4)[None]])[
                total[:-1, 3, 3].argmax() if total[:-1].any() else -1
            ]
            matrix = kinematics.matrix_at(tracks[0], usual) @ np.linalg.inv(heaviest)
            body = replace(body, shape=shape_on(body, usual, self.skin.surface, matrix, MOVER_TRIANGLES))
        if self.deforming:
            body = replace(body, mass_model=f"{body.mass_model}, measured on each frame")
        corrections = [each for part in self.parts for each in self._correction(part, placed, frame)]
        if not corrections:
            return body
        return replace(body, centre=mass.together([mass.centre_over_time(own, tracks), *corrections])[1])

    def _correction(self, part: Any, placed: Placed, frame: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """A mesh's true volume and centre, and as a negative what the sums over bones made of it."""
        assert self.skin is not None
        if part in self.deforming:
            volumes, centres = placed.solid(part)
        elif proxy := self.skin.proxies.get(part):
            tracks = [
                placed.bones([bone]) if bone >= 0 else placed.world(self.source)[None] for bone in proxy.bones
            ]
            volumes, centres = proxy.centre_over_time(stack_tracks(tracks))
        else:
            return []
        moments = self._with_given_masses(placed, frame)[0][self.parts.index(part)]
        if not moments.any():
            return []
        summed_volumes, summed_centres = mass.centre_over_time(*self._tracks(placed, moments, {}))
        # Its share is what the cells gave it, which counts no overlap twice.
        share = moments[:, 3, 3].sum() / mass.weigh_quickly(self.skin.surfaces[part])[0][3, 3]
        return [(volumes * share, centres), (-summed_volumes, summed_centres)]

    def _lighten_props(
        self, placed: Placed, anatomy: Anatomy, moments: np.ndarray, carried: dict[Any, np.ndarray]
    ) -> None:
        hands = {self.bones.names[bone] for bone in anatomy.beyond("hand.L", "hand.R")}
        pieces = [(part, own, self.source) for part, own in zip(self.parts, moments, strict=True)]
        props, held, rest = [], 0.0, 0.0
        for part, own, space in pieces + [(part, own, part) for part, own in carried.items()]:
            volume = own[..., 3, 3].sum() * np.abs(kinematics.determinants(placed.world(space))).max()
            tie = None if is_skinned(part, self.source) else owners.holder(part)
            if tie and tie[1] in hands and overrides.get_mass(part) is None:
                props.append(own)
                held += volume
            else:
                rest += volume
        if held > _PROP_SHARE * rest > 0:
            for own in props:
                own *= _PROP_SHARE * rest / held

    def _give_bones_masses(self, moments: np.ndarray, world: np.ndarray) -> np.ndarray:
        """Rescale the bones that the user weighed. Returns a point for each that has no flesh to rescale."""
        extra = np.zeros(moments.shape[1:])
        for bone, kilograms in self.given.items():
            if moments[:, bone].any():
                moments[:, bone] = mass.weighing(moments[:, bone], kilograms, world)
            else:
                middle = self.bones.rest[bone, :3] @ [0, self.bones.lengths[bone] / 2, 0, 1]
                extra[bone] = mass.weighing(mass.point_moments(middle[None], np.ones(1))[0], kilograms, world)
        return extra

    def _bare(self, name: str, placed: Placed, anatomy: Anatomy, skeleton: Skeleton, frame: int) -> Body:
        if not is_humanoid(skeleton):
            moments = np.zeros((1, *self.moments.shape[1:]))
            rest = self.bones.rest[anatomy.bones]
            moments[0, anatomy.bones] = bone_rods(rest, self.bones.lengths[anatomy.bones], anatomy.parents)
            extra = self._give_bones_masses(moments, kinematics.matrix_at(placed.world(self.source), frame))
            own, tracks = self._tracks(placed, moments[0] + extra, {})
            return mass.solid_body(name, own, tracks, kinematics.usual_frame(tracks[0]), "bone lengths")
        places = {bone: place for place, bone in enumerate(anatomy.bones)}
        body = table_body(
            name, skeleton, {places[bone]: kg for bone, kg in self.given.items() if bone in places}
        )
        moments, carried = self._with_given_masses(placed, frame)
        moments[:, -1] = 0
        own, tracks = self._tracks(placed, moments.sum(axis=0), carried)
        if not len(own):
            return body
        props = mass.solid_body(name, own, tracks, kinematics.usual_frame(tracks[0]), "")
        chosen = any(overrides.get_mass(part) is not None for part in (*self.parts, *carried))
        factor = 1.0 if chosen else min(1.0, _PROP_SHARE * body.masses.sum() / props.masses.sum())
        return mass.with_points(body, props.masses * factor, props.positions)
