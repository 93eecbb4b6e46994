"""Dates as people spell them."""

import numpy as np
import pandas as pd

from ..workspace.errors import InputError
from .tables import MISSING, Table

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_LAST = r"(\d\d?)([-/.])(\d\d?)[-/.](?:\d{4}|\d\d)\b"
SPELLINGS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"(19|20)\d\d-[01]\d",
    YEAR_LAST,
    rf"([a-z]+,? )?\d\d?[a-z.]*[- ]{MONTH}[-, ]+\d\d(\d\d)?",
    rf"([a-z]+,? )?{MONTH} (\d\d?[a-z]*,? )?\d{{4}}",
]
DATE = rf"(?i)({'|'.join(SPELLINGS)})([ T,]+\d\d?:\d\d.*)?"


def holds_dates(table: Table, name: str) -> bool:
    cells = table.some_values(name)
    return bool(len(cells) and cells.str.fullmatch(DATE).mean() >= 0.8)


def day_comes_first(table: Table, names: list[str], otherwise: bool | None = None) -> bool | None:
    """What a table's dates show of themselves: a day past the twelfth, or a point after the day."""
    cells = pd.concat([pd.Series(dtype="str"), *map(table.text, names)]).drop_duplicates()
    parts = cells.str.extract(f"^{YEAR_LAST}").dropna()
    first, second = (parts[i].astype(int) for i in (0, 2))
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).sum() >= (second > 12).sum())
    return True if (parts[1] == ".").any() else otherwise


def read_dates(table: Table, name: str, day_first: bool | None) -> np.ndarray:
    cells = table.text(name)
    places, spellings = pd.factorize(cells)
    texts = pd.Series(spellings)
    parts = texts.str.extract(f"^{YEAR_LAST}")
    first, second = (parts[i].astype(float) for i in (0, 2))
    if day_first is None and (unclear := first.notna() & (first != second)).any():
        raise InputError(
            f"{table.path}, column '{name}': '{texts[unclear].iloc[0]}' may have the day or the "
            "month first. Set `day_first` to true or false; for `init`, --set day_first=true."
        )
    if day_first:  # pandas would also swap the parts of a date that starts with its year
        texts = texts.str.replace(r"^(\d\d?)([-/.])(\d\d?)([-/.]\d\d)", r"\3\2\1\4", regex=True)
    usable = texts.str.fullmatch(DATE) & ~((second if day_first else first) > 12)
    dates = pd.to_datetime(texts.where(usable), format="mixed", errors="coerce", utc=True)
    bad = dates.isna() & ~texts.str.lower().isin(MISSING)
    table.refuse(
        bad.to_numpy()[places], name, "is not a date like the rest. Write it as 2024-01-31"
    )
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")[places]
