"""Services that are forked, copied, saved and subclassed, and those that exchange news."""

import copy
import datetime
import json
import os
import pickle
from decimal import Decimal
from typing import Any

import numpy as np
import pytest

import sidelong as sl


def play(service: sl.Service, requests: int) -> list[Any]:
    played = []
    for _ in range(requests):
        played.append((ticket := service.choose()).action)
        service.report(ticket, {ticket.action: 0.5})
    return played


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("loads", [False, True])
def test_forked_workers_are_replicas_of_their_own(loads: bool) -> None:
    service, told = sl.Service(actions=5, explore=0.5), []
    play(service, 10)
    for _ in range(2):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                service.observe(0, 0.5)
                own = copy.copy(service) if loads else service
                os.write(writing, json.dumps([own.choose().to_json(), play(own, 100), own.news().hex()]).encode())
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading) as pipe:
            told.append(json.load(pipe))
        os.waitpid(child, 0)
    tickets, played, news = zip(*told, strict=True)
    assert len({json.loads(text)["copy"] for text in (*tickets, service.choose().to_json())}) == 3
    assert played[0] != played[1]
    with pytest.raises(ValueError, match="not given by this service"):
        service.abandon(tickets[0])
    for piece in news:
        service.hear(bytes.fromhex(piece))
    assert sum(belief.count for belief in service.beliefs().values()) == pytest.approx(211, abs=3)


@pytest.mark.parametrize("names", [[3, "3", 2.5, ("a", (1, None)), True, ""], ["0", "1"], [1, 2], [0, 1]])
def test_a_file_keeps_the_types_of_names(names: list[Any]) -> None:
    sl.Service(actions=names).save("service.bin")
    loaded = sl.Service.load("service.bin")
    assert repr(list(loaded.beliefs())) == repr(names)
    assert set(play(loaded, 100)) == set(names)
    sl.Live("scout", actions=names).save("live.bin")
    assert repr(list(sl.Live.load("live.bin").actions)) == repr(names)


def test_a_name_of_another_type_comes_back_as_text() -> None:
    sl.Service(actions=[datetime.date(2024, 5, 1), 7]).save("service.bin")
    assert list(sl.Service.load("service.bin").beliefs()) == ["2024-05-01", 7]


def test_a_retired_name_is_forgotten_but_for_its_tickets_and_retries() -> None:
    service = sl.Service(actions=["7", "eu"])
    service.add(7)
    tickets = [service.choose(among=[7]) for _ in range(2)]
    size = len(pickle.dumps(service))
    service.retire(7)
    service.report(tickets[0], {7: 0.5})
    service.report(tickets[1].to_json(), {7: 0.5})
    for pod in range(1000):
        service.add(pod + 10)
        service.retire(pod + 10)
    assert service.choose(exclude=[1009, "7"]).action == "eu"
    assert len(pickle.dumps(service)) < size + 200


def test_decimals_and_numpys_scalars_are_numbers() -> None:
    keys: Any = {"range": (Decimal(0), np.float32(100)), "switching_cost": Decimal("1.5"), "warm_up": np.int8(0)}
    service = sl.Service(actions=1, **keys)
    values: list[Any] = [Decimal("2"), np.float16(2), np.uint8(3), np.True_]
    for value in values:
        service.report(service.choose(), {np.int64(0): value})
    assert service.beliefs()[0].mean == pytest.approx(2)


class Shop(sl.Service):
    __slots__ = ("region",)
    region: str
    notes: list[str]


class Game(sl.Live):
    notes: list[str]


@pytest.mark.parametrize("again", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_subclasses_and_turns_are_copied_whole(again: Any) -> None:
    shop, game = Shop(actions=2), Game("exp3", actions=["a", "b"], horizon=10)
    shop.region, shop.notes, game.notes = "eu", ["open"], ["first"]
    turn = game.act()
    assert (type(again(shop)), again(shop).region, again(shop).notes) == (Shop, "eu", ["open"])
    assert (type(again(game)), again(game).notes) == (Game, ["first"])
    assert (repr(again(turn)), again(turn).decision) == (repr(turn), turn.decision)
