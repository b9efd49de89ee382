"""System tools that some tests compare us with or drive us through."""

import os
import shutil

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def require(tool):
    """The tool's path. Without it a test skips on a user's machine and fails in CI."""
    path = shutil.which(tool)
    if path is None:
        missing(f"{tool} is not installed")
    return path


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
