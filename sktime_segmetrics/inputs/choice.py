"""Step three of reading: of the readings that fit, take the one or refuse."""

from typing import NamedTuple, TypeAlias

from sktime_segmetrics.model.segmentation import Segmentation


class Reading(NamedTuple):
    """One way to read an input."""

    segmentation: Segmentation
    meaning: str
    # The keywords of as_segmentation that ask for it.
    keywords: dict[str, str]
    # Whether it goes from the first sample to the last, no further and with no gap.
    covers: bool = True
    # Whether it is too far-fetched to be taken unasked. It can still stop another.
    doubtful: bool = False


# A reading that does not fit is listed as the reason why.
Candidate: TypeAlias = Reading | ValueError


def choose(candidates: list[Candidate], name: str) -> Segmentation:
    """Return the reading that covers the series exactly, or the only one."""
    fits = [each for each in candidates if isinstance(each, Reading)]
    misfits = [each for each in candidates if isinstance(each, ValueError)]
    if not fits:
        raise misfits[0]
    best = [reading for reading in fits if reading.covers] or fits
    first = best[0].segmentation
    if all(reading.segmentation == first for reading in best[1:]):
        if not all(reading.doubtful for reading in best):
            return first
        best = fits
    options: list[Reading] = []
    for reading in best:
        if not any(reading.segmentation == seen.segmentation for seen in options):
            options.append(reading)
    cause = f"{name} can be read in {len(options)} ways." if options[1:] else misfits[0]
    raise ValueError(" ".join([str(cause), *map(_remedy, options)]))


def _remedy(reading: Reading) -> str:
    keywords = ", ".join(f'{key}="{value}"' for key, value in reading.keywords.items())
    return f"If it holds {reading.meaning}, use as_segmentation(y, X, {keywords})."
