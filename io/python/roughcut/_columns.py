"""Hands pandas', NumPy's and SciPy's cells to the C++ side, as parts of one or more columns:

    ("numbers", matrix), ("dates", matrix of seconds since 1970), ("objects", matrix)
    ("categories", codes, levels), and ("text", codes, levels) whose type is yet to be found
    ("sparse", values, rows, starts), column by column
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

Part = tuple[Any, ...]


def of_array(array: Any) -> list[Part]:
    """The parts of a two-dimensional NumPy array."""
    kind = array.dtype.kind
    if kind == "b":
        return [("categories", column.astype(np.int64), [False, True]) for column in array.T]
    if kind in "iuf":
        is_taken = array.dtype in (np.float64, np.float32, np.int64) and array.flags.aligned
        return [("numbers", array if is_taken else array.astype(np.float64))]
    if kind == "M":
        return [("dates", (array - np.datetime64(0, "s")) / np.timedelta64(1, "s"))]
    if kind == "m":
        return [("numbers", array / np.timedelta64(1, "s"))]
    if kind == "c":
        raise ValueError("Complex data not supported")
    return [("objects", array.astype(object, copy=False))]


def of_series(series: Any) -> list[Part]:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return of_array(series.to_numpy()[:, np.newaxis])
    if isinstance(dtype, pd.CategoricalDtype):
        return [("categories", series.cat.codes.to_numpy(np.int64), dtype.categories.tolist())]
    if isinstance(dtype, pd.PeriodDtype):
        return of_series(series.dt.to_timestamp())
    if dtype.kind in "iuf":
        return of_array(series.to_numpy(np.float64, na_value=np.nan)[:, np.newaxis])
    if dtype.kind == "M":
        return of_array(pd.DatetimeIndex(pd.to_datetime(series, utc=True)).values[:, np.newaxis])
    codes, levels = series.factorize()
    return [("text", codes.astype(np.int64, copy=False), list(levels))]


def of_table(table: Any) -> list[Part]:
    if sparse.issparse(table):
        matrix = sparse.csc_matrix(table, dtype=np.float64, copy=True)
        matrix.check_format()
        matrix.sum_duplicates()
        return [("sparse", matrix.data, matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64))]
    if not isinstance(table, pd.DataFrame):
        return of_array(table)
    dtypes = set(table.dtypes)
    if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
        return of_array(table.to_numpy())
    return [part for _, series in table.items() for part in of_series(series)]
