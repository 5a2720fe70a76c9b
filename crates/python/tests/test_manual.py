import inspect
import re
from pathlib import Path

import pytest

import sidelong as sl

from conftest import ROOT


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_examples_run_in_order(page: str) -> None:
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = list(re.finditer(r"(?s)```python\n(.*?)```", text))
    assert blocks or page == "README.md"
    names = {"__name__": "manual"}
    for block in blocks:
        # The padding gives a traceback the page's own line numbers.
        exec(compile("\n" * text.count("\n", 0, block.start(1)) + block[1], ROOT / page, "exec"), names)


def test_all_that_is_public_is_described_and_typed() -> None:
    for name in sl.__all__:
        thing = getattr(sl, name)
        assert thing.__doc__, name
        members = [member for member in dir(thing) if inspect.isclass(thing) and member[0] != "_" and member != "args"]
        for member in (getattr(thing, member) for member in members):
            assert member.__doc__ or not (callable(member) or inspect.isdatadescriptor(member)), member
    assert all(Path(sl.__file__).with_name(name).exists() for name in ("py.typed", "_native.pyi"))
