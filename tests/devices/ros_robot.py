"""A simulated arm behind a trajectory topic, as a process:  python ros_robot.py LOG [--bare]

The controller is our own stand-in for ros2_control's, with its rules for what it rejects. Each line of standard input
is what a person does, as JSON. Each line of the log is the time, the hand's place, the force on the obstacle, and how
many points the last trajectory had. With --bare it publishes no description and tells no parameters.
"""

import json
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from wordbind.sources import SimulatedArm

arm, driven, log = SimulatedArm(), ExitStack(), Path(sys.argv[1]).open("w", buffering=1)  # noqa: SIM115
names, si = list(arm.kinematics.joints), arm.kinematics.si
trajectory, gesture, points = None, [], 0


def take(message):
    global trajectory, points
    times = [0, *(point.time_from_start.sec + point.time_from_start.nanosec / 1e9 for point in message.points)]
    if sorted(message.joint_names) != sorted(names) or len(times) < 2 or min(np.diff(times)) <= 0:
        return
    if trajectory is None:
        driven.enter_context(arm.driven())
    rows = np.array([point.positions for point in message.points])[:, [message.joint_names.index(n) for n in names]]
    trajectory, points = (time.monotonic() + np.array(times), np.vstack([arm.physics.targets, rows / si])), len(rows)


def obey_the_person():
    for line in sys.stdin:
        order = json.loads(line)
        if "obstacle" in order:
            arm.physics.obstruct(order["obstacle"])
        if "guide" in order:
            gesture.extend([*order["guide"], None])


def publish(positions):
    """In an order of its own, and the gripper apart, as real robots do."""
    for part in (slice(-2, None, -1), slice(-1, None)):
        state = JointState(name=names[part], position=positions[part].tolist())
        state.header.stamp = node.get_clock().now().to_msg()
        states.publish(state)


rclpy.init()
node = rclpy.create_node("arm_controller", start_parameter_services="--bare" not in sys.argv)
node.declare_parameter("joints", names[::-1])
node.create_subscription(JointTrajectory, "/arm_controller/joint_trajectory", take, 1)
states = node.create_publisher(JointState, "/joint_states", 10)
if "--bare" not in sys.argv:
    kept = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_publisher(String, "/robot_description", kept).publish(String(data=arm.kinematics.urdf))
threading.Thread(target=obey_the_person, daemon=True).start()
due = time.monotonic()
while True:
    if gesture:
        trajectory = driven.close()
        arm.hold(gesture.pop(0))
    elif trajectory:
        arm.command(np.array([[np.interp(due, trajectory[0], column) for column in trajectory[1].T]]))
    publish(arm.advance())
    print(time.monotonic(), *arm.physics.hand, arm.physics.force, points, file=log)
    due += 0.01
    rclpy.spin_once(node, timeout_sec=0)
    while (left := due - time.monotonic()) > 0:
        rclpy.spin_once(node, timeout_sec=left)
