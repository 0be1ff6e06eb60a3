"""Checks that an installed command runs `demo`, and serves every file of the page as it is.

    demo.py COMMAND PAGE_FOLDER
"""

import json
import re
import signal
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

command, page = sys.argv[1], Path(sys.argv[2])
without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "words.txt").write_text("one two\nthree\n")
    demo = subprocess.Popen(
        [command, "demo", "words.txt", "--once", "--stay", "--listen", "127.0.0.1:0", "--store", "store"],
        cwd=folder,
        env={},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    deadline = threading.Timer(60, demo.kill)
    deadline.start()

    def await_line(pattern):
        for line in demo.stdout:
            if found := re.search(pattern, line):
                return found[0]
        sys.exit(f"demo never printed {pattern}")

    def get(path):
        return without_proxy.open(address + path, timeout=60).read()

    try:
        address = await_line(r"http://127\.0\.0\.1:\d+/")
        await_line("2 lines, 3 words, 14 bytes")
        assert json.loads(get("api/status"))["run"]["state"] == "completed"
        assert len(json.loads(get("api/runs"))["runs"]) == 1

        linked = set(re.findall(r'"assets/([^"]+)"', get("").decode()))
        files = {file.relative_to(page).as_posix() for file in page.rglob("*") if file.is_file()}
        assert linked == files - {"index.html"}, f"linked or there, but not both: {linked ^ files}"
        for name in linked:
            assert get(f"assets/{name}") == (page / name).read_bytes(), f"{name} differs"

        demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0
        print(f"it ran demo, and served the page and its {len(linked)} files")
    finally:
        deadline.cancel()
        demo.kill()
