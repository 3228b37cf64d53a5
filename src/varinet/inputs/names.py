"""Names of samples, genes and columns: their text, and when two spellings mean the same."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

ID_HEADER = re.compile(
    r"(ID|Id|(\b|_)id|(?i:identifier|(sample|cosmic|patient|subject|entrez)(id)?|barcode|name|line|number))$"
)
GENE_HEADER = re.compile(r"(?i)gene|symbol|probe|ensembl|entrez|feature|id_ref")
SAMPLE_HEADER = re.compile(r"(?i)sample|patient|subject|barcode|cell|model|depmap|cosmic")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff]")
_NO_WORD, _R_PREFIX = re.compile(r"[\W_]"), re.compile(r"^x(?=[\d\W_])")
_SEPARATOR, _X_BEFORE_DIGIT = re.compile(r"[-_ \u2010-\u2015]"), re.compile(r"^x(?=\d)")
_NOT_IN_R, _R_OPENING = re.compile(r"[^\w.]"), re.compile(r"[^\W\d_]|\.(?!\d)")
_WHOLE_NUMBER = re.compile(r"(?:x|data\.)?0*(\d+)(?:[.,]0+)?")


def as_name(label: Any) -> str:
    """A label as text, without stray spaces. The number 7.0 is "7", and a missing label is ""."""
    if isinstance(label, tuple):
        return " ".join(map(as_name, label)).strip()
    if not isinstance(label, str):
        if pd.isna(label):
            return ""
        label = str(int(label) if isinstance(label, float | np.floating) and label.is_integer() else label)
    if not (label.isascii() and label.isprintable()):
        label = _INVISIBLE.sub("", unicodedata.normalize("NFC", label))
    return " ".join(label.split())


def as_names(labels: Iterable[Any]) -> list[str]:
    listed = labels.tolist() if isinstance(labels, pd.Series | pd.Index) and labels.dtype == "str" else labels
    return [as_name(label) for label in listed]


def folded(name: str) -> str:
    """Without case, and with look-alikes such as the two signs for micro made one."""
    return unicodedata.normalize("NFKC", name).casefold()


def _plain(name: str) -> str:
    """Without case, or what R, GDSC and spreadsheets add to a number or take from it."""
    name = folded(name)
    number = _WHOLE_NUMBER.fullmatch(name)
    return number[1] if number else name


def _separated(name: str) -> str:
    return _SEPARATOR.sub(".", _X_BEFORE_DIGIT.sub("", _plain(name)))


def _as_r_writes(name: str) -> str:
    """R's make.names, without case."""
    name = _NOT_IN_R.sub(".", name.casefold())
    return name if _R_OPENING.match(name) else f"x{name}"


def loose_keys(names: Iterable[str]) -> set[str]:
    """Keys that agree whenever two names might match, for counting how well two lists fit."""
    return {_R_PREFIX.sub("", _NO_WORD.sub(".", _plain(name))) for name in set(names) if name}


# Strictest first. Only R's own rewriting may turn + or / into a dot, so CD4+ never matches CD4-.
_RULES: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
    (str, str),
    (str.casefold, str.casefold),
    (_plain, _plain),
    (_separated, _separated),
    (_as_r_writes, str.casefold),
    (str.casefold, _as_r_writes),
]


def match(wanted: Iterable[str], available: Iterable[str]) -> dict[str, str]:
    """Pair names one to one. A loose spelling counts only if it fits a single unpaired name on each side."""
    left, right = set(wanted) - {""}, set(available) - {""}
    pairs: dict[str, str] = {}
    for left_key, right_key in _RULES:
        if not left or not right:
            break
        groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for name in left:
            groups[left_key(name)][0].append(name)
        for name in right:
            if group := groups.get(right_key(name)):
                group[1].append(name)
        for ours, theirs in groups.values():
            if len(ours) == len(theirs) == 1:
                pairs[ours[0]] = theirs[0]
            if theirs:
                left.difference_update(ours)
                right.difference_update(theirs)
    return pairs


def find(label: Any, available: Iterable[str]) -> str | None:
    """The one name among `available` that `label` means, if there is one."""
    name = as_name(label)
    return match([name], available).get(name)


def find_named(wanted: Iterable[Any], ids: Iterable[str], labels: Mapping[str, str]) -> dict[str, str]:
    """The sample or gene that each name means, by its ID or its label. An exact spelling wins."""
    known = set(ids)
    uses = Counter(label for name, label in labels.items() if name in known)
    meanings = {label: name for name, label in labels.items() if name in known and uses[label] == 1}
    meanings |= {name: name for name in known}
    names = set(as_names(wanted))
    found = {name: meanings[name] for name in names if name in meanings}
    for among in (known, meanings.keys() - known):
        found |= {name: meanings[ours] for name, ours in match(names - found.keys(), among).items()}
    return found
