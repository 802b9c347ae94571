import pytest

from wordbind import WordbindError
from wordbind.backends.portaudio import SoundCard, choose, find_again


def listed(*names):
    """A name may have its sound system's number after a colon and a space."""
    parts = [name.partition(": ") for name in names]
    return [SoundCard(n, name, 2, 48_000, False, int(system or 0)) for n, (name, _, system) in enumerate(parts)]


@pytest.mark.parametrize(
    ("before", "chosen", "after", "found"),
    [
        (["Built-in (hw:0,0)", "USB (hw:1,0)"], 1, ["USB (hw:3,0)", "Built-in (hw:0,0)"], 0),
        (["Mic (USB): 0", "Mic (USB): 1"], 1, ["Line: 0", "Mic (2- USB): 0", "Mic (2- USB): 1"], 2),
        (["USB (hw:1,0)", "USB (hw:2,0)"], 0, ["USB (hw:2,0)", "USB (hw:3,0)"], 1),
        (["Mic", "Mic"], 1, ["Line", "Mic", "Mic"], 2),
    ],
)
def test_a_microphone_is_found_again_under_a_repeated_or_changed_name(before, chosen, after, found):
    assert find_again(listed(*before)[chosen], listed(*before), listed(*after)).number == found


def test_its_twin_does_not_stand_in_for_it():
    before = listed("USB (hw:1,0)", "USB (hw:2,0)")
    with pytest.raises(WordbindError, match="not back"):
        find_again(before[0], before, listed("USB (hw:2,0)"))


def test_one_microphone_that_windows_lists_three_times_is_no_dilemma():
    assert choose(listed("Line: 0", "Mic: 0", "Mic: 1", "Mic: 2"), "mic", "input").number == 1
