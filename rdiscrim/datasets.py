"""The data sets of the worked examples. Their sources are in the README beside the files."""

from __future__ import annotations

import pandas as pd

from rdiscrim.errors import choose
from rdiscrim.resources import shipped

__all__ = ["bankruptcy", "iris", "smarket"]

_CHINESE = ["总负债率", "收益性指标", "短期支付能力", "生产效率指标", "类别"]


def _read(name: str, label: str, dtype: str) -> pd.DataFrame:
    path = shipped("data") / f"{name}.csv"
    return pd.read_csv(path, dtype={label: dtype})


def bankruptcy(lang: str = "en") -> pd.DataFrame:
    """Four financial ratios of 46 firms: 17 bankrupt (class 1), 21 sound (2) and 8 unknown.

    Parameters
    ----------
    lang : "en", or "zh" for the Chinese column names.

    Returns
    -------
    A frame with the ratios and the class.

    >>> rd.datasets.bankruptcy(lang="zh")["类别"].count()
    np.int64(38)
    """
    firms = _read("bankruptcy", "class", "Int64")
    return firms.set_axis(_CHINESE, axis=1) if choose("lang", lang, ("en", "zh")) == "zh" else firms


def smarket() -> pd.DataFrame:
    """R's `ISLR::Smarket`: daily returns of the S&P 500, 2001 to 2005.

    Returns
    -------
    A frame of 1250 days.

    >>> rd.datasets.smarket().shape
    (1250, 9)
    """
    return _read("smarket", "Direction", "category")


def iris() -> pd.DataFrame:
    """R's `iris`: four measurements of 50 flowers from each of three species.

    Returns
    -------
    A frame of 150 flowers.

    >>> rd.datasets.iris().shape
    (150, 5)
    """
    return _read("iris", "Species", "category")
