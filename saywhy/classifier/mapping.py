"""Let ONNX Runtime map a network's int8 weights from its file, where it would copy them twice.

ONNX lets a tensor name a span of a file in place of holding its bytes. This writes the graph with each int8
tensor naming its own place in `model.onnx`. No protobuf library tells where in a file a field lies.
"""

import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Numbers of fields in onnx.proto.
_GRAPH, _INITIALIZER = 7, 5
_DATA_TYPE, _RAW_DATA, _EXTERNAL_DATA, _DATA_LOCATION = 2, 9, 13, 14
_KEY, _VALUE = 1, 2
_INT8 = bytes([_DATA_TYPE << 3, 3])
_IS_EXTERNAL = bytes([_DATA_LOCATION << 3, 1])
_VARINT, _DELIMITED = 0, 2


class _Field(NamedTuple):
    number: int
    start: int
    content: int
    end: int


def graph_without_weights(path: Path) -> bytes:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:

        def rewritten(start: int, end: int, inside: tuple[int, ...]) -> bytes:
            """`inside` are the fields that lead from this message down to a tensor."""
            fields = list(_fields(data, start, end))
            parts = []
            for number, first, content, last in fields:
                if inside and number == inside[0]:
                    parts.append(_delimited(number, rewritten(content, last, inside[1:])))
                elif not inside and number == _RAW_DATA and _INT8 in parts:  # which needs no alignment
                    parts.append(_reference(path.name, content, last - content))
                else:
                    parts.append(data[first:last])
            return b"".join(parts)

        return rewritten(0, len(data), (_GRAPH, _INITIALIZER))


def _reference(file: str, offset: int, length: int) -> bytes:
    place = {"location": file, "offset": str(offset), "length": str(length)}
    entries = (_delimited(_KEY, key.encode()) + _delimited(_VALUE, value.encode()) for key, value in place.items())
    return b"".join(_delimited(_EXTERNAL_DATA, entry) for entry in entries) + _IS_EXTERNAL


def _fields(data: mmap.mmap, start: int, end: int) -> Iterator[_Field]:
    while start < end:
        tag, at = _read_varint(data, start)
        value, content = _read_varint(data, at)
        last = content + value * (tag & 7 == _DELIMITED)
        if tag & 7 not in (_VARINT, _DELIMITED) or last > end:
            raise ValueError("it is not an ONNX model")
        yield _Field(tag >> 3, start, content, last)
        start = last


def _read_varint(data: mmap.mmap, at: int) -> tuple[int, int]:
    value = 0
    for size, byte in enumerate(data[at : at + 10]):
        value |= (byte & 127) << 7 * size
        if byte < 128:
            return value, at + size + 1
    raise ValueError("it is not an ONNX model")


def _delimited(number: int, content: bytes) -> bytes:
    header, size = [number << 3 | _DELIMITED], len(content)
    while size >= 128:
        header.append(size & 127 | 128)
        size >>= 7
    return bytes([*header, size]) + content
