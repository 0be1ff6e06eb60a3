"""Checks that each unpacked package is complete, and refers to nothing outside itself.

    packages.py CHECKOUT PACKAGE...
"""

import re
import sys
import tomllib
from pathlib import Path

# A path in a string that a macro or an attribute reads, up to any part that `concat!` adds.
REFERENCE = re.compile(r'(?:include(?:_str|_bytes)?!\(\s*(?:concat!\(\s*)?|#\[path = )"([^"]+)"')
RELATIVE_LINK = re.compile(r"\]\((?!https?://|#)([^)]+)\)")


def problems(package, checkout):
    manifest = tomllib.loads((package / "Cargo.toml").read_text())
    about = manifest["package"]
    for key in ["description", "license", "readme", "keywords", "categories", "rust-version"]:
        if not about.get(key):
            yield f"has no {key}"
    if "rs" not in about.get("metadata", {}).get("docs", {}):
        yield "has no metadata for docs.rs"

    crate = checkout / "crates" / about["name"]
    wanted = {Path("LICENSE"): checkout / "LICENSE"}
    for file in filter(Path.is_file, crate.rglob("*")):
        name = file.relative_to(crate)
        if name.parts[0] not in ["Cargo.toml", "LICENSE", "benches", "tests"]:
            wanted[name] = file
    for name, original in wanted.items():
        if not (package / name).is_file() or (package / name).read_bytes() != original.read_bytes():
            yield f"lacks {name}"

    for pattern, files in [(REFERENCE, "*.rs"), (RELATIVE_LINK, "README.md")]:
        for file in package.rglob(files):
            for reference in pattern.findall(file.read_text()):
                target = (file.parent / reference).resolve()
                if not (target.is_relative_to(package) and target.exists()):
                    yield f"{file.relative_to(package)} refers to {reference}"


checkout, *packages = (Path(argument).resolve() for argument in sys.argv[1:])
found = [f"{package.name}: {problem}" for package in packages for problem in problems(package, checkout)]
sys.exit("\n".join(found) or None)
