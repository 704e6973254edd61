"""The frozen values that scores are computed from."""
