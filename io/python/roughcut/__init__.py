"""Finds the few columns of a table that carry its information.

    selector = roughcut.Selector().fit(X, y)
    selector.get_feature_names_out()
"""

from ._core import Error
from ._core import version as __version__
from ._selector import Selector, read_result

__all__ = ["Error", "Selector", "read_result", "__version__"]
