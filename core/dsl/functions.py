"""Plain functions as steps. They must keep no state: an `Operator` is for that."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from wordbind.data.item import Item
from wordbind.dsl.operator import Operator

A = TypeVar("A", bound=Item)
B = TypeVar("B", bound=Item)


class Map(Operator[A, B]):
    """Replace each item by what the function returns, or drop it if that is None."""

    function: Callable[[A], B | None]

    def process(self, item: A) -> Iterator[B]:
        if (result := self.function(item)) is not None:
            yield result


class Filter(Operator[A, A]):
    """Keep the items for which the function is true."""

    function: Callable[[A], object]

    def process(self, item: A) -> Iterator[A]:
        if self.function(item):
            yield item


class Tap(Operator[A, A]):
    """Show each item to the function and pass it on."""

    function: Callable[[A], object]

    def process(self, item: A) -> Iterator[A]:
        self.function(item)
        yield item
