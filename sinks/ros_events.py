"""Events for other ROS 2 nodes."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack

from wordbind.backends.ros2.node import node, ros, topic_name
from wordbind.data.events import Event
from wordbind.data.item import Item
from wordbind.data.port import Port
from wordbind.runtime.sink import Sink
from wordbind.sinks.json_lines import as_json

BACKLOG = 1000
LINGER = 2.0  # seconds to wait at the end for a reader that has fallen behind


class RosEvents(Sink):
    """Publish each event on a topic, as a std_msgs/String that holds the line that `--json` prints."""

    def __init__(self, topic: str = "/wordbind/events", streams: Collection[str] | None = None) -> None:
        self.topic, self.streams = topic, streams

    def open(self, ports: Mapping[str, Port]) -> None:
        self.ports, self._text, topic = ports, ros("std_msgs.msg").String, topic_name(self.topic)
        self._held = ExitStack()
        self._publisher = self._held.enter_context(node("events")).create_publisher(self._text, topic, BACKLOG)

    def write(self, stream: str, item: Item) -> None:
        if isinstance(item, Event):
            self._publisher.publish(self._text(data=as_json(stream, item, self.ports[stream])))

    def close(self) -> None:
        with self._held:
            self._publisher.wait_for_all_acked(ros("rclpy.duration").Duration(seconds=LINGER))
