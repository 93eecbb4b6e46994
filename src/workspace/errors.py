"""Errors that the user can mend, shown without a traceback."""

import difflib
import errno
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

FULL = (
    "The disk is full. Free some room, as `dvc gc --workspace` does by dropping old results, and "
    "run this again. A stage goes on from where it was."
)


class InputError(Exception):
    """Bad data or params. The message names the file, the place and the mend."""


@contextmanager
def reported() -> Iterator[None]:
    """End the process with a short message when the trouble is not a bug of ours."""
    try:
        yield
    except (InputError, OSError) as error:
        full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        print(f"error: {FULL if full else error}", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print("Stopped. Run the command again: a stage goes on from where it was.", file=sys.stderr)
        raise SystemExit(130) from None


def some(items: Iterable[object], limit: int = 8) -> str:
    """The first few items, and how many more there are."""
    names = [str(item) for item in items]
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that mends a misspelt word."""
    choices = sorted(known)
    if close := difflib.get_close_matches(word, choices, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {some(choices, 24)}." if choices else "There are none yet."
