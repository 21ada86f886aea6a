"""A packet's layout, stated once, from which both directions follow."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any

Fields = dict[str, Any]


class Layout:
    """Little-endian, with no padding. A field is a code of `struct` or a layout, or either with a count."""

    def __init__(self, **fields: "str | Layout | tuple[str | Layout, int]") -> None:
        self._fields = {name: kind if isinstance(kind, tuple) else (kind, 0) for name, kind in fields.items()}
        self._codes: str = "".join(
            (kind if isinstance(kind, str) else kind._codes) * (count or 1)
            for kind, count in self._fields.values()
        )
        self._struct = struct.Struct("<" + self._codes)
        self.size = self._struct.size

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        """Fields that are left out are zero, and those that the layout has no room for are passed over."""
        return self._struct.pack(*self._flat(fields))

    def decode(self, data: bytes) -> Fields:
        return self._nested(iter(self._struct.unpack(data)))

    def _flat(self, fields: Mapping[str, Any]) -> Iterator[object]:
        for name, (kind, count) in self._fields.items():
            blank: Any = {} if isinstance(kind, Layout) else 0
            for value in fields.get(name, [blank] * count)[:count] if count else [fields.get(name, blank)]:
                if isinstance(kind, Layout):
                    yield from kind._flat(value)
                else:
                    yield value.encode("latin-1") if isinstance(value, str) else value

    def _nested(self, values: Iterator[Any]) -> Fields:
        def read(kind: "str | Layout") -> object:
            if isinstance(kind, Layout):
                return kind._nested(values)
            return next(values).decode("latin-1") if kind.endswith("s") else next(values)

        return {
            name: [read(kind) for _ in range(count)] if count else read(kind)
            for name, (kind, count) in self._fields.items()
        }
