"""R's comments, white space and kinds of quotes, rewritten as standard CSV for Arrow to parse."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.numerals import BLANKS
from rdiscrim.files.records import count_lines

SPACES = ""  # R's sep for any run of spaces and tabs
MOST_QUOTED_LINES = 200


class _OpenQuote(Exception):
    """Its argument is the position of a quote that does not close."""


def _escaped(characters: str) -> str:
    """For a pattern that both `re` and Arrow read."""
    return "".join(f"\\x{ord(c):02x}" if c.isascii() else c for c in characters)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquoted(part: re.Match[str]) -> str:
    quote = part[0][0]
    return part[0][1:-1].replace(2 * quote, quote)


@dataclass(frozen=True)
class Dialect:
    """R's `sep`, `quote`, `comment.char` and `strip.white`.

    `blanks` are what counts as white space. With `inner_quotes`, a quote opens anywhere in a field,
    as it does for R's `scan` when there is a separator.
    """

    sep: str
    quote: str
    comment: str
    strip: bool
    blanks: str = BLANKS
    inner_quotes: bool = False

    @property
    def delimiter(self) -> str:
        """The separator in the standard text. Arrow takes only an ASCII one."""
        return (self.sep or " ") if self.sep.isascii() else "\x1f"

    @property
    def _blanks(self) -> str:
        return _escaped(self.blanks.replace(self.sep, "") if self.sep else " \t")

    @property
    def _inner_part(self) -> str:
        """A quoted part of a field. One that ran on to another line would swallow rows."""
        return "|".join(f"{q}(?:[^{q}\n]|{q}{q})*+{q}" for q in self.quote)

    @functools.cached_property
    def _departures(self) -> re.Pattern[str]:
        """Finds each quoted field, and all else that standard CSV would read otherwise."""
        ends, blank = _escaped((self.sep or "\t") + self.delimiter + "\n"), f"[{self._blanks}]"
        comment = _escaped(self.comment)
        start, end = f"(?<![^{ends}])", f"(?=[{ends}{comment}])"
        pad = f"{blank}*+" if self.sep and (self.strip or not self.inner_quotes) else ""
        doubled, escaped = r'"(?P<doubled>(?:[^"]++|"")*+)"', r'"(?P<escaped>(?:[^"\\]++|\\"?)*+)"'
        forms = ["(?!)"]
        if '"' in self.quote:
            forms += [doubled, escaped] if self.sep else [escaped, doubled]
        if "'" in self.quote:
            forms.append(r"'(?P<single>[^'\n]*+)'")
        found = [f"{start}{pad}(?:{'|'.join(forms)}){pad}{end}"]
        if self.inner_quotes and self.sep and self.quote:
            bare = f"[^{ends}{comment}{self.quote}]*+"
            found.append(f"{start}(?P<inner>(?:{bare}(?:{self._inner_part}))++{bare}){end}")
            found.append(f"{start}(?P<open>{bare}[{self.quote}])")
        found.append(f'{start}{pad}(?P<stray>"[^{ends}{comment}]*+)')
        if self.comment:
            found.append(f"{comment}[^\n]*+")
        if not self.sep:
            found.append(f"(?m:^){blank}++|{blank}++(?=[\n{comment}])|(?P<sep>{blank}++)")
        elif self.strip:
            found.append(f"{start}{blank}++|(?<!{blank}){blank}++{end}")
        if not self.sep.isascii():
            found.append(f"(?P<sep>{self.sep})")
        return re.compile("|".join(found))

    def _rewritten(self, match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return ""
        if kind == "sep":
            return self.delimiter
        text = match[kind]
        if kind == "open":
            raise _OpenQuote(match.start())
        if kind == "inner":
            text = text.strip(self.blanks) if self.strip else text
            text = re.sub(self._inner_part, _unquoted, text)
        if text.count("\n") > MOST_QUOTED_LINES or (kind == "stray" and '"' in self.quote):
            raise _OpenQuote(match.start())
        if kind == "doubled":
            return f'"{text}"'
        return _quoted(text.replace('\\"', '"') if kind == "escaped" else text)

    def _is_standard(self, text: str) -> bool:
        """A quick test, which spares most files the rewriting."""
        if not self.sep.isascii() or (not self.sep and " \n" in text):
            return False
        special = _escaped(self.delimiter + '"\n' + self.comment + self.quote)
        inner, edge = f"[^{special}]", f"[^{special}{self._blanks}]"
        plain = f"{edge}+" if not self.sep else f"(?:{edge}(?:{inner}*{edge})?)?"
        if self.sep and not self.strip:
            plain = f"{inner}*"
        quoted = r'"(?:[^"\n]|"")*"' if self.sep else r'"[^"\n\\]*"'
        field = f"(?:{quoted}|{plain})" if '"' in self.quote else plain
        pattern = f"^(?:{field}[{_escaped(self.delimiter)}\\n]|\\n)*$"
        return pc.match_substring_regex(pa.scalar(text), pattern).as_py()

    def _standard(self, text: str) -> str:
        if not any(mark in text for mark in '"' + self.quote + self.comment):
            if not self.sep:
                text = text.replace("\t", " ")
                while "  " in text:
                    text = text.replace("  ", " ")
                return text.replace(" \n", "\n").replace("\n ", "\n").removeprefix(" ")
            if not (self.strip and any(blank in text for blank in set(self.blanks) - {self.sep})):
                return text.replace(self.sep, self.delimiter)
        return text if self._is_standard(text) else self._departures.sub(self._rewritten, text)

    def closed_part(self, text: str) -> tuple[str, str]:
        """The records before any open quote, as standard CSV; and the rest, as it was."""
        end = len(text)
        while True:
            try:
                return self._standard(text[:end]), text[end:]
            except _OpenQuote as quote:
                end = text.rfind("\n", 0, quote.args[0]) + 1

    def blocks(self, texts: Iterable[str], line: int, name: str) -> Iterator[tuple[int, bytes]]:
        """Standard CSV in blocks of whole records, each with its first line's number."""
        rest = ""
        for text in texts:
            standard, rest = self.closed_part(rest + text)
            if content := standard.encode():
                yield line, content
                line += count_lines(content)
            if rest.count("\n") > MOST_QUOTED_LINES:
                break
        if rest:
            raise RDiscrimError(
                f"{name}, line {line}: a quoted field does not end where it should. Correct the "
                'quotes, or pass quote="" if they are ordinary text.'
            )
