"""Run the command."""

import warnings

from sktime_segmetrics.cli.main import main

if __name__ == "__main__":
    # A warning is a line for the user here, and needs no source code with it.
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    main()
