"""The suite benchmark's repairs, for Inspect AI: a tool-using agent, the local sandbox and a Node scorer.

It reads tasks.json from its own folder, and adds a line to results.jsonl there for each sample.
"""

import json
import time
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import tool
from inspect_ai.util import sandbox

HERE = Path(__file__).parent


@tool
def read():
    async def execute(path: str) -> str:
        """Show a file.

        Args:
            path: The file's path.
        """
        return await sandbox().read_file(path)

    return execute


@tool
def write():
    async def execute(path: str, content: str) -> str:
        """Create or replace a file.

        Args:
            path: The file's path.
            content: Its new text.
        """
        await sandbox().write_file(path, content)
        return "Saved."

    return execute


@solver
def start_clock():
    async def solve(state, generate):
        state.store.set("started", time.time())
        return state

    return solve


@scorer(metrics=[accuracy()])
def fixtures():
    async def score(state, target):
        result = await sandbox().exec(["node", "--input-type=module"], input=target.text)
        line = {"passed": result.success, "started": state.store.get("started"), "ended": time.time()}
        with (HERE / "results.jsonl").open("a") as results:
            results.write(json.dumps(line) + "\n")
        return Score(value=CORRECT if result.success else INCORRECT, explanation=result.stderr)

    return score


@task
def repair():
    return Task(
        dataset=[Sample(**sample) for sample in json.loads((HERE / "tasks.json").read_text())],
        solver=[start_clock(), use_tools(read(), write()), generate()],
        scorer=fixtures(),
        sandbox="local",
    )
