"""A ROS 2 robot's joint states, and its description."""

import math
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from wordbind.arms import described, unused
from wordbind.backends.ros2.node import node, other_topics, ros, soon, topic_name
from wordbind.data.facts import Facts, Group
from wordbind.errors import WordbindError
from wordbind.files import StrPath
from wordbind.live.feed import Feed
from wordbind.live.session import LOG
from wordbind.sources.streams import UNIX

RATE = 100.0  # rows a second that are enough, of the thousand that some robots send
GATHERING = 0.7  # seconds in which to hear from every publisher: a gripper often has its own
DESCRIPTION = 2.0  # seconds to wait for it


class RosJoints(Feed):
    """The joints on a topic of JointState, matched by name, in radians and metres.

    Args:
        urdf: A file, in place of the `robot_description` beside the topic. With neither, the arm has no geometry.
        tip: The link that is the hand, if the robot has more than one arm.

    Attributes:
        latest: Each joint's position and stamp.
    """

    def __init__(self, topic: str = "/joint_states", urdf: StrPath | None = None, tip: str | None = None) -> None:
        super().__init__()
        self.topic, self.urdf, self.tip = topic, urdf, tip
        self._held = ExitStack()

    def open(self, stream: str) -> None:
        if stream != "joints":
            raise WordbindError(f"RosJoints gives joints, not {stream}")
        self.latest: dict[str, tuple[float, float]] = {}
        self._columns: tuple[str, ...] = ()
        self.ended, self._delivered_at, descriptions = False, -math.inf, list[str]()
        self.topic, qos = topic_name(self.topic), ros("rclpy.qos")
        self.node = self._held.enter_context(node("arm"))
        kept = qos.QoSProfile(depth=1, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        beside, text = self.topic.rpartition("/")[0] + "/robot_description", ros("std_msgs.msg").String
        self.node.create_subscription(text, beside, lambda message: descriptions.append(message.data), kept)
        state = ros("sensor_msgs.msg").JointState
        self.node.create_subscription(state, self.topic, self._hear, qos.qos_profile_sensor_data)
        if not soon(lambda: self.latest):
            others = other_topics(self.node, "JointState", self.topic)
            raise WordbindError(f"no named joint positions arrive on {self.topic}; {others}")
        time.sleep(GATHERING)
        soon(lambda: self.urdf or descriptions, DESCRIPTION)
        self.facts = self._describe(Path(self.urdf) if self.urdf else descriptions[-1] if descriptions else None)
        self._columns = self.facts.columns

    def close(self) -> None:
        self._held.close()
        super().close()

    def _describe(self, urdf: Path | str | None) -> Facts:
        def facts(names: list[str]) -> Facts:
            bare = Facts(RATE, units="rad").grouped(Group("joints", tuple(names), "rad"))
            return described(bare, urdf, self.tip) if urdf else bare

        names = sorted(self.latest.copy())
        if not urdf:
            LOG.info("the robot gives no description, so its joints are learned as they are (see --urdf)")
            return facts(names)
        if others := unused(facts(names)):
            LOG.info("leaving out %s, which are no part of the arm", ", ".join(others))
        return facts([name for name in names if name not in others])

    def _hear(self, state: Any) -> None:
        if len(state.name) != len(state.position):  # velocities or efforts alone
            return
        arrival, sent = time.monotonic(), state.header.stamp.sec + state.header.stamp.nanosec / 1e9
        for name, position in zip(state.name, state.position, strict=True):
            self.latest[name] = position, sent or arrival
        # A row is due with the publisher that has most of the joints, which is the arm's.
        leads = 2 * len(set(state.name).intersection(self._columns)) >= max(1, len(self._columns))
        moment = sent if sent > UNIX else arrival  # simulated time runs at any rate
        if leads and not 0 <= moment - self._delivered_at < 0.7 / RATE:
            self._delivered_at = moment
            self.deliver(np.array([[self.latest[name][0] for name in self._columns]]), np.array([moment]))
