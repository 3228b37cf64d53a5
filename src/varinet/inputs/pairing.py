"""Which ID of a sample table stands for which sample: the same name, a TCGA barcode, or a file's path."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from varinet.inputs.names import match

Pairs = list[tuple[str, str]]
"""A table's ID, and the expression's sample."""

_BARCODE = re.compile(r"(?i)TCGA[-._]\w\w[-._]\w{4}([-._]\d\d[A-Z]?([-._]\w+)*)?")
_PATIENT = len("TCGA-AB-1234")
_FIRST_NORMAL = "10"  # of the sample type codes: 01 to 09 are tumours, 10 to 19 normal tissue
_LAST_CONTROL = "29"
_PATH = re.compile(r"(?i).+\.(bam|sam|cram|sf|cel|h5|results|counts?|tab|tsv|txt|f(ast)?q)(\.gz)?")
_WORD = re.compile(r"[^\W_]+")


def pair_samples(ids: Collection[str], samples: Collection[str]) -> Pairs:
    pairs = list(match(ids, samples).items())
    open_samples = set(samples) - {sample for _, sample in pairs}
    open_ids = set(ids) - {given for given, _ in pairs}
    return sorted([*pairs, *by_barcode(ids, open_samples), *by_path(open_ids, open_samples)])


def _barcodes(names: Collection[str]) -> dict[str, str]:
    return {name: re.sub(r"[._]", "-", name.upper()) for name in names if _BARCODE.fullmatch(name)}


def patient_of(name: str) -> str | None:
    return next((code[:_PATIENT] for code in _barcodes([name]).values()), None)


def is_patient(name: str) -> bool:
    return len(name) == _PATIENT and bool(_BARCODE.fullmatch(name))


def is_normal(name: str) -> bool:
    return bool(_BARCODE.fullmatch(name)) and _FIRST_NORMAL <= _sample_type(name) <= _LAST_CONTROL


def _sample_type(barcode: str) -> str:
    return barcode[_PATIENT + 1 : _PATIENT + 3]


def by_barcode(ids: Collection[str], samples: Collection[str]) -> Pairs:
    """Barcodes of which one begins with the other. Expression named by patient is the primary tumour's."""
    ours = _barcodes(samples)
    of_patient = defaultdict(list)
    for name, code in _barcodes(ids).items() if ours else ():
        of_patient[code[:_PATIENT]].append((name, code))
    pairs = []
    for sample, code in ours.items():
        fits = [(n, c) for n, c in of_patient[code[:_PATIENT]] if c.startswith(code) or code.startswith(c)]
        if is_patient(code):
            fits = [(name, other) for name, other in fits if not is_normal(other)]
            distances = [int(_sample_type(other) or 0) for _, other in fits]
        else:
            distances = [-min(len(other), len(code)) for _, other in fits]
        pairs += [
            (name, sample) for (name, _), far in zip(fits, distances, strict=True) if far == min(distances)
        ]
    return pairs


def by_path(ids: Collection[str], samples: Collection[str]) -> Pairs:
    """Aligners head a column with its file, such as bam/S1.sorted.bam or S1/quant.sf, which holds the ID."""
    paths = {name: _words(name)[:-1] for name in samples if _PATH.fullmatch(name)}
    if not paths:
        return []
    named = defaultdict(list)
    for name in set(ids):
        named[_words(name)].append(name)
    parts = {
        path: named.keys() & {words[start:stop] for stop in range(len(words) + 1) for start in range(stop)}
        for path, words in paths.items()
    }
    # What every path holds, such as the 1 of run_1, names none of them.
    common = set.intersection(*parts.values()) if len(parts) > 1 else set()
    pairs = []
    for path, found in parts.items():
        own = [f" {' '.join(words)} " for words in found - common]
        whole = [part for part in own if not any(part in other for other in own if other != part)]
        if len(whole) == 1 and len(names := named[tuple(whole[0].split())]) == 1:
            pairs.append((names[0], path))
    uses = Counter(name for name, _ in pairs)
    return [pair for pair in pairs if uses[pair[0]] == 1]


def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name.casefold()))
