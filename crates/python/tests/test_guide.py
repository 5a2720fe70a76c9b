"""Runs the guide, and checks that the output and the picture that it shows are the real ones.

With SIDELONG_REFRESH=1 it rewrites them instead, and the README's copy of the answer.
"""

import contextlib
import io
import os
import re
from collections.abc import Callable
from pathlib import Path

import pytest

from conftest import ROOT

BLOCK = re.compile(r"(?s)```(\w+)\n(.*?)```")


def check(name: str, real: str) -> None:
    if os.environ.get("SIDELONG_REFRESH"):
        (ROOT / name).write_text(real, encoding="utf-8")
    assert (ROOT / name).read_text(encoding="utf-8") == real, f"{name} is stale: run this with SIDELONG_REFRESH=1"


@pytest.mark.filterwarnings("ignore:column 1 ..time.. was left out")
def test_the_guide_shows_what_happens(command: Callable[[str], str]) -> None:
    names, printed = {"__name__": "guide"}, ""

    def shell(line: str) -> str:
        program, _, arguments = line.partition(" ")
        return {"sidelong": command, "cat": lambda path: Path(path).read_text(encoding="utf-8")}[program](arguments)

    def run(block: re.Match[str]) -> str:
        """A block that follows one that printed something is what was printed. If it is code, it is run too."""
        nonlocal printed
        language, text = block[1], printed or block[2]
        assert printed or language != "text", f"nothing printed this: {text}"
        with contextlib.redirect_stdout(io.StringIO()) as output:
            if language == "python":
                exec(text, names)
            elif language == "sh":
                print(*map(shell, text.replace("\\\n", " ").splitlines()), sep="", end="")
        printed = output.getvalue()
        return f"```{language}\n{text}```"

    guide = BLOCK.sub(run, (ROOT / "docs/guide.md").read_text(encoding="utf-8"))
    verdict = Path("results/answer.txt").read_text(encoding="utf-8").partition("\n\n")[0]
    assert verdict.startswith("Switch to scout"), "the guide's own words no longer hold"
    check("docs/guide.md", guide)
    check("docs/guide.svg", Path("results/plot-01.svg").read_text(encoding="utf-8"))
    before, _, rest = (ROOT / "README.md").read_text(encoding="utf-8").partition("```text\n")
    check("README.md", f"{before}```text\n{verdict}\n```{rest.partition('```')[2]}")
