"""wordbind devices, and the options that choose among them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from wordbind.cli.options import bundled
from wordbind.cli.terminal import say
from wordbind.errors import WordbindError

if TYPE_CHECKING:
    from wordbind.data.facts import Side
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


@dataclass(frozen=True)
class Devices:
    mic: str | None
    arm: str | None
    torso: str | None
    hand: str | None
    touch: str | None
    sensors: str | None
    side: Side | None
    hardware: str | None

    def feeds(self, microphone: bool, keyboard: bool) -> dict[str, Feed]:
        """Those that were named, and the default microphone and the keyboard if they are wanted."""
        from wordbind.sources import Keyboard, Microphone, YarpHand, YarpJoints, YarpSound, YarpTouch
        from wordbind.sources.streams import side_of

        feeds: dict[str, Feed] = {}
        if self.mic or microphone:
            feeds["audio"] = YarpSound(self.mic) if self.mic and self.mic.startswith("/") else Microphone(self.mic)
        for stream, port in {"joints": self.arm, "torso": self.torso}.items():
            if port:
                feeds[stream] = YarpJoints(port, self.side if stream == "joints" else None, self.hardware or "2")
        if self.arm and not (self.hardware and (self.side or side_of(self.arm))):
            side = self.side or side_of(self.arm) or "right"
            say(f"note: taking {self.arm} for a version {self.hardware or 2} {side} arm (--hardware, --side)")
        if self.hand:
            feeds["hand"] = YarpHand(self.hand)
        names = [name.strip() for name in self.sensors.split(",")] if self.sensors else []
        if self.touch and self.touch != "keys":
            feeds["touch"] = YarpTouch(self.touch, names)
        elif self.touch or keyboard or names:
            feeds["touch"] = keys = Keyboard(_numbered_keys(names)) if names else Keyboard()
            say("Keys: " + ", ".join(f"{key.strip() or 'space'} {name}" for key, name in keys.sensors.items()))
        return feeds


def _numbered_keys(names: list[str]) -> dict[str, str]:
    if len(names) > 10:
        raise WordbindError(f"the keys 1 to 0 serve ten sensors, not {len(names)}")
    return dict(zip("1234567890", names, strict=False))


device_options = bundled(
    "devices",
    Devices,
    click.option("--mic", metavar="DEVICE", help="A number or name from `wordbind devices`, or a YARP port of sound."),
    click.option("--arm", metavar="PORT_PREFIX", help="An iCub arm, such as /icub/right_arm."),
    click.option("--torso", metavar="PORT_PREFIX", help="Its torso, such as /icub/torso."),
    click.option("--hand", metavar="PORT", help="A Cartesian controller, in place of --arm."),
    click.option("--touch", metavar="PORT|keys", help="Any YARP port that streams numbers, or the keyboard."),
    click.option("--sensors", metavar="NAME,NAME,...", help="Names for --touch's columns, or for the keys 1, 2, ..."),
    click.option("--side", type=click.Choice(["left", "right"]), help="Which arm, if its port's name does not say."),
    click.option("--hardware", metavar="VERSION", help="The iCub's version: 1, 1.7, 2, 2.x or 3."),
)
