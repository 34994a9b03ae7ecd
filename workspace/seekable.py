"""Random access to bytes inside an archive, without unpacking it to disk."""

import io
import zlib
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

RAW_DEFLATE, GZIP = -15, 31  # zlib's `wbits`
MIN_CHECKPOINT_GAP = 1 << 20
_PACKED_STEP = 1 << 15  # unpacks to 32 MB at most


class _Seekable(io.RawIOBase):
    def __init__(self, size: int) -> None:
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, (0, self._position, self._size)[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._read_at(self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _read_at(self, position: int, most: int) -> bytes:
        raise NotImplementedError


class Window(_Seekable):
    """The next `size` bytes of a stream."""

    def __init__(self, stream: io.BufferedReader, size: int) -> None:
        super().__init__(size)
        self._stream, self._start = stream, stream.tell()

    def _read_at(self, position: int, most: int) -> bytes:
        self._stream.seek(self._start + position)
        return self._stream.read(max(0, min(most, self._size - position)))


@dataclass(frozen=True)
class _Checkpoint:
    unpacked: int
    packed: int
    decompressor: Any  # None at the start


class Checkpoints(list[_Checkpoint]):
    """Places at which unpacking one stream can resume. Its readers share and extend them."""

    def __init__(self, wbits: int) -> None:
        super().__init__([_Checkpoint(0, 0, None)])
        self.wbits = wbits


class Inflated(_Seekable):
    """A deflated stream, unpacked. A seek resumes at a checkpoint, not at the start.

    `size` serves only to seek from the end.
    """

    def __init__(self, packed: io.BufferedReader, checkpoints: Checkpoints, size: int = 0) -> None:
        super().__init__(size)
        self._packed, self._checkpoints = packed, checkpoints
        self._resume(checkpoints[0])

    def _resume(self, checkpoint: _Checkpoint) -> None:
        self._packed.seek(checkpoint.packed)
        state = checkpoint.decompressor
        self._decompressor = state.copy() if state else zlib.decompressobj(self._checkpoints.wbits)
        self._block, self._end = b"", checkpoint.unpacked

    def _read_at(self, position: int, most: int) -> bytes:
        passed = bisect_right(self._checkpoints, position, key=lambda point: point.unpacked)
        nearest = self._checkpoints[passed - 1]
        if position < self._end - len(self._block) or nearest.unpacked > self._end:
            self._resume(nearest)
        while position >= self._end:
            if not self._unpack_next():
                return b""
        start = position - (self._end - len(self._block))
        return self._block[start : start + most]

    def _unpack_next(self) -> bool:
        data = self._packed.read(_PACKED_STEP)
        if not data:
            if not self._decompressor.eof:
                raise EOFError
            return False
        blocks = []
        # A gzip file may be several joined end to end, and padded with zeros.
        while data := data.lstrip(b"\0") if self._decompressor.eof else data:
            if self._decompressor.eof:
                self._decompressor = zlib.decompressobj(self._checkpoints.wbits)
            blocks.append(self._decompressor.decompress(data))
            data = self._decompressor.unused_data
        self._block = b"".join(blocks)
        self._end += len(self._block)
        # The gaps widen as the stream goes on, so 30 GB takes about 60 MB of checkpoints.
        if self._end - self._checkpoints[-1].unpacked >= max(MIN_CHECKPOINT_GAP, self._end >> 8):
            state = self._decompressor.copy()
            self._checkpoints.append(_Checkpoint(self._end, self._packed.tell(), state))
        return True
