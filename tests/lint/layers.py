"""Checks that no files or folders include each other in a circle, and that the build keeps each layer from those above."""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("app", "core", "ui")
LAYERS = re.findall(r"^ledgerdesk_layer\((\w+)", (ROOT / "core/CMakeLists.txt").read_text(), re.MULTILINE)
SEEN_FROM_OUTSIDE = ("base", "model", "service")


def include_problems() -> list[str]:
    """A header and its source count as one file. Each include ties the two siblings at which the paths part."""
    problems = []
    needs: defaultdict[str, set[str]] = defaultdict(set)
    for source in (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")):
        own = source.relative_to(ROOT).with_suffix("").parts
        for header in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
            other = Path(header).with_suffix("").parts
            if other[0] not in FOLDERS or ".." in other:
                problems.append(f"{source}: {header} is not named from the project's root")
            depth = next((place + 1 for place, (a, b) in enumerate(zip(own, other)) if a != b), 0)
            if depth:
                needs["/".join(own[:depth])].add("/".join(other[:depth]))
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as circle:
        problems.append("A circle of includes: " + " -> ".join(reversed(circle.args[1])))
    return problems


def visible_layers(entry: dict[str, str]) -> list[str]:
    """Asks the compiler, with the include paths that the build gives it for that source."""
    compiler, *options = shlex.split(entry["command"])
    paths = [option for option in options if option.startswith("-I")]
    probe = "".join(
        f'#if __has_include("{min((ROOT / "core" / layer).glob("*.h")).relative_to(ROOT)}")\n{layer}\n#endif\n'
        for layer in LAYERS)
    return subprocess.run([compiler, *paths, "-E", "-P", "-x", "c++", "-"], input=probe, text=True,
                          cwd=entry["directory"], stdout=subprocess.PIPE, check=True).stdout.split()


def build_problems(build: Path) -> list[str]:
    entries = json.loads((build / "compile_commands.json").read_text())
    allowed = {f"core/{layer}": LAYERS[:place + 1] for place, layer in enumerate(LAYERS)}
    allowed |= {"ui": list(SEEN_FROM_OUTSIDE), "app": list(SEEN_FROM_OUTSIDE)}
    seen = {folder: visible_layers(next(entry for entry in entries if Path(entry["file"]).is_relative_to(ROOT / folder)))
            for folder in allowed}
    return [f"{folder} can include {seen[folder]}, where it should see {allowed[folder]}"
            for folder in allowed if seen[folder] != allowed[folder]]


found = include_problems() + build_problems(Path(sys.argv[1]))
print("\n".join(found) or f"layers: {len(LAYERS)}, and no circles")
sys.exit(1 if found else 0)
