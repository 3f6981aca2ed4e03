"""Marks the cases of a matrix that only `./dev test long` runs."""

import pytest


def long(*cases):
    """A tuple is one case with several arguments."""
    return [
        pytest.param(*(each if isinstance(each, tuple) else [each]), marks=pytest.mark.long)
        for each in cases
    ]
