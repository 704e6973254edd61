import os
from pathlib import Path

import matplotlib
import numpy as np
import pytest

matplotlib.use("Agg")


@pytest.fixture
def rng():
    return np.random.default_rng(20240331)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("SEGMETRICS_DATA")
    if not folder:
        pytest.skip("SEGMETRICS_DATA is not set to the folder of public data")
    return Path(folder)
