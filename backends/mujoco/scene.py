"""The simulated world: an arm with servos, on a floor, and an obstacle that starts far away."""

from typing import Any

import mujoco
import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.urdf_arm import URDFArm

STEP = 0.0025  # seconds
ARMATURE = 0.1  # kg m^2 of a geared motor
OBSTACLE = 0.05  # metres, its radius
SHAPE, STICK = 1, 2  # contact bits: the URDF's shapes meet each other and the world, but sticks only the world
HIDDEN = 3  # a group of shapes that is not drawn
CANDIDATES = 300


def scene(arm: URDFArm, poses: Floats) -> Any:
    """A MuJoCo model in which these poses are in view, and above the floor."""
    spec, points = arm.bodies.spec.copy(), _link_positions(arm, poses).reshape(-1, 3)
    spec.option.timestep, spec.option.integrator = STEP, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    reach = np.linalg.norm(np.ptp(points, axis=0))
    for body in spec.bodies[1:]:
        body.gravcomp = 1  # as the controller of a real arm has
        _dress(body, radius=0.03 * reach * (0.5 if body.name in arm.hand else 1))
    for joint in spec.joints:
        joint.armature = ARMATURE
    for name in arm.joints:
        spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=1)
    spec.body(arm.tip).add_site(name="tip", size=[0.012 * reach] * 3, rgba=(0.1, 0.45, 0.9, 1))

    world, solid = spec.worldbody, {"contype": 0, "conaffinity": SHAPE | STICK}
    lowest = points[:, 2].min()
    height = lowest - 0.3 * reach * bool(lowest < -1e-6 or arm.chain.pose(poses)[:, 2].min() < 0.1 * reach)
    _paint(spec)
    world.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 0.1), pos=(0, 0, height), material="_floor", **solid)
    obstacle = world.add_body(name="_obstacle", mocap=True, pos=(100, 0, -100))
    obstacle.add_geom(name="_obstacle", size=[OBSTACLE] * 3, rgba=(0.8, 0.2, 0.2, 1), **solid)
    spec.stat.center, spec.stat.extent = (points.min(axis=0) + points.max(axis=0)) / 2, reach
    hand = arm.chain.pose(poses)[0]
    spec.visual.global_.azimuth = np.degrees(np.arctan2(hand[1], hand[0])) + 130  # from the front and one side
    spec.visual.global_.elevation = -18
    return spec.compile()


def ready_pose(arm: URDFArm) -> Floats:
    """The middle of each joint's range, if the hand is free there and easy to move. Otherwise the nearest such pose."""
    ranges = np.minimum(np.diff(arm.limits)[:, 0], 360) * (np.arange(len(arm.joints)) < arm.chain.width)
    poses = arm.home + ranges * np.random.default_rng(0).uniform(-0.35, 0.35, (CANDIDATES, len(ranges)))
    poses[0] = arm.home
    hands = np.array([arm.chain.position(poses + step) for step in np.eye(len(ranges) + 1, len(ranges))])
    ease = np.linalg.svd((hands[:-1] - hands[-1]).transpose(1, 0, 2)[:, : arm.chain.width], compute_uv=False)[:, -1]
    heights = _link_positions(arm, poses)[:, :, 2]
    upright = (heights.min(axis=1) >= -1e-6) & (hands[-1, :, 2] > 0.3 * heights.max())
    elbow = arm.bodies.model.joint(arm.joints[: arm.chain.width][:3][-1]).bodyid[0]
    elbow_up = heights[:, elbow] > 0.7 * hands[-1, :, 2]
    good = np.column_stack([elbow_up, ease > 0.6 * ease.max(), upright])
    ranked = np.lexsort([np.linalg.norm(poses - arm.home, axis=1), *~good.T])
    return np.array(next((poses[n] for n in ranked if not arm.objection(poses[[n]])), arm.home))


def _link_positions(arm: URDFArm, poses: Floats) -> Floats:
    """`(poses, links, 3)`."""
    model = arm.bodies.model
    data, positions = mujoco.MjData(model), []
    for qpos in arm.bodies.qpos(poses * arm.si):
        data.qpos[:] = qpos
        mujoco.mj_kinematics(model, data)
        positions.append(data.xpos.copy())
    return np.array(positions)


def _dress(body: Any, radius: float) -> None:
    """Show a link by its visual shapes, or else those that collide, or else as sticks to the links that it carries."""
    looks = [geom for geom in body.geoms if not geom.contype]
    for geom in body.geoms:
        if geom.contype and looks:
            geom.group = HIDDEN
    if body.geoms:
        return
    stick = {"contype": STICK, "conaffinity": 0, "density": 0}
    for child in body.bodies:
        if np.linalg.norm(child.pos) > 1e-3:
            ends = (0, 0, 0, *child.pos)
            body.add_geom(
                type=mujoco.mjtGeom.mjGEOM_CAPSULE, fromto=ends, size=[radius] * 3, rgba=(0.9, 0.9, 0.93, 1), **stick
            )
    if body.joints:
        body.add_geom(size=[1.3 * radius] * 3, rgba=(0.2, 0.23, 0.3, 1), **stick)


def _paint(spec: Any) -> None:
    textures, patterns, size = mujoco.mjtTexture, mujoco.mjtBuiltin, {"width": 64, "height": 64}
    sky, tile = (0.96, 0.97, 0.98), (0.66, 0.69, 0.73)
    spec.add_texture(type=textures.mjTEXTURE_SKYBOX, builtin=patterns.mjBUILTIN_FLAT, rgb1=sky, rgb2=sky, **size)
    spec.add_texture(
        name="_floor",
        type=textures.mjTEXTURE_2D,
        builtin=patterns.mjBUILTIN_CHECKER,
        rgb1=tile,
        rgb2=np.add(tile, 0.04),
        **size,
    )
    floor = spec.add_material(name="_floor", texrepeat=(5, 5), texuniform=True, specular=0)
    floor.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "_floor"
    # The shadow falls straight down, which shows how far away the hand is.
    spec.worldbody.add_light(
        pos=(0, 0, 3), dir=(0, 0, -1), type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, diffuse=[0.4] * 3
    )
    spec.visual.headlight.ambient, spec.visual.quality.shadowsize = [0.45] * 3, 1024
