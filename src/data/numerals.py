"""Numbers as people write them: with units, decimal commas, or marks between the thousands."""

import pandas as pd

UNITS = r"^[$€£¥]\s*|\s*[%$€£¥]$"
NUMBER = r"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)"
OTHER = {".": ",", ",": "."}


def bare(cells: pd.Series) -> pd.Series:
    """Without units and without spaces between the thousands."""
    cells = cells.str.replace(UNITS, "", regex=True).str.replace("\u2212", "-")
    return cells.str.replace("[ \u00a0\u202f'](\\d{3})", r"\1", regex=True)


def decimal_mark(cells: pd.Series) -> str | None:
    """The one that these bare cells show. 1,234 and 1.234 show none."""
    shown = set()
    for mark, other in OTHER.items():
        whole, grouped = rf"[-+]?[\d{other}]*", cells.str.fullmatch(_grouped(mark))
        if (cells.str.fullmatch(rf"{whole}[{mark}]\d+([eE].*)?") & ~grouped).any():
            shown.add(mark)
        if cells.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}}){{2,}}").any():
            shown.add(other)
    return "." if "." in shown else next(iter(shown), None)


def plain(cells: pd.Series, mark: str) -> pd.Series:
    """Bare cells with a decimal point and no other mark. What does not fit stays as it is."""
    grouped = cells.str.fullmatch(rf"{_grouped(OTHER[mark])}([{mark}]\d*)?")
    return cells.mask(grouped, cells.str.replace(OTHER[mark], "")).str.replace(mark, ".")


def _grouped(mark: str) -> str:
    return rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+"
