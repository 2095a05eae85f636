"""Reads HumanEval+ rows, and prints what each row's solution returns for each of its inputs."""

import json
import signal
import sys

MOST_CHARS = 2_000
SECONDS_PER_CALL = 0.2
MOST_SLOW_CALLS = 10


def interrupt(*_):
    raise TimeoutError


def fixtures_of(row):
    scope = {}
    exec(row["prompt"] + row["canonical_solution"], scope)
    slow = 0
    for args in sorted(map(json.dumps, row["base_input"] + row["plus_input"]), key=len):
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_CALL)
            answer = scope[row["entry_point"]](*json.loads(args))
            text = json.dumps({"args": json.loads(args), "expect": answer}, allow_nan=False)
        except TimeoutError:
            slow += 1
            if slow == MOST_SLOW_CALLS:
                return
        except (ValueError, TypeError, RecursionError):
            pass  # No JSON can hold the answer.
        else:
            if len(text) <= MOST_CHARS:
                yield json.loads(text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


signal.signal(signal.SIGVTALRM, interrupt)
json.dump({row["task_id"].split("/")[1]: list(fixtures_of(row)) for row in json.load(sys.stdin)}, sys.stdout)
