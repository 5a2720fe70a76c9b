"""What each release pickled and saved, against the values that it gave then. No fixture is ever regenerated."""

import dataclasses
import json
import pickle
from pathlib import Path
from typing import Any

import pytest

import sidelong as sl

FOLDER = Path(__file__).parent / "fixtures/version-1"
RECORDED = json.loads((FOLDER / "recorded.json").read_text())


def stored(name: str) -> Any:
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", ["live-exp3", "live-scout", "live-fpl-trix", "live-own"])
def test_a_pickled_learner_goes_on_from_the_middle_of_its_round(name: str) -> None:
    live, then, played = stored(name), RECORDED[name], []
    assert (live.round, repr(live.actions), repr(live.leader())) == (200, then["actions"], then["leader"])
    for _ in range(30):
        played.append(live.turn.action)
        places = map(live.actions.index, live.turn.needed)
        live.report([(live.round * 7 + place * 3) % 10 / 20 + place / 10 for place in places])
        live.act()
    if name == "live-scout":  # Its evidence is kept, and its rule may change.
        assert (repr(live.leader()), played[0]) == (then["leader"], "a")
    else:
        assert repr(played) == then["played"]


@pytest.mark.parametrize("name", ["service-scout", "service-tracking", "service-exp3"])
def test_a_pickled_service_has_its_names_evidence_and_open_tickets(name: str) -> None:
    service, tickets, then = stored(name), stored(f"{name}-tickets"), RECORDED[name]
    assert repr(service.leader()) == then["leader"]
    assert then["counts"].items() <= dataclasses.asdict(service.counts()).items()
    beliefs = {repr(action): [it.available, it.mean, it.count] for action, it in service.beliefs().items()}
    assert list(beliefs) == list(then["beliefs"])
    assert beliefs == {action: pytest.approx(belief, rel=0.01) for action, belief in then["beliefs"].items()}

    for ticket, (*parts, text) in zip(tickets, then["tickets"], strict=True):
        assert [ticket.number, repr(ticket.action), repr(ticket.wanted), ticket.probability] == parts
        stored(name).report(text, dict.fromkeys(ticket.wanted, 50))
        service.report(ticket, dict.fromkeys(ticket.wanted, 50))
    assert service.counts().open == 0
    assert service.choose().number == then["counts"]["chosen"]


def test_a_saved_service_takes_its_open_tickets() -> None:
    service = sl.Service.load(FOLDER / "service-scout.bin")
    assert list(service.beliefs()) == list(RECORDED["service-scout"]["beliefs"])
    for *_, text in RECORDED["service-scout"]["tickets"]:
        service.abandon(text)
    assert service.counts().open == 0
