"""MySQL's and MariaDB's dumps: which tables they hold, in what order of columns, and their rows."""

import re
from collections.abc import Iterator

from ..workspace.input_file import InputFile
from .records import DUMP, Records
from .scanner import Scanner

_NAME = rb'(?:[`"]?\w+[`"]?\.)?[`"]?(\w+)[`"]?'
_CREATE = re.compile(rb"CREATE TABLE (?:IF NOT EXISTS )?" + _NAME, re.IGNORECASE)
_INSERT = re.compile(
    rb"(?:INSERT(?: +IGNORE)?|REPLACE) +INTO " + _NAME + rb" *(?:\(([^)]*)\))? *VALUES",
    re.IGNORECASE,
)
_TYPE = rb"\w*(?:int|integer|char|text|blob)|date|datetime|timestamp|decimal|float|double|enum|year"
_COLUMN = re.compile(rb'[(,]\s*[`"]?(\w+)[`"]?\s+(?:' + _TYPE + rb")\b", re.IGNORECASE)
_AFTER_ROWS = re.compile(rb"$|--|/\*|#|[A-Za-z]{3,}[ ;]")


def tables_in_head(file: InputFile) -> list[str]:
    """The tables that the start of a dump names, in upper case. Any other file has none."""
    lines = [] if re.match(rb'"?\d', file.head_bytes) else file.head_bytes.splitlines()
    found = (_CREATE.match(line) or _INSERT.match(line) for line in lines)
    return list(dict.fromkeys(match[1].decode().upper() for match in found if match))


def dump_records(file: InputFile) -> Iterator[tuple[str, Records]]:
    """Yield each block of rows with its table's name. Columns are in lower case."""
    scanner = Scanner(file, DUMP)
    declared: dict[str, list[str]] = {}
    unfinished = False
    while line := scanner.peek_line():
        if insert := _INSERT.match(line):
            table = insert[1].decode().upper()
            columns = _names(re.findall(rb"\w+", insert[2] or b"")) or declared.get(table)
            if not columns:
                raise file.error(
                    f"no CREATE TABLE gives the columns of {table}. Dump it with that statement.",
                    scanner.line,
                )
            for records in scanner.records(columns, insert[0]):
                yield table, records
            if not _AFTER_ROWS.match(scanner.peek_line()):
                raise file.error("a statement is cut short or damaged.", scanner.line)
        elif create := _CREATE.match(line):
            declared[create[1].decode().upper()] = _declared_columns(scanner)
        elif re.match(rb"INSERT|REPLACE", line):
            raise file.error("a statement is cut short or damaged.", scanner.line)
        else:
            if re.match(rb"-- (MySQL|MariaDB) dump|-- Dump completed", line):
                unfinished = b"completed" not in line
            scanner.skip(line)
    if unfinished or scanner.last_mark in (b",", b")"):
        raise file.error("the dump does not reach its end, so it looks truncated.", scanner.line)


def _declared_columns(scanner: Scanner) -> list[str]:
    lines: list[bytes] = []
    while not (lines and lines[-1].rstrip().endswith(b";")) and (line := scanner.peek_line()):
        scanner.skip(line)
        lines.append(line)
    without_comments = re.sub(rb"'(?:[^'\\]|\\.)*'", b"", b"".join(lines))
    return _names(_COLUMN.findall(without_comments))


def _names(found: list[bytes]) -> list[str]:
    return [name.decode().lower() for name in found]
