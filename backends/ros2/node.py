"""A ROS node of our own, beside any that the user's program has."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

from wordbind.errors import WordbindError

DISCOVERY = 5.0  # seconds within which another node is found, if it is there


def ros(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise WordbindError(
            f"ROS 2 cannot be loaded ({error}); source its setup.bash, and install wordbind for that same Python"
        ) from error


@contextmanager
def node(purpose: str) -> Iterator[Any]:
    """Its callbacks run on a thread of its own. Its context is its own too, so rclpy leaves the signals to us."""
    rclpy, done = ros("rclpy"), threading.Event()
    with ExitStack() as stack:
        context = rclpy.Context()
        context.init(args=[], initialize_logging=False)
        stack.callback(context.try_shutdown)
        name = f"wordbind_{purpose}_{secrets.token_hex(3)}"
        made = rclpy.create_node(name, context=context, enable_rosout=False, start_parameter_services=False)
        stack.callback(made.destroy_node)
        executor = ros("rclpy.executors").SingleThreadedExecutor(context=context)
        stack.callback(executor.shutdown)
        executor.add_node(made)

        def spin() -> None:
            while not done.is_set():
                executor.spin_once(0.05)

        (thread := threading.Thread(target=spin, name=name, daemon=True)).start()
        stack.callback(thread.join)
        stack.callback(done.set)
        yield made


def topic_name(text: str) -> str:
    """In full, or an error if it cannot be one."""
    name = "/" + text.strip("/")
    try:
        ros("rclpy.validate_full_topic_name").validate_full_topic_name(name)
    except ros("rclpy.exceptions").InvalidTopicNameException as error:
        raise WordbindError(f"'{text}' is no ROS name, which has letters, digits and _ between slashes") from error
    return name


def other_topics(node: Any, kind: str, besides: str) -> str:
    """Those of a type such as "JointState", as the end of a message."""
    known = node.get_topic_names_and_types()
    found = [name for name, kinds in known if name != besides and any(each.endswith(f"/{kind}") for each in kinds)]
    return f"there is {', '.join(found)}" if found else "is the robot running, and in this ROS_DOMAIN_ID?"


def soon(condition: Callable[[], object], seconds: float = DISCOVERY) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return bool(condition())
