"""Outside programs that some tests need. Without one the test is skipped, except in CI, where it fails."""

import importlib.util
import os
import shutil

import pytest


def _missing(name):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def program(name):
    return shutil.which(name) or _missing(name)


def module(name):
    return importlib.util.find_spec(name) or _missing(name)
