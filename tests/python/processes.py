"""Starting the command and its clients from a test."""

import os
import re
import subprocess
import threading
import unittest
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

PATIENCE_SECONDS = 120
Item = TypeVar("Item")


def first(items: Iterable[Item], wanted: Callable[[Item], object]) -> Item:
    return next(item for item in items if wanted(item))


def start(test: unittest.TestCase, command: list[Any], **options: Any) -> subprocess.Popen[str]:
    """Starts a process that ends with the test, or sooner if the test hangs."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FLOWGAUGE_")}
    process = subprocess.Popen(command, text=True, env=environment, stdout=subprocess.PIPE, **options)
    test.enterContext(process)
    test.addCleanup(process.kill)
    watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
    watchdog.start()
    test.addCleanup(watchdog.cancel)
    return process


def address_of(process: subprocess.Popen[str]) -> str:
    """The `HOST:PORT` that the command prints on stderr."""
    matches = (re.search(r"http://(127\.0\.0\.1:\d+)", line) for line in process.stderr)
    return first(matches, bool).group(1)
