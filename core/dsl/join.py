"""Operators with more than one input."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from wordbind.data.events import Notice
from wordbind.data.item import Item
from wordbind.dsl.operator import In, Operator, Out
from wordbind.dsl.streams import Stream

Second = TypeVar("Second", bound=Item, contravariant=True)


class Join(Operator[In, Out], Generic[In, Second, Out]):
    """A step with a second input: `(first, second) | join`. Without one, `second_facts` is None."""

    def process_second(self, item: Second, /) -> Iterable[Out | Notice]:
        """Take one item of the second input."""
        raise NotImplementedError

    def __ror__(self, streams: tuple[Stream[In], Stream[Second]]) -> Stream[Out]:
        first, second = streams
        return first.through(self, second)
