"""Spell the remedies of a refusal as code that runs on the user's own object."""

from collections.abc import Hashable, Iterable

from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.inputs.forms import Source


def worded(
    error: InputError, source: Source, reader: str = "as_segmentation"
) -> InputError:
    """Return the error with its remedies spelt out. ``reader`` takes their keywords."""
    cause, remedies = error.cause, []
    for remedy in error.remedies:
        if remedy.code is None:
            remedies += [remedy]
        elif not remedy.code:
            remedies += [remedy._replace(code=_call(reader, source, remedy))]
        elif "TIMES" in remedy.code and source.time_titles is None:
            cause += f" {remedy.when}, mend the intervals."
        else:
            remedies += [remedy._replace(code=_spelt(remedy.code, source))]
    if source.container == "nested" and source.name == "y_true" and not remedies:
        when = "If the lists are annotators, make them a mapping"
        remedies = [Remedy(when, "dict(enumerate(y))")]
    return type(error)(cause, *remedies)


def _call(reader: str, source: Source, remedy: Remedy) -> str:
    """Return the user's call of the reader, with the remedy's keywords added."""
    keywords = {**source.keywords.given, **remedy.keywords}
    if keywords.pop("events", False):
        reader = "as_events"
        keywords = {k: v for k, v in keywords.items() if k not in ("join", "fill")}
    shown = (
        f', {key}="{value}"' if key in ("unit", "closed") else f", {key}={value!r}"
        for key, value in keywords.items()
    )
    return f"{reader}(y, X{''.join(shown)})"


def _spelt(code: str, source: Source) -> str:
    """Replace the words that ``Remedy`` describes."""
    y, label = source.spelling, source.label_title
    by_container = {"series": y, "frame": f"{y}[{label!r}]"}
    values = by_container.get(source.container, "pd.Series(np.ravel(y))")
    code = code.replace("FRAME", y).replace("VALUES", values)
    for word, titles in ("TIMES", source.time_titles or ()), ("LABELS", [label]):
        if word in code and source.container in ("frame", "nested"):
            return _in_columns(code.replace(word, "c"), titles, source)
        code = code.replace(word, values)
    return code


def _in_columns(code: str, titles: Iterable[Hashable], source: Source) -> str:
    """Return code that gives the whole table, with only these columns changed."""
    mend = f"lambda c: {code} if c.name in {[*titles]} else c"
    if source.container == "frame":
        return f"{source.spelling}.apply({mend})"
    return f"pd.DataFrame(list(y)).apply({mend}).to_numpy(object)"
