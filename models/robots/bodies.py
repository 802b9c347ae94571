"""A URDF's links as solid bodies in MuJoCo, which only the extra `sim` installs."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import mujoco
import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.urdf import MOVING, Tree, origin_of, parse

TOUCH = 0.002  # metres by which two shapes may overlap and only touch
SAMPLES = 100  # random poses, which show the shapes that overlap by design
COMPILER = {
    "discardvisual": "false",
    "fusestatic": "false",  # fusing would delete the tip
    "balanceinertia": "true",
    "boundmass": "0.01",
    "boundinertia": "1e-5",
}


class Bodies:
    """The links of a tree in which only `joints`, and those that mimic them, move. Values are radians and metres.

    Args:
        hand: Links that may touch each other, as fingers do.

    Attributes:
        spec: For a simulation to add to. It leaves out the contacts that are no collision.
    """

    def __init__(self, urdf: str, joints: Sequence[str], hand: Sequence[str]) -> None:
        tree, root = Tree(urdf), parse(urdf)
        drivers = {name: tree.driver(joint) for name, joint in tree.joints.items() if joint.kind in MOVING}
        drivers = {name: driver for name, driver in drivers.items() if driver.joint in joints}
        self.spec = _spec(root, drivers)
        self.model = self.spec.compile()
        order = [drivers[self.model.joint(number).name] for number in range(self.model.njnt)]
        self._columns = [joints.index(each.joint) for each in order]
        self._multipliers, self._offsets = np.array([(each.multiplier, each.offset) for each in order]).T

        low, high = np.nan_to_num([tree.joints[name].limits for name in joints], neginf=-np.pi, posinf=np.pi).T
        poses = np.random.default_rng(0).uniform(low, high, (SAMPLES, len(joints)))
        met = Counter(pair for pairs in self._overlaps(poses, 0) for pair in pairs)
        moving = {link: set(tree.moving(link)) for link in sorted(tree.links)}
        spared = set(combinations(sorted(hand), 2))
        for first, second in combinations(moving, 2):
            between, share = len(moving[first] ^ moving[second]), met[first, second] / SAMPLES
            # Shapes that are drawn generously overlap at their own joint, and often across the next one too.
            if between == 1 or share > (0.5 if between == 2 and moving[first] and moving[second] else 0.9):
                spared.add((first, second))
        for first, second in sorted(spared):
            self.spec.add_exclude(bodyname1=first, bodyname2=second)
        self.model = self.spec.compile()

    def qpos(self, joints: Floats) -> Floats:
        """Every moving joint, in MuJoCo's order."""
        return np.asarray(joints[..., self._columns] * self._multipliers + self._offsets)

    def collision(self, poses: Floats) -> tuple[str, str] | None:
        """The first two links that hit each other in poses `(n, joints)`."""
        return next((min(pairs) for pairs in self._overlaps(poses, TOUCH)), None)

    def _overlaps(self, poses: Floats, depth: float) -> Iterator[set[tuple[str, str]]]:
        """For each pose that has any."""
        model, data = self.model, mujoco.MjData(self.model)
        for qpos in self.qpos(poses):
            data.qpos[:] = qpos
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            if data.ncon and len(bodies := model.geom_bodyid[data.contact.geom[data.contact.dist < -depth]]):
                names = [(model.body(first).name, model.body(second).name) for first, second in bodies]
                yield {(min(pair), max(pair)) for pair in names}


def _spec(root: Element, moving: Collection[str]) -> Any:
    """MuJoCo reads all of a URDF but our hulls."""
    for joint in root.findall("joint"):
        if joint.get("name") not in moving:
            joint.set("type", "fixed")
            joint[:] = [part for part in joint if part.tag != "mimic"]
    for shape in (*root.iter("visual"), *root.iter("collision")):
        shape.attrib.pop("name", None)  # which MuJoCo would want to be unique
    hulls = [(link, shape, hull) for link in root.findall("link") for shape in link for hull in shape.iter("hull")]
    for link, shape, _ in hulls:
        link.remove(shape)
    ElementTree.SubElement(ElementTree.SubElement(root, "mujoco"), "compiler", COMPILER)
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(root, encoding="unicode"))
    for number, (link, shape, hull) in enumerate(hulls):
        name, (shift, rotation) = f"hull_{number}", origin_of(shape)
        spec.add_mesh(name=name, uservert=[float(word) for word in hull.get("points", "").split()])
        place = {"pos": shift, "quat": np.roll(rotation, 1), "rgba": (0.9, 0.9, 0.93, 1)}
        spec.body(link.get("name")).add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, **place)
    return spec
