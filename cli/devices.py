"""wordbind devices, and the options that choose among them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import click

from wordbind.cli.options import PATH, bundled
from wordbind.cli.terminal import say
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    from pathlib import Path
    from threading import Event

    from wordbind.backends.arm import ArmBackend
    from wordbind.data.facts import Facts, Side
    from wordbind.live.feed import Feed


@click.command()
def devices() -> None:
    """List the microphones and speakers."""
    from wordbind.backends.portaudio import Direction, cards, portaudio

    titles: dict[Direction, str] = {"input": "Microphones", "output": "Speakers"}
    with portaudio() as audio:
        for direction, title in titles.items():
            found = cards(audio, direction)
            click.echo(f"{title}:" if found else f"{title}: none")
            for card in found:
                click.echo(f"{card.number:4}  {card.name}, {card.rate} Hz" + " (default)" * card.default)


class Robot(NamedTuple):
    """An arm: what reads its joints, what moves it, and any stop button of its own."""

    joints: Feed
    arm: str | ArmBackend
    stop: Event | None = None


@dataclass(frozen=True)
class Devices:
    mic: str | None
    arm: str | None
    torso: str | None
    hand: str | None
    touch: str | None
    sensors: str | None
    streams: tuple[str, ...]
    side: Side | None
    hardware: str | None
    sim: str | None
    tip: str | None
    ros: str | None
    controllers: tuple[str, ...]
    urdf: Path | None
    episodes: str | None

    def robot(self) -> Robot | None:
        from wordbind.sources import YarpJoints

        if sum(option is not None for option in (self.arm, self.ros, self.sim)) > 1:
            raise WordbindError("a session has one arm: give one of --arm, --ros and --sim")
        if self.ros:
            return self._on_ros(self.ros)
        if self.controllers or self.urdf:
            raise WordbindError("--controller and --urdf go with --ros")
        if self.sim is not None:
            return self._simulated()
        return Robot(YarpJoints(self.arm, self.side, self.hardware), self.arm) if self.arm else None

    def _on_ros(self, topic: str) -> Robot:
        from wordbind.backends.ros2.arm import RosArm
        from wordbind.sources import RosJoints

        if self.torso or self.hardware or self.side:
            raise WordbindError("--torso, --hardware and --side describe an iCub on YARP; a ROS arm has its URDF")
        joints = RosJoints(topic, self.urdf, self.tip)
        return Robot(joints, RosArm(joints, *self.controllers))

    def _simulated(self) -> Robot:
        from wordbind.sources import SimulatedArm

        if self.arm or self.hand or self.torso or self.hardware or self.side:
            raise WordbindError("--sim takes the place of a real arm, and of the options that describe one")
        arm = SimulatedArm(self.sim or None, self.tip, window=True)
        if self.sim and not self.tip:
            say(f"note: taking the link '{arm.kinematics.tip}' for the hand (--tip)")
        return Robot(arm, arm, arm.stop)

    def feeds(self, robot: Robot | None, microphone: bool, keyboard: bool) -> dict[str, Feed]:
        """Those that were named, and the default microphone and the keyboard if they are wanted."""
        from wordbind.sources import (
            EpisodeKey,
            Keyboard,
            Microphone,
            YarpButton,
            YarpHand,
            YarpJoints,
            YarpSound,
            YarpStream,
            YarpTouch,
        )

        feeds: dict[str, Feed] = {}
        if self.mic or microphone:
            feeds["audio"] = YarpSound(self.mic) if self.mic and self.mic.startswith("/") else Microphone(self.mic)
        if robot:
            feeds["joints"] = robot.joints
        if self.torso:
            feeds["torso"] = YarpJoints(self.torso, hardware=self.hardware)
        if self.hand:
            feeds["hand"] = YarpHand(self.hand)
        names = [name.strip() for name in self.sensors.split(",")] if self.sensors else []
        if self.touch and self.touch != "keys":
            feeds["touch"] = YarpTouch(self.touch, names)
        elif self.touch or keyboard or names:
            feeds["touch"] = keys = Keyboard(_numbered_keys(names)) if names else Keyboard()
            say("Keys: " + ", ".join(f"{key.strip() or 'space'} {name}" for key, name in keys.sensors.items()))
        if self.episodes == "key":
            feeds["episodes"] = EpisodeKey()
            say("Enter begins a demonstration, and Enter again ends it.")
        elif self.episodes:
            if not self.episodes.startswith("/"):
                raise WordbindError(f"--episodes takes `key`, or the YARP port of a button, not '{self.episodes}'")
            feeds["episodes"] = YarpButton(self.episodes)
        for stream, _, port in (each.partition("=") for each in self.streams):
            if not port.startswith("/"):
                raise WordbindError("--stream takes NAME=PORT, such as force=/icub/right_arm/analog:o")
            if stream in feeds:
                raise WordbindError(f"the stream '{stream}' is given twice")
            feeds[stream] = YarpStream(port)
        return feeds

    def assumption(self, facts: Mapping[str, Facts]) -> str | None:
        """What the arm has been taken for, where the options left that open."""
        from wordbind.sources.streams import side_of

        joints = facts.get("joints")
        if self.ros and joints and joints.tip and not self.tip:
            return f"taking the link '{joints.tip}' for the hand (--tip)"
        if not (self.arm and joints) or (self.hardware and (self.side or side_of(self.arm))):
            return None
        if joints.hardware:
            return f"taking {self.arm} for a version {joints.hardware} {joints.side} arm (--hardware, --side)"
        return f"{self.arm} is not an iCub's arm (--hardware says otherwise), so its joints are learned as they are"


def _numbered_keys(names: list[str]) -> dict[str, str]:
    if len(names) > 10:
        raise WordbindError(f"the keys 1 to 0 serve ten sensors, not {len(names)}")
    return dict(zip("1234567890", names, strict=False))


device_options = bundled(
    "devices",
    Devices,
    click.option("--mic", metavar="DEVICE", help="A number or name from `wordbind devices`, or a YARP port of sound."),
    click.option("--arm", metavar="PORT_PREFIX", help="An arm on YARP, such as /icub/right_arm."),
    click.option("--torso", metavar="PORT_PREFIX", help="Its torso, such as /icub/torso."),
    click.option("--hand", metavar="PORT", help="A Cartesian controller, in place of --arm."),
    click.option("--touch", metavar="PORT|keys", help="Any YARP port that streams numbers, or the keyboard."),
    click.option("--sensors", metavar="NAME,NAME,...", help="Names for --touch's columns, or for the keys 1, 2, ..."),
    click.option("--stream", "streams", multiple=True, metavar="NAME=PORT", help="Any other YARP port of numbers."),
    click.option("--episodes", metavar="key|PORT", help="Mark each demonstration with Enter, or a button on YARP."),
    click.option("--side", type=click.Choice(["left", "right"]), help="Which arm, if its port's name does not say."),
    click.option("--hardware", metavar="VERSION", help="The iCub's version: 1, 1.7, 2, 2.x or 3."),
    click.option(
        "--sim", is_flag=False, flag_value="", metavar="[URDF]", help="A simulated arm: ours, or that file's."
    ),
    click.option(
        "--ros", is_flag=False, flag_value="/joint_states", metavar="[TOPIC]", help="A ROS 2 arm, on /joint_states."
    ),
    click.option("--controller", "controllers", multiple=True, metavar="NAME", help="Its trajectory controller."),
    click.option("--urdf", type=PATH, metavar="FILE", help="Its description, if it publishes none."),
    click.option("--tip", metavar="LINK", help="The URDF's link that is the hand."),
)
