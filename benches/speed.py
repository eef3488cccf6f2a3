#!/usr/bin/env python3
"""Times whole taskdrift processes on generated repositories, and prints the table in docs/performance.md."""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import platform
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
ROUNDS = 15
NOTHING = subprocess.DEVNULL
Command = list[str | Path]


def run(folder: Path, *command: str | Path, feed: str = "") -> str:
    return subprocess.run(command, cwd=folder, input=feed, text=True, capture_output=True, check=True).stdout


def markdown(parents: int, mark: str = " ") -> str:
    """Each parent has six subtasks, waits for the parent two before it, and the first is done."""
    lines = []
    for parent in range(1, parents + 1):
        lines.append(f"\n## Task {parent}: Deliver area {parent} of the feature\n")
        lines += [f"**Dependencies:** Task {parent - 2}\n"] * (parent > 2)
        lines += [f"- [{'x' if parent == 1 else mark}] {parent}.{n} Finish item {n} in area {parent}" for n in range(1, 7)]
    return "\n".join(lines) + "\n"


def add_specs(root: Path, binary: Path, count: int, parents: int = 6) -> list[str]:
    """Has taskdrift write one spec's JSON, with a plan unless it is huge, and copies it. Returns the JSON paths."""
    first = root / "specs/s0"
    first.mkdir(parents=True)
    (first / "tasks.md").write_text(markdown(parents))
    run(root, binary, *(["plan", "--write"] if parents <= 10 else ["sync"]), "specs/s0")
    document = (first / "tasks.json").read_text()
    for number in range(1, count):
        folder = root / f"specs/s{number}"
        folder.mkdir()
        (folder / "tasks.md").write_text(markdown(parents))
        (folder / "tasks.json").write_text(document.replace('"s0"', f'"s{number}"'))
    return [f"specs/s{number}/tasks.json" for number in range(count)]


def measure(root: Path, commands: list[Command], exit_code: int) -> list[float]:
    """The median milliseconds of each command. They take turns, after one round to warm the caches."""
    samples: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS + 1):
        for command, taken in zip(commands, samples):
            start = time.perf_counter()
            code = subprocess.run(command, cwd=root, stdin=NOTHING, stdout=NOTHING, stderr=NOTHING, check=False).returncode
            taken.append(1000 * (time.perf_counter() - start))
            assert code == exit_code, f"{command[:3]} exited with {code}"
    return [statistics.median(taken[1:]) for taken in samples]


def peak_megabytes(root: Path, command: Command) -> str:
    """From GNU time, since a child of this script would count the script's own memory."""
    if platform.system() != "Linux" or not Path("/usr/bin/time").exists():
        return ""
    report = subprocess.run(["/usr/bin/time", "--format=%M", *command], cwd=root, input="", capture_output=True, text=True, check=False)
    return f"{int(report.stderr.split()[-1]) / 1000:.0f} MB"


def row(name: str, root: Path, ours: Command, other: tuple[str, Command] | None = None, exit_code: int = 0) -> None:
    times = measure(root, [ours, *([other[1]] if other else [])], exit_code)
    beside = f"{other[0]} {times[1]:.1f} ms | {times[0] / times[1]:.2f}" if other else " | "
    print(f"| {name} | {times[0]:.1f} ms | {peak_megabytes(root, ours)} | {beside} |", flush=True)


def find_peer() -> Path | None:
    package = importlib.util.find_spec("sourcemeta_jsonschema")
    name = f"jsonschema-{platform.system().lower()}-{platform.machine().replace('aarch64', 'arm64')}"
    return Path(package.origin).with_name(name) if package and package.origin else None


def new_repository(scratch: Path) -> Path:
    root = Path(tempfile.mkdtemp(dir=scratch))
    run(root, "git", "init", "--quiet")
    return root


def commit(root: Path) -> None:
    run(root, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "--message=start")


def time_specs(scratch: Path, binary: Path) -> None:
    peer, schema = find_peer(), CHECKOUT / "schemas/tasks-2.0.json"
    for count in (1, 100, 1_000, 10_000):
        root = new_repository(scratch)
        files = add_specs(root, binary, count)
        other: tuple[str, Command] | None = ("peer", [peer, "validate", "--fast", schema, *files]) if peer else None
        row(f"`check`, {count:,} spec{'s' * (count > 1)}", root, [binary, "check"], other)


def time_lists(scratch: Path, binary: Path) -> None:
    """Lists as Kiro writes them: six parents of six subtasks, each of which cites a criterion."""
    root, tasks, requirements = new_repository(scratch), "", ""
    for parent in range(1, 7):
        tasks += f"- [ ] {parent}. Deliver area {parent} of the feature\n"
        requirements += f"\n### Requirement {parent}\n\n#### Acceptance Criteria\n\n"
        for n in range(1, 7):
            tasks += f"  - [ ] {parent}.{n} Finish item {n} in area {parent}\n    - _Requirements: {parent}.{n}_\n"
            requirements += f"{n}. WHEN item {n} is asked for THEN the system SHALL show it\n"
    for number in range(1_000):
        folder = root / f".kiro/specs/s{number}"
        folder.mkdir(parents=True)
        (folder / "tasks.md").write_text(tasks)
        (folder / "requirements.md").write_text(requirements)
    row("`check`, 1,000 lists with requirements and no JSON", root, [binary, "check", "--strict"])


def time_named_files(scratch: Path, binary: Path) -> None:
    """Committed lists as Spec Kit writes them: each of 42 tasks names a file, and the first six are done."""
    root = new_repository(scratch)
    (root / "README.md").write_text("Start.\n")
    run(root, "git", "add", ".")
    commit(root)
    for number in range(1_000):
        files = [f"lib/part{number}/piece{n}.c" for n in range(1, 43)]
        tasks = [f"- [{'x' if n <= 6 else ' '}] T{n:03} [P] Build piece {n} in {file}\n" for n, file in enumerate(files, 1)]
        for path, text in [(f"specs/{number:04}-part/tasks.md", "## Phase 1\n\n" + "".join(tasks)), *((file, "x\n") for file in files[:6])]:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
    run(root, "git", "add", ".")
    commit(root)
    (root / "lib/other.c").write_text("x\n")
    time.sleep(2)  # Git compares the content of files that are no older than its index.
    run(root, "git", "add", ".")
    git: tuple[str, Command] = ("`git status`", ["git", "status", "--short"])
    row("`check`, 1,000 committed lists that name files", root, [binary, "check", "--strict"], git)
    row("`check --staged` of one new file among them", root, [binary, "check", "--staged", "--strict"], git)


def time_plans(scratch: Path, binary: Path) -> None:
    """A chain of tasks, each of which shares a file with one that is half the list away."""
    for count in (10_000, 100_000):
        root = new_repository(scratch)
        (root / "specs/s0").mkdir(parents=True)
        lines = [f"- [ ] T{n} Edit src/{n % (count // 2)}.c" + f" (depends on T{n - 1})" * (n > 0) for n in range(count)]
        (root / "specs/s0/tasks.md").write_text("\n".join(lines) + "\n")
        row(f"`plan`, {count:,} top-level tasks", root, [binary, "plan", "specs/s0"])


def time_large_specs(scratch: Path, binary: Path) -> None:
    for parents in (500, 5_000):
        root = new_repository(scratch)
        add_specs(root, binary, 1, parents)
        row(f"`check`, one spec of {7 * parents:,} tasks", root, [binary, "check"])
        (root / "specs/s0/tasks.md").write_text(markdown(parents, "x"))
        row(f"The same with {6 * parents - 6:,} findings, as JSON", root, [binary, "check", "--format=json"], exit_code=1)


def time_staged(scratch: Path, binary: Path) -> None:
    root = new_repository(scratch)
    add_specs(root, binary, 20)
    blob = run(root, "git", "hash-object", "-w", "--stdin").strip()
    entries = "".join(f"100644 {blob}\tlib/{n // 100}/{n}.c\n" for n in range(100_000))
    run(root, "git", "update-index", "--index-info", feed=entries)
    run(root, "git", "add", "specs")
    commit(root)
    (root / "specs/s0/tasks.md").write_text("Edited.\n" + markdown(6))
    run(root, "git", "add", "specs")
    git: Command = ["git", "diff", "--cached", "--name-only"]
    row("`check --staged`, 100,000 files", root, [binary, "check", "--staged"], ("`git diff --cached`", git))
    (root / "specs/new").mkdir()
    (root / "specs/new/tasks.md").write_text("- [x] 1. Write lib/elsewhere/99999.c\n")
    run(root, binary, "sync", "specs/new")
    run(root, "git", "add", "specs")
    row("The same with a tick that names a file", root, [binary, "check", "--staged"], ("`git diff --cached`", git))


def time_moves(scratch: Path, binary: Path) -> None:
    """Every list is archived under a new name, and ticked, in one change. A third of its tasks stand in all."""

    def write_lists(root: Path, prefix: str, count: int, mark: str) -> None:
        for number in range(count):
            folder = root / f"{prefix}{number}"
            folder.mkdir(parents=True)
            steps = [f"Write step {n} in src/f{number}_{n}.py" if n % 3 else f"Run check {n}" for n in range(1, 41)]
            (folder / "tasks.md").write_text("".join(f"- [{mark}] T{n:03} {step}\n" for n, step in enumerate(steps, 1)))

    for count in (200, 2_000):
        root = new_repository(scratch)
        write_lists(root, "specs/part-", count, " ")
        run(root, "git", "add", ".")
        commit(root)
        shutil.rmtree(root / "specs")
        write_lists(root, "specs/archive/piece-", count, "x")
        row(f"`diff`, {count:,} specs moved and edited", root, [binary, "diff", "--format=json"])
        row("`check --since HEAD` of the same", root, [binary, "check", "--since=HEAD", "--format=short"])


def large_checkout(scratch: Path, binary: Path, specs: int) -> Path:
    """With 100,000 other files, all committed."""
    root = new_repository(scratch)
    add_specs(root, binary, specs)
    for number in range(100_000):
        file = root / f"lib/{number // 100}/{number}.c"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    (root / ".gitignore").write_text("build/\n")
    (root / "build").mkdir()
    run(root, "git", "add", ".")
    commit(root)
    return root


def time_hook(scratch: Path, binary: Path) -> None:
    root = large_checkout(scratch, binary, 20)
    assert run(root, binary, "hook") == "{}\n"
    row("`hook` with nothing changed, 100,000 files", root, [binary, "hook"], ("`git status`", ["git", "status"]))


def time_claim(scratch: Path, binary: Path) -> None:
    """Each branch has ticked a task and each worktree has claimed one, so every one of them is read."""
    root = new_repository(scratch)
    tasks = [f"- [ ] T{n:03} [P] Build part {n}\n" for n in range(1, 601)]

    def commit_on(branch: str, lines: list[str], parent: str) -> str:
        text = "".join(lines)
        header = f"commit refs/heads/{branch}\ncommitter bench <bench@example.invalid> 1700000000 +0000\ndata 0\n"
        return f"{header}{parent}M 644 inline specs/a/tasks.md\ndata {len(text)}\n{text}\n"

    commits = [commit_on("trunk", tasks, "")]
    for n in range(500):
        ticked = [*tasks[:n], tasks[n].replace("[ ]", "[x]"), *tasks[n + 1 :]]
        commits.append(commit_on(f"done-{n}", ticked, "from refs/heads/trunk\n"))
    run(root, "git", "fast-import", "--quiet", feed="".join(commits))
    run(root, "git", "checkout", "trunk")
    for n in range(20):
        run(root, "git", "worktree", "add", scratch / f"worker-{n}")
        run(scratch / f"worker-{n}", binary, "claim", "a")
    row("`claim`, 600 tasks, 20 worktrees and 500 branches", root, [binary, "claim", "a"])


def time_history(scratch: Path, binary: Path) -> None:
    """The list comes in the second commit, and the file of its one task in the last."""
    root = new_repository(scratch)
    files = [(f"lib/{n % 25}/{n % 401}.c", f"{n}\n") for n in range(20_000)]
    files[1], files[-1] = ("specs/a/tasks.md", "- [ ] 1. Create lib/late.c\n"), ("lib/late.c", "late\n")
    commits = [
        f"commit refs/heads/trunk\ncommitter bench <bench@example.invalid> {1_600_000_000 + n} +0000\ndata 0\n"
        f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
        for n, (path, text) in enumerate(files)
    ]
    run(root, "git", "fast-import", "--quiet", feed="".join(commits))
    run(root, "git", "checkout", "trunk")
    assert "unticked-work" in run(root, binary, "check")
    row("`check`, a first run over 20,000 commits", root, [binary, "check"], ("`git log`", ["git", "log", "--name-status"]))


def time_names(scratch: Path, binary: Path) -> None:
    """Among 100,000 files of 1 KB, 20 lists use 20 new names each, and a later commit brings half of them."""
    root = new_repository(scratch)
    filler = "".join(f"int step_{n}(int value) {{ return value + {n}; }}\n" for n in range(22))
    for number in range(100_000):
        file = root / f"lib/{number // 100}/{number}.c"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"// {number}\n{filler}")
    names = [[f"Part{spec}Widget{task}" for task in range(20)] for spec in range(20)]
    lists = {f"specs/s{n}/tasks.md": "".join(f"- [ ] T{at:03} Build {name}\n" for at, name in enumerate(own)) for n, own in enumerate(names)}
    code = {f"lib/new/{n}.c": "\n".join(own[:10]) for n, own in enumerate(names)}
    for files in ({}, lists, code):
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        run(root, "git", "add", ".")
        commit(root)
    assert "20 warnings" in run(root, binary, "check")
    grep: Command = ["git", "grep", "-F", *(f"-e{name}" for own in names for name in own)]
    row("`check`, a first run that searches 100,000 files for 400 names", root, [binary, "check"], ("`git grep -F`", grep))


def time_blame(scratch: Path, binary: Path) -> None:
    """Each version ticks one of 200 tasks and adds its file, and four commits of other work follow it."""
    root = new_repository(scratch)
    commits = []
    for version in range(200):
        tasks = "".join(f"- [{'x' if n < version else ' '}] T{n:03} Create lib/part{n}.c\n" for n in range(200))
        others = [{f"lib/{n}/{version % 40}.c": f"{version}\n"} for n in range(4)]
        for files in [{"specs/a/tasks.md": tasks, f"lib/part{version - 1}.c": f"part {version}\n"}, *others]:
            edits = "".join(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
            commits.append(f"commit refs/heads/trunk\ncommitter bench <bench@example.invalid> 1700000000 +0000\ndata 0\n{edits}")
    run(root, "git", "fast-import", "--quiet", feed="".join(commits))
    run(root, "git", "checkout", "trunk")
    log: Command = ["git", "log", "-p", "--follow", "specs/a/tasks.md"]
    row("`blame`, 200 versions of 200 tasks", root, [binary, "blame", "a"], ("`git log -p --follow`", log))


def time_server(scratch: Path, binary: Path) -> None:
    """The open list has a tick whose file is missing, which is the finding that needs the most to be known."""
    root = large_checkout(scratch, binary, 1_000)
    file = root / "specs/typed/tasks.md"
    file.parent.mkdir()
    text = "".join(f"- [ ] T{n:03} Write step {n} in lib/new/step{n}.c\n" for n in range(100))
    file.write_text(text)
    run(root, "git", "add", ".")
    commit(root)
    with subprocess.Popen([binary, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        to_server, from_server = server.stdin, server.stdout

        def send(message: dict[str, object]) -> None:
            body = json.dumps({"jsonrpc": "2.0"} | message).encode()
            to_server.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
            to_server.flush()

        def receive() -> bytes:
            length = int(from_server.readline().split()[1])
            return from_server.read(len(b"\r\n") + length)

        def exchange(message: dict[str, object]) -> bytes:
            send(message)
            return receive()

        def keystroke(version: int) -> tuple[float, bool]:
            """Its milliseconds, and whether the answer to a request came meanwhile."""
            typed = text.replace("[ ]", "[x]", 1) + f"- [ ] T100 Typed {version}\n"
            change = {"textDocument": {"uri": file.as_uri(), "version": version}, "contentChanges": [{"text": typed}]}
            start = time.perf_counter()
            replies = [exchange({"method": "textDocument/didChange", "params": change})]
            while b"unbacked-tick" not in replies[-1]:
                replies.append(receive())
            return 1000 * (time.perf_counter() - start), len(replies) > 1

        def megabytes() -> str:
            return f"{int(run(root, 'ps', '-o', 'rss=', '-p', str(server.pid))) / 1000:.0f} MB"

        exchange({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
        opened = {"uri": file.as_uri(), "languageId": "markdown", "version": 0, "text": text}
        exchange({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        times, sizes = [], []
        for version in range(1, 10_001):
            times.append(keystroke(version)[0])
            if version in (100, 10_000):
                sizes.append(megabytes())
        # The server checks the whole project before it answers this.
        send({"id": 1, "method": "taskdrift/status", "params": {}})
        meanwhile = [keystroke(10_001)]
        while not meanwhile[-1][1]:
            meanwhile.append(keystroke(10_001 + len(meanwhile)))
    job = "`server`, a keystroke in 100 tasks, among 1,000 specs and 100,000 files"
    print(f"| {job} | {statistics.median(times):.1f} ms | {sizes[0]} after 100, {sizes[1]} after 10,000 | | |")
    print(f"| The first of them, which lists the project's files | {times[0]:.1f} ms | | | |")
    busy = statistics.median(milliseconds for milliseconds, _ in meanwhile)
    print(f"| A keystroke while the whole project is being checked | {busy:.1f} ms | | | |", flush=True)


def time_validate(scratch: Path, binary: Path) -> None:
    root = new_repository(scratch)
    sample = json.loads((CHECKOUT / "examples/healthy/coordination/tasks/pending/task-002.json").read_text())
    names = [f"task-{number:03}" for number in range(100)]
    for name in names:
        (root / f"{name}.json").write_text(json.dumps(sample | {"id": name}, indent=2))
    row("`validate`, 100 assignments", root, [binary, "validate", *(f"{name}.json" for name in names)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, help="time this binary instead of building one")
    parser.add_argument("--only", default="", metavar="WORD", help="run only the jobs whose function has this in its name")
    arguments = parser.parse_args()
    given: Path | None = arguments.bin
    if not given:
        subprocess.run(["cargo", "build", "--profile=dist", "--locked"], cwd=CHECKOUT, check=True)
    binary = (given or CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "dist/taskdrift").resolve()
    print("| Job | Time | Peak memory | Beside | Ratio |\n|---|---|---|---|---|")
    checks = (time_specs, time_lists, time_named_files, time_large_specs, time_staged, time_history, time_names, time_blame, time_moves)
    for job in (*checks, time_plans, time_hook, time_claim, time_server, time_validate):
        if arguments.only in job.__name__:
            with tempfile.TemporaryDirectory() as scratch:
                job(Path(scratch), binary)


if __name__ == "__main__":
    main()
