"""An iCub's arm as a URDF without shapes, which the simulation draws as sticks."""

import math

from wordbind.models.kinematics import Arm
from wordbind.models.robots.icub import JOINTS, TORSO
from wordbind.models.robots.urdf_arm import URDFArm


def stick_figure(arm: Arm) -> URDFArm:
    """The iCub's seven joints. Each link of its table is a turn, and then a fixed step to the next."""
    steps = [("fixed", "base", "0 0 0", "{} {} {}".format(*arm.base), "")]
    for name, link in zip((*TORSO, *JOINTS), arm.links, strict=True):
        limit = f'<axis xyz="0 0 1"/><limit lower="{math.radians(link.low)}" upper="{math.radians(link.high)}"/>'
        steps.append(
            ("fixed" if name in TORSO else "revolute", name, "0 0 0", f"0 0 {math.radians(link.offset)}", limit)
        )
        steps.append(
            ("fixed", f"after_{name}", f"{link.a / 1000} 0 {link.d / 1000}", f"{math.radians(link.alpha)} 0 0", "")
        )
    parts, parent = ['<link name="root"/>'], "root"
    for kind, name, shift, turn, rest in steps:
        ends = f'<parent link="{parent}"/><child link="{name}"/><origin xyz="{shift}" rpy="{turn}"/>'
        parts.append(f'<link name="{name}"/><joint name="{name}" type="{kind}">{ends}{rest}</joint>')
        parent = name
    return URDFArm(f'<robot name="icub">{"".join(parts)}</robot>', parent)
