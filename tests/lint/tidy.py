"""Runs clang-tidy on every source, skipping those whose every input is as it was when they last passed."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ledgerdesk-lint"
# Without it, the headers that went into the precompiled one count as inputs.
PRECOMPILED = re.compile(r"-Xclang -include-pch -Xclang \S+")


@functools.cache
def digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def inputs_by_source(database: Path) -> dict[str, list[str]]:
    scan = subprocess.run(
        ["clang-scan-deps-22", f"--compilation-database={database}", "--format=experimental-full"],
        check=True, stdout=subprocess.PIPE)
    units = json.loads(scan.stdout)["translation-units"]
    return {command["input-file"]: command["file-deps"] for unit in units for command in unit["commands"]}


def precompile(entry: dict[str, str]) -> None:
    if entry["file"].endswith("cmake_pch.hxx.cxx"):
        subprocess.run(entry["command"], shell=True, cwd=entry["directory"], check=True)


def main() -> int:
    build = Path(sys.argv[1])
    everything = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in everything if not Path(entry["file"]).is_relative_to(build)]
    own = build / "own" / "compile_commands.json"
    own.parent.mkdir(exist_ok=True)
    own.write_text(PRECOMPILED.sub("", json.dumps(entries)))
    inputs = inputs_by_source(own)
    settings = subprocess.check_output(["clang-tidy-22", "--version"]) + digest(str(ROOT / ".clang-tidy"))
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(entry: dict[str, str]) -> bool:
        key = hashlib.sha256(settings + entry["command"].replace(str(ROOT), "").encode())
        for path in inputs[entry["file"]]:
            key.update(digest(path))
        stamp = PASSED / key.hexdigest()
        if stamp.exists():
            return True
        run = subprocess.run(["clang-tidy-22", "--quiet", "-p", build, entry["file"]],
                             text=True, capture_output=True)
        if run.returncode == 0:
            stamp.touch()
        else:
            print(run.stdout or run.stderr, flush=True)
        return run.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(precompile, everything))
        failures = list(pool.map(check, entries)).count(False)
    print(f"clang-tidy: {len(entries)} sources, {failures} with findings")
    return 1 if failures or not entries else 0


sys.exit(main())
