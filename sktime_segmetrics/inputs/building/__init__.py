"""The third step: from a placed form to a ``Segmentation`` or to ``Events``."""
