"""The compiled loops that split a block of bytes into fields, and read them.

A block ends in line breaks as padding, so that every search ends. Field f of record r is
`data[bounds[r, f] : bounds[r, f + 1] - 1]`, with its quote marks.
"""

from typing import Any

import numpy as np
from numba import njit

from .byte_search import PADDING, distance_to, prefetch, word_at

EMPTY, NOT_A_NUMBER = -1, -2
WRONG_WIDTH, OPEN_QUOTE = 1, 2
LF, CR, SPACE, COMMA, SEMICOLON, BACKSLASH, DOUBLE_QUOTE, OPEN, CLOSE, ZERO = b'\n\r ,;\\"()0'
_NULL_MARK, _NULL_WORD = (int.from_bytes(text, "little") for text in (b"\\N", b"NULL"))
_UNESCAPED = np.frombuffer(bytes.maketrans(b"0bnrtZ", b"\0\b\n\r\t\x1a"), np.uint8)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LEAD = 12

compiled = njit(nogil=True, cache=True)
inlined = njit(inline="always")


@inlined
def _find(data: np.ndarray, at: int, needles: tuple[int, ...]) -> int:
    distance = PADDING
    while distance == PADDING:
        distance = distance_to(data, at, needles)
        at += distance
    return at


@inlined
def _byte(data: np.ndarray, at: int) -> Any:
    return np.int64(data[np.uint64(at)])  # an unsigned index needs no check of its sign


@njit
def _starts_record(data: np.ndarray, at: int) -> bool:
    """In SemMedDB's CSV, each record starts with a number."""
    start = at = at + (data[at] == DOUBLE_QUOTE)
    while ZERO <= data[at] < ZERO + 10:
        at += 1
    return at > start and data[at + (data[at] == DOUBLE_QUOTE)] == COMMA


@njit
def _starts_with(data: np.ndarray, at: int, end: int, prefix: np.ndarray) -> bool:
    if not 0 < len(prefix) <= end - at:
        return False
    same = 0
    while same < len(prefix) and data[at + same] == prefix[same]:
        same += 1
    return same == len(prefix)


@compiled
def split_records(
    data: np.ndarray,
    at: int,
    end: int,
    line: int,
    separator: int,
    quote: int,
    closer: int,
    statement: np.ndarray,
    bounds: np.ndarray,
    lines: np.ndarray,
    faults: np.ndarray,
) -> tuple[int, int, int, int]:
    """Fill `bounds` and `lines` for sound records, and `faults` with (start, end, line, cause).

    A `closer` of `)` means a dump's tuples, which go on as long as `statement` repeats.
    Returns the numbers of records and of faults, and the place and line at which it stopped.
    """
    width, tuples = bounds.shape[1] - 1, closer == CLOSE
    escape = BACKSLASH if quote else LF
    records = faulty = 0
    while at < end and records < len(bounds) and faulty < len(faults):
        byte = _byte(data, at)
        if tuples and byte != OPEN:
            if byte in (LF, CR, SPACE, COMMA, SEMICOLON):
                line += byte == LF
                at += 1
            elif _starts_with(data, at, end, statement):
                at += len(statement)
            else:
                break
            continue
        here, fields, breaks, fault = at + tuples, 0, 0, 0
        while True:
            bounds[np.uint64(records), np.uint64(min(fields, width))] = here
            fields += 1
            while tuples and _byte(data, here) == SPACE:
                here += 1
            if quote and _byte(data, here) == quote:
                here += 1
                while here < end:
                    here = _find(data, here, (quote, BACKSLASH, LF))
                    byte, after = _byte(data, here), _byte(data, here + 1)
                    here += 1
                    if byte == quote:
                        if after in (separator, closer):
                            break
                        if after == CR and _byte(data, here + 1) == closer:
                            here += 1
                            break
                        here += after == quote  # a lone mark is text
                    elif byte == BACKSLASH:
                        breaks += after == LF
                        here += 1
                    elif not tuples and _starts_record(data, here):
                        here, fault = here - 1, OPEN_QUOTE
                        break
                    else:
                        breaks += 1
            else:
                while here < end:
                    here = _find(data, here, (separator, closer, escape, LF))
                    byte = _byte(data, here)
                    if byte in (separator, closer):
                        break
                    here += 1 + (byte == BACKSLASH)
                    breaks += _byte(data, here - 1) == LF
            if here >= end or _byte(data, here) != separator:
                break
            here += 1
        if here >= end:
            break
        stop = here - (here > at and _byte(data, here - 1) == CR)
        if stop - at < fields:  # nothing but separators
            pass
        elif fields == width and not fault:
            bounds[records, width], lines[records] = stop + 1, line
            records += 1
        else:
            faults[faulty, 0], faults[faulty, 1], faults[faulty, 2] = at, stop + tuples, line
            faults[faulty, 3] = fault or WRONG_WIDTH
            faulty += 1
        at, line = here + 1, line + breaks + (not tuples)
    return records, faulty, at, line


@inlined
def _span(bounds: np.ndarray, record: int, first: int, last: int) -> tuple[Any, Any]:
    row = np.uint64(record)
    return np.int64(bounds[row, np.uint64(first)]), bounds[row, np.uint64(last + 1)] - 1


@inlined
def _content(
    data: np.ndarray, bounds: np.ndarray, record: int, field: int, quote: int, tuples: bool
) -> tuple[int, int, bool]:
    """A field less its quote marks, and whether it had any. A null is empty."""
    start, stop = _span(bounds, record, field, field)
    while tuples and _byte(data, start) == SPACE:
        start += 1
    if quote and _byte(data, start) == quote:
        return start + 1, stop - 1, True
    size, word = stop - start, word_at(data, start)
    if quote and size == 2 and word & np.uint64(0xFFFF) == _NULL_MARK:
        return start, start, False
    if tuples and size == 4 and word & np.uint64(0xFFFFFFFF) == _NULL_WORD:
        return start, start, False
    return start, stop, False


@compiled
def read_numbers(
    data: np.ndarray, bounds: np.ndarray, field: int, quote: int, tuples: bool, numbers: np.ndarray
) -> None:
    for record in range(len(bounds)):
        start, stop, _ = _content(data, bounds, record, field, quote, tuples)
        number, sound = 0, stop - start <= 18
        for at in range(start, stop):
            digit = _byte(data, at) - ZERO
            sound &= 0 <= digit < 10
            number = 10 * number + digit
        numbers[record] = EMPTY if start == stop else number if sound else NOT_A_NUMBER


@compiled
def read_texts(
    data: np.ndarray,
    bounds: np.ndarray,
    field: int,
    quote: int,
    tuples: bool,
    texts: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """Copy a field's texts end to end, without their escapes."""
    written = offsets[0] = 0
    for record in range(len(bounds)):
        at, stop, quoted = _content(data, bounds, record, field, quote, tuples)
        while at < stop:
            run = stop - at
            if quote:
                run = min(run, distance_to(data, at, (quote, BACKSLASH)))
            for step in range(run):
                texts[np.uint64(written + step)] = data[np.uint64(at + step)]
            at, written = at + run, written + run
            if at < stop and run < PADDING:
                byte, after = _byte(data, at), _byte(data, at + 1)
                texts[written] = _UNESCAPED[after] if byte == BACKSLASH else byte
                at += 1 + (byte == BACKSLASH or (quoted and after == quote))
                written += 1
        offsets[record + 1] = written


@inlined
def _tail(data: np.ndarray, at: int, stop: int) -> np.uint64:
    """The next eight bytes, with zeros for those from `stop` on."""
    spare = np.uint64(8 * max(0, 8 - (stop - at)))
    return word_at(data, at) << spare >> spare


@compiled
def number_terms(
    data: np.ndarray,
    bounds: np.ndarray,
    first: int,
    last: int,
    slots: np.ndarray,
    store: np.ndarray,
    used: np.ndarray,
    codes: np.ndarray,
    newcomers: np.ndarray,
) -> int:
    """Give each record's bytes from field `first` to `last` a code, the same for the same bytes.

    `slots` is a hash table of (hash << 32 | place in `store`). There a term is (length << 32 |
    code), then its words. `used` counts the terms and the words. Returns how many records, listed
    in `newcomers`, brought a new term. The caller leaves room for all to do so.
    """
    low, half, mask = np.uint64(0xFFFFFFFF), np.uint64(32), np.uint64(len(slots) - 1)
    hashes, count = np.empty(len(bounds), np.uint64), 0
    # Three steps, each some records behind the last, so that none waits for memory.
    for coming in range(len(bounds) + 2 * _LEAD):
        if coming < len(bounds):
            start, stop = _span(bounds, coming, first, last)
            mixed = np.uint64(stop - start)
            for at in range(start, stop, 8):
                mixed = (mixed ^ mixed >> half ^ _tail(data, at, stop)) * _MIX
            hashes[coming] = (mixed ^ mixed >> half) * _MIX >> half
            prefetch(slots, hashes[coming] & mask)
        if _LEAD <= coming < len(bounds) + _LEAD:
            likely = np.int64(slots[hashes[coming - _LEAD] & mask] & low)
            prefetch(store, likely)
            prefetch(store, likely + 7)
        record = coming - 2 * _LEAD
        if record < 0:
            continue
        start, stop = _span(bounds, record, first, last)
        length, slot = np.uint64(stop - start), hashes[record] & mask
        while slots[slot]:
            place = np.int64(slots[slot] & low)
            if slots[slot] >> half == hashes[record] and store[place] >> half == length:
                differs = np.uint64(0)
                for at in range(start, stop, 8):
                    differs |= store[np.uint64(place + 1 + (at - start >> 3))] ^ _tail(
                        data, at, stop
                    )
                if not differs:
                    break
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            place = used[1]
            slots[slot] = hashes[record] << half | np.uint64(place)
            store[place] = length << half | np.uint64(used[0])
            for at in range(start, stop, 8):
                place += 1
                store[place] = _tail(data, at, stop)
            used[0], used[1], newcomers[count] = used[0] + 1, place + 1, record
            count += 1
        codes[record] = store[slots[slot] & low] & low
    return count


@compiled
def spread_slots(old: np.ndarray, slots: np.ndarray) -> None:
    """Move a hash table's entries into a larger one."""
    mask = np.uint64(len(slots) - 1)
    for entry in old:
        if entry:
            slot = entry >> np.uint64(32) & mask
            while slots[slot]:
                slot = (slot + np.uint64(1)) & mask
            slots[slot] = entry
