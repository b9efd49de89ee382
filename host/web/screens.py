"""The machine's screen as JSON."""

from base64 import b64encode
from typing import Any

from vm.screen import Screen


def screen_json(screen: Screen) -> dict[str, Any]:
    return {
        "columns": screen.columns,
        "rows": screen.rows,
        "cells": b64encode(screen.cells).decode(),
        "font": b64encode(screen.font).decode(),
        "text": screen.text,
    }
