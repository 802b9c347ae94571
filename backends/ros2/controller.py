"""A joint trajectory controller's topic. It gives no reply, even when it rejects a trajectory."""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from wordbind.backends.ros2.node import other_topics, ros, soon, topic_name
from wordbind.errors import WordbindError
from wordbind.models.arrays import Floats

HEARTBEAT = 0.1  # seconds. DDS goes on listing a killed process for a long time, so those that live say so
SILENCE = 1.0  # seconds after which another wordbind is taken to be gone


class Controller:
    """
    Attributes:
        joints: Those that it moves, or none if it does not tell.
    """

    def __init__(self, node: Any, name: str) -> None:
        self.node, self.name = node, topic_name(name).removesuffix("/joint_trajectory")
        self._messages, self._rival_at = ros("trajectory_msgs.msg"), -math.inf
        topic, text = f"{self.name}/joint_trajectory", ros("std_msgs.msg").String
        self._publisher = node.create_publisher(self._messages.JointTrajectory, topic, 1)
        self._heart = node.create_publisher(text, f"{self.name}/wordbind", 1)
        node.create_subscription(text, f"{self.name}/wordbind", self._hear, 10)
        self._beat, self._held = text(data=node.get_name()), ExitStack()
        if not soon(self._publisher.get_subscription_count):
            raise WordbindError(f"no controller listens on {topic}; {other_topics(node, 'JointTrajectory', topic)}")
        self.joints = self._ask_joints()
        soon(self.fault, SILENCE)

    def announce(self) -> None:
        """Tell any other wordbind, until closed, that the controller is taken."""
        self._held.callback(self.node.create_timer(HEARTBEAT, lambda: self._heart.publish(self._beat)).cancel)

    def close(self) -> None:
        self._held.close()

    def fault(self) -> str | None:
        if time.monotonic() - self._rival_at < SILENCE:
            return f"another wordbind is using {self.name}; end it first"
        return None if self._publisher.get_subscription_count() else f"{self.name} has stopped listening"

    def send(self, joints: Sequence[str], times: Floats, positions: Floats) -> None:
        """In place of the last trajectory. Times are seconds from now, under 1; positions are radians and metres."""
        trajectory = self._messages.JointTrajectory(joint_names=list(joints))  # a stamp of zero means now
        for seconds, row in zip(times, positions, strict=True):
            point = self._messages.JointTrajectoryPoint(positions=row.tolist())
            point.time_from_start.nanosec = round(seconds * 1e9)
            trajectory.points.append(point)
        self._publisher.publish(trajectory)

    def _ask_joints(self) -> list[str]:
        service = ros("rcl_interfaces.srv").GetParameters
        client = self.node.create_client(service, f"{self.name}/get_parameters")
        if not soon(client.service_is_ready, SILENCE):
            return []
        answer = client.call_async(service.Request(names=["joints"]))
        return (
            [name for value in answer.result().values for name in value.string_array_value] if soon(answer.done) else []
        )

    def _hear(self, beat: Any) -> None:
        if beat.data != self.node.get_name():
            self._rival_at = time.monotonic()
