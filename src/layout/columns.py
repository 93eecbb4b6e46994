"""What each of the other columns holds: numbers, categories, dates, pixels, groups or ids."""

import math
import re

import numpy as np
import pandas as pd

from ..data.dates import holds_dates
from ..data.folds import link
from ..data.sources import Sources
from ..data.tables import Table
from .findings import Findings

ID = r"(?i:(^|[\W_])(u*id|key)s?)$|[a-z0-9]U?I[dD]$"
ENTITY = (
    r"(?i)(patient|subject|participant|person|user|customer|speaker|animal|study|site|hospital|"
    r"clinic|cent(er|re)|session|plot|video|group)[\W_]*(u?id|no|number|name|code)?"
)
COUNTER = r"(?i)index|idx|row([\W_]*n(o|um|umber))?|unnamed.*|k?fold"
PIXEL = r"(?i)(pixel|pix|px)[\W_]*\d[\d_]*"


def find_columns(findings: Findings) -> None:
    sources = findings.sources()
    train, strings = sources.train, findings["task"] == "sequence"
    pixels = [name for name in sources.features() if re.fullmatch(PIXEL, name)]
    if len(pixels) >= 36 and math.isqrt(len(pixels)) ** 2 == len(pixels) and not strings:
        findings.settle("pixels", lambda: re.split(r"\d", pixels[0])[0] + "*")
    names = sorted(set(sources.candidates()) - set(pixels), key=train.cells.columns.get_loc)

    group = findings.settle("group", lambda: _groups(findings, sources, names))
    names = [name for name in names if name not in group and sources.in_test(name)]
    ids = [
        name
        for name in names
        if re.fullmatch(COUNTER, name)
        or (names_rows(train, name) and (re.search(ID, name) or not strings))
    ]
    findings.settle("ignore", lambda: findings["ignore"] + ids)
    names = [] if strings else [name for name in names if name not in findings["ignore"]]
    dates = findings.settle("dates", lambda: [n for n in names if holds_dates(train, n)])
    words = [name for name in names if name not in dates and _holds_categories(train, name)]
    findings.settle("categories", lambda: words)


def names_rows(table: Table, name: str) -> bool:
    """Whether a column is an id or a row's number: no two alike, and with no meaning of its own."""
    cells = table.text(name)
    if cells.nunique() < 0.98 * len(cells) or holds_dates(table, name):
        return False
    if re.search(ID, name) or re.fullmatch(COUNTER, name) or re.fullmatch(ENTITY, name):
        return True
    if cells.str.fullmatch(r"\d{1,15}").all():
        return bool((np.diff(cells.astype(int)) > 0).all() or cells.str.match(r"0\d").any())
    return not table.holds_numbers(name) and not cells.str.contains(" ").any()


def _holds_categories(table: Table, name: str) -> bool:
    if not table.holds_numbers(name) or table.some_values(name).str.match(r"0\d+$").any():
        return True
    return _is_named_identifier(table, name)


def _is_named_identifier(table: Table, name: str) -> bool:
    named = re.search(ID, name) or re.fullmatch(ENTITY, name)
    return bool(named and not table.some_values(name).str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").any())


def _groups(findings: Findings, sources: Sources, names: list[str]) -> list[str]:
    """Repeated identifiers that test does not share, as far as they leave enough to deal out."""
    train, test, folds = sources.train, sources.real_test, findings["folds"]
    keys = {}
    for name in names:
        named = _is_named_identifier(train, name)
        if not named and (findings["task"] == "sequence" or not _holds_codes(train, name)):
            continue
        key = pd.Series(train.categories(name)).replace("", None)
        recurring = (key.duplicated(keep=False) & key.notna()).mean()
        if recurring < 0.1 or _restates_the_class(findings, train, key):
            continue
        if test and sources.in_test(name):
            unshared = pd.Series(test.categories(name)).isin(key.dropna()).mean() < recurring / 4
        else:  # nothing shows what test holds, so it has to look the part
            many = key.nunique() >= 2 * folds
            unshared = re.fullmatch(ENTITY, name) or (many and (named or not sources.in_test(name)))
        if unshared:
            keys[name] = key

    chosen: list[str] = []
    for name in sorted(keys, key=lambda name: -keys[name].nunique()):
        sizes = np.bincount(link(len(train.cells), [keys[each] for each in (*chosen, name)]))
        if len(sizes) >= folds and sizes.max() <= 0.5 * sizes.sum():
            chosen.append(name)
        else:
            findings.doubts["group"] = (
                f"test may not share '{name}', but that leaves too few groups for {folds} folds: "
                f"--set group={name} --set folds=2"
            )
    if chosen and not (test and all(map(sources.in_test, chosen))):
        findings.doubts.setdefault("group", "or test shares them: --set group=[]")
    return chosen


def _holds_codes(table: Table, name: str) -> bool:
    cells = table.some_values(name)
    if table.holds_numbers(name) or holds_dates(table, name):
        return False
    return bool(cells.str.fullmatch(r"[A-Za-z][\w-]*\d[\w-]*|\d+[A-Za-z_][\w-]{4,}").mean() > 0.9)


def _restates_the_class(findings: Findings, train: Table, key: pd.Series) -> bool:
    """Grouping by it would keep most classes out of the folds that they are scored on."""
    if findings["task"] != "classification":
        return False
    labels = [train.text(name).to_numpy() for name in findings["targets"].values()]
    return bool((key.groupby(labels).transform("nunique") == 1).mean() > 0.5)
