"""Reading a URDF: a robot as a tree of links and joints. What is wrong with one is a ValueError."""

import logging
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.chain import Fixed
from wordbind.models.robots.meshes import outline
from wordbind.models.robots.rotations import from_roll_pitch_yaw

MOVING = ("revolute", "continuous", "prismatic")
GRIPPING = re.compile("finger|grip|jaw|claw|knuckle|thumb", re.IGNORECASE)


class Mimic(NamedTuple):
    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class Joint:
    """In radians and metres. One that follows no other mimics itself."""

    name: str
    kind: str
    parent: str
    child: str
    origin: Fixed
    axis: Floats
    limits: tuple[float, float]
    mimic: Mimic


class Tree:
    def __init__(self, urdf: str | bytes) -> None:
        self.root = parse(urdf)
        self.links = [link.get("name", "") for link in self.root.findall("link")]
        found = [_joint(element) for element in self.root.findall("joint")]
        self.joints = {joint.name: joint for joint in found}
        self._above = {joint.child: joint for joint in found}
        for joint in found:
            if absent := {joint.parent, joint.child} - set(self.links):
                raise ValueError(f"the URDF's joint '{joint.name}' joins '{absent.pop()}', which is none of its links")
            if self.joints[joint.name] is not joint:
                raise ValueError(f"the URDF has two joints called '{joint.name}'")
            if self._above[joint.child] is not joint:
                raise ValueError(f"the URDF has a cycle: its link '{joint.child}' has two parents")
        self._paths = {link: self._path(link) for link in self.links}

    def path(self, link: str) -> list[Joint]:
        """The joints from the root to a link."""
        if link not in self._paths:
            raise ValueError(f"the URDF has no link '{link}'; those at its ends are {', '.join(self.leaves())}")
        return self._paths[link]

    def leaves(self) -> list[str]:
        parents = {joint.parent for joint in self.joints.values()}
        return [link for link in self.links if link not in parents]

    def driver(self, joint: Joint) -> Mimic:
        """The free joint that a joint follows in the end, which may be itself."""
        found = Mimic(joint.name)
        for _ in self.joints:
            name, multiplier, offset = self.joints[found.joint].mimic
            if name == found.joint:
                return found
            if name not in self.joints or self.joints[name].kind not in MOVING:
                raise ValueError(f"the URDF's joint '{found.joint}' mimics '{name}', which is no moving joint")
            found = Mimic(name, found.multiplier * multiplier, found.multiplier * offset + found.offset)
        raise ValueError(f"the URDF has a cycle of mimic joints at '{joint.name}'")

    def moving(self, link: str) -> list[str]:
        return [joint.name for joint in self.path(link) if joint.kind != "fixed"]

    def only_tip(self) -> str:
        """Of a robot that is one arm, the end of its last link, whatever fingers that has."""
        arm = [name for name, joint in self.joints.items() if joint.kind != "fixed" and not GRIPPING.search(name)]
        ends = [link for link in self.links if arm and set(self.moving(link)) == set(arm)]
        if not ends:
            raise ValueError(f"say with --tip which link is the hand; the URDF's ends are {', '.join(self.leaves())}")
        return max(ends, key=lambda link: (bool(re.search("tcp|tool|eef|effector", link)), len(self.path(link))))

    def _path(self, link: str) -> list[Joint]:
        path: list[Joint] = []
        while joint := self._above.get(link):
            if len(path) == len(self.joints):
                raise ValueError(f"the URDF has a cycle through its link '{link}'")
            path.append(joint)
            link = joint.parent
        return path[::-1]


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, name: str, *identifiers: str) -> None:
        raise ValueError("the URDF has a DOCTYPE, whose entities could grow without bound; take it out")


def parse(urdf: str | bytes) -> Element:
    try:
        root = ElementTree.fromstring(urdf.strip(), ElementTree.XMLParser(target=_Builder()))
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"the URDF is not XML: {error}") from error
    if root.tag != "robot":
        raise ValueError(f"a URDF holds a <robot>, not a <{root.tag}>")
    if any("xacro" in element.tag for element in root.iter()):
        raise ValueError("the URDF holds xacro macros; expand it with `xacro` first")
    return root


def numbers(element: Element | None, attribute: str, *default: float) -> list[float]:
    """As many finite numbers as there are defaults."""
    if element is None or (text := element.get(attribute)) is None:
        return list(default)
    try:
        found = [float(word) for word in text.split()]
    except ValueError:
        found = []
    if len(found) != len(default) or not np.isfinite(found).all():
        raise ValueError(
            f"the URDF has <{element.tag} {attribute}={text[:40]!r}>, which needs {len(default)} number(s)"
        )
    return found


def origin_of(element: Element) -> Fixed:
    origin = element.find("origin")
    return Fixed(numbers(origin, "xyz", 0, 0, 0), from_roll_pitch_yaw(*numbers(origin, "rpy", 0, 0, 0)))


def _joint(element: Element) -> Joint:
    name, kind = element.get("name", ""), element.get("type", "")
    parent, child = ("" if (end := element.find(tag)) is None else end.get("link", "") for tag in ("parent", "child"))
    limit, mimic = element.find("limit"), element.find("mimic")
    axis = np.array(numbers(element.find("axis"), "xyz", 1, 0, 0) if kind in MOVING else (1, 0, 0))
    [low], [high] = numbers(limit, "lower", 0), numbers(limit, "upper", 0)
    if kind == "continuous" or limit is None or not {"lower", "upper"} & limit.attrib.keys():
        low, high = -math.inf, math.inf
    if not axis.any() or low > high:
        raise ValueError(f"the URDF's joint '{name}' has {'its limits reversed' if axis.any() else 'no axis'}")
    followed = name if mimic is None else mimic.get("joint", "")
    return Joint(
        name,
        kind,
        parent,
        child,
        origin_of(element),
        axis / np.linalg.norm(axis),
        (low, high),
        Mimic(followed, *numbers(mimic, "multiplier", 1), *numbers(mimic, "offset", 0)),
    )


def reduced(urdf: str | bytes, folder: Path | None = None) -> str:
    """Only its links, joints and colours, so that it is small and needs no other file.

    A collision mesh that is found from its `folder` becomes a `<hull points="x y z x y z ...">`. Other meshes go.
    """
    root, lost = parse(urdf), []
    root[:] = [element for element in root if element.tag in ("link", "joint", "material")]
    for link in root.findall("link"):
        for mesh in link.findall("collision/geometry/mesh"):
            if folder and (points := outline(mesh.get("filename", ""), folder)) is not None:
                text = " ".join(f"{number:.4f}" for number in (points * numbers(mesh, "scale", 1, 1, 1)).ravel())
                mesh.tag, mesh.attrib = "hull", {"points": text}
            else:
                lost.append(mesh.get("filename"))
        link[:] = [part for part in link if part.find("geometry/mesh") is None]
    if lost:
        logging.getLogger("wordbind").info(
            "whether the arm hits itself is judged without %d of the URDF's meshes, such as %s: "
            "that takes their STL or OBJ files, and the extra 'sim'",
            len(lost),
            lost[0],
        )
    for element in root.iter():
        element.text = element.tail = None
    return ElementTree.tostring(root, encoding="unicode")
