"""Print to a terminal that may not have every character."""

from typing import TextIO


def say(text: str, stream: TextIO) -> None:
    """Print text. What the terminal cannot encode is shown as an escape."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
