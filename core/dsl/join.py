"""Operators with more than one input."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from wordbind.data.item import Item
from wordbind.data.notices import Notice
from wordbind.dsl.operator import In, Operator, Out
from wordbind.dsl.streams import Stream

Second = TypeVar("Second", bound=Item, contravariant=True)


class Join(Operator[In, Out], Generic[In, Second, Out]):
    """A step with a second input: `(first, second) | join`. Without one, `second_facts` is None."""

    def process_second(self, item: Second, /) -> Iterable[Out | Notice]:
        """Take one item of the second input."""
        raise NotImplementedError

    def __ror__(self, streams: tuple[Stream[In], Stream[Second]]) -> Stream[Out]:
        joined: Stream[Out] = super().__ror__(streams)
        return joined


class ManyJoin(Operator[In, Out], Generic[In, Out]):
    """A step with two or more inputs of one type: `(a, b, c) | join`. It runs if any of them is there.

    Attributes:
        input_facts: Of each input. Those of an absent one say what is `missing`.
    """

    takes_many = True

    def process_from(self, position: int, item: In, /) -> Iterable[Out | Notice]:
        """Take one item of the input at this place in the tuple."""
        raise NotImplementedError

    def __ror__(self, streams: tuple[Stream[In], ...]) -> Stream[Out]:
        joined: Stream[Out] = super().__ror__(streams)
        return joined
