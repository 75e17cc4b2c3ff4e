"""Long answers for the scripted model. No phrase of them comes twice, so a loss or a repeat always shows."""

import re
from itertools import count

LONG_QUESTION = "Explain in about 300 words how to retry a job that failed. Include two code blocks."

_SENTENCES = (
    "Attempt {n} waits longer than attempt {previous} did.",
    "Worker {n} logs its error before round {next} begins.",
    "Some jitter keeps client {n} from colliding with client {previous}.",
    "Queue {n} holds the job until slot {next} is free.",
)
_SENTENCES_IN_A_PARAGRAPH = 5


def prose(length: int, first: int = 1) -> str:
    """At least `length` characters. Its sentences are numbered from `first`."""
    pieces: list[str] = []
    size = 0
    for n in count(first):
        gap = "\n\n" if len(pieces) % _SENTENCES_IN_A_PARAGRAPH == 0 else " "
        sentence = _SENTENCES[n % len(_SENTENCES)].format(n=n, previous=n - 1, next=n + 1)
        pieces.append(gap + sentence if pieces else sentence)
        size += len(pieces[-1])
        if size >= length:
            break
    return "".join(pieces)


def code_block(lines: int, name: str = "retry") -> str:
    steps = (
        f"    if job.attempt({n}) and job.load < {n * 10}:" if n % 2 else f"        return job.results[{n}]"
        for n in range(1, lines)
    )
    return "\n".join(["```python", f"def {name}(job):", *steps, "```"])


def long_answer() -> str:
    parts = [
        "A job that fails is **worth another try**, as long as `retry` knows when to give up.",
        prose(250, 100),
        code_block(15),
        prose(500, 200),
        "```sh\n" + "\n".join(f"jobs rerun --queue batch-{n} --limit {n * 5}" for n in range(1, 13)) + "\n```",
        prose(200, 300),
        "That is all there is to retrying safely.",
    ]
    return "\n\n".join(parts)


def sum_for(person: int) -> str:
    """An addition that a real model can do too. Its result is in no other person's question or answer."""
    return f"What is {40_000 + 1_111 * person} plus 30507?"


def result_of(question: str) -> str:
    first, second = re.findall(r"\d+", question)[:2]
    return str(int(first) + int(second))
