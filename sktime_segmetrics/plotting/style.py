"""What the pictures have in common."""

from matplotlib.backend_bases import FigureCanvasBase

# Okabe and Ito's colours, which stay apart under each kind of colour blindness.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW, VERMILION = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#F0E442", "#D55E00",
)  # fmt: skip
STATE_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW)
INK, GREY = "#222222", "#B0B0B0"
FORMATS = sorted(FigureCanvasBase.get_supported_filetypes())


def literal(text: object, width: int = 32) -> str:
    """Return users' text, cut to a width, so that a $ in it starts no mathematics."""
    text = str(text)
    return (text if len(text) <= width else text[: width - 1] + "…").replace("$", r"\$")
