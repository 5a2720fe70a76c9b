import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sidelong as sl

from learners import Dice

LATENCY = {"eu": 120.0, "us": 41.5, (0, 1): 200.0, 7: 10.0, "7": 240.0}


def serve(service: sl.Service, batches: int) -> list[Any]:
    """Three requests at a time, which are answered in reverse."""
    played = []
    for _ in range(batches):
        tickets = [service.choose() for _ in range(3)]
        played += [ticket.action for ticket in tickets]
        for ticket in reversed(tickets):
            service.report(ticket, {action: LATENCY[action] for action in ticket.wanted})
    return played


def test_it_learns_in_the_users_units_and_goes_round_an_outage() -> None:
    service = sl.Service("scout", actions=["eu", "us"], range=(0, 250), switching_cost=100, seed=0)
    assert serve(service, 200).count("us") > 450
    assert (service.leader(), service.beliefs()["us"].mean) == ("us", pytest.approx(41.5))
    service.set_available("us", False)
    service.abandon(service.choose())
    assert (service.choose().action, service.beliefs()["us"].available) == ("eu", False)
    assert service.counts() == sl.Counts(602, 600, abandoned=1, expired=0, open=1, clamped=0, set_aside=0)


def test_rewards_clamping_and_expiry() -> None:
    service = sl.Service(actions=["eu", "us"], range=(0, 100), rewards=True, clamp=True, expiry=5)
    old = service.choose()
    serve(service, 100)
    assert (service.leader(), service.beliefs()["eu"].mean) == ("eu", pytest.approx(100))
    assert service.counts().clamped > 0
    with pytest.raises(ValueError, match="expired"):
        service.abandon(old)


def test_names_are_kept_as_actions_and_the_graph_change() -> None:
    service = sl.Service(actions=["eu", (0, 1), "7"], graph=nx.Graph([("eu", (0, 1))]), range=(0, 250))
    serve(service, 20)
    service.add(7)
    service.set_graph(nx.complete_graph(["eu", (0, 1), 7, "7"]))
    service.set_switching_cost(1)
    assert serve(service, 100)[-1] == service.leader() == 7
    ticket = service.choose()
    assert ticket.wanted == ["eu", (0, 1), "7", 7]
    service.retire(7)
    service.report(ticket, pd.Series({"eu": np.float32(120), 7: 10}))
    assert list(service.beliefs()) == ["eu", (0, 1), "7"]
    before = service.beliefs()["7"].count
    service.observe("7", 240)
    assert service.beliefs()["7"].count > before


@pytest.mark.parametrize("kind", ["scout", "exp3"])
def test_it_pickles_and_saves_with_its_open_tickets(kind: str) -> None:
    service = sl.Service(kind, actions=["eu", "us"], range=(0, 250), horizon=1e4)
    serve(service, 10)
    ticket = service.choose()
    service.save("service.bin")
    copy, sent = pickle.loads(pickle.dumps((service, ticket)))
    assert (sent.number, sent.action, sent.probability) == (30, ticket.action, ticket.probability)
    loaded = sl.Service.load("service.bin")
    for one, its in (service, ticket), (copy, sent), (loaded, ticket.to_json()):
        one.report(its, {ticket.action: 50})
    assert serve(copy, 50) == serve(loaded, 50) == serve(service, 50)


def test_copies_part_ways_when_reseeded() -> None:
    service = sl.Service("exp3", actions=["eu", "us"], range=(0, 250), horizon=1e4)
    copy = pickle.loads(pickle.dumps(service))
    copy.reseed(1)
    assert serve(copy, 50) != serve(service, 50)


def test_threads_share_it() -> None:
    service = sl.Service(actions=["eu", "us"], range=(0, 250))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(serve, [service] * 4, [1000] * 4))
    assert (service.counts().reported, service.counts().open, service.leader()) == (12_000, 0, "us")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda it, ticket: it.report(ticket, {ticket.action: float("inf")}), ValueError, "infinite"),
        (lambda it, _: it.choose(exclude="eu"), TypeError, "a list of actions"),
        (lambda it, _: it.choose(among=["asia"]), ValueError, "no action named `asia`"),
        (lambda it, _: it.choose(among=[]), ValueError, "none of the actions"),
        (lambda it, _: it.hear(b"SDLGNEWS and so on"), ValueError, "damaged"),
        (lambda it, _: it.hear("news"), TypeError, "bytes"),
        (lambda *_: sl.Service(actions=2).observe(0, 41.5), ValueError, "`range`"),
        (lambda *_: sl.Service(actions=2, rewards=True).observe(0, 2), ValueError, "`range`"),
        (lambda it, ticket: it.report(ticket, {ticket.action: float("nan")}), ValueError, "not a number"),
        (lambda it, ticket: it.report(ticket, {ticket.action: "3"}), TypeError, "the value for '"),
        (lambda it, ticket: it.report(ticket, {"eu": 1, "us": 1}), ValueError, "does not show"),
        (lambda it, ticket: it.report(ticket, {"asia": 1}), ValueError, "no action 'asia'"),
        (lambda it, ticket: it.report(ticket, [1]), TypeError, "a dict such as"),
        (lambda it, _: it.abandon(0), TypeError, "`ticket`"),
        (lambda it, _: it.abandon("{}"), ValueError, "not a ticket"),
        (lambda it, _: it.abandon(sl.Service(actions=2).choose()), ValueError, "not given by this service"),
        (lambda it, _: it.add("eu"), ValueError, "named twice"),
        (lambda it, _: it.add([]), TypeError, "a name"),
        (lambda it, _: it.set_graph(nx.path_graph(2)), ValueError, "no action 0"),
        (lambda it, _: it.set_switching_cost(-1), ValueError, "switching cost"),
        (lambda *_: sl.Service(), TypeError, "`actions`"),
        (lambda *_: sl.Service(Dice, actions=2), TypeError, "built-in kind"),
        (lambda *_: sl.Service("exp3", actions=2), ValueError, "give `horizon`"),
        (lambda *_: sl.Service("exp3", actions=2, horizon=9).retire(0), ValueError, "cannot retire"),
        (lambda *_: sl.Service(actions=2, range=(1, 0)), ValueError, "range 1 to 0"),
        (lambda *_: sl.Service(actions=2, range=(0, 1, 2)), ValueError, "`range`"),
        (lambda *_: sl.Service(actions=2, trackin=True), ValueError, "tracking"),
    ],
)
def test_a_bad_call_changes_nothing(call: Callable[..., object], error: type[Exception], words: str) -> None:
    service = sl.Service(actions=["eu", "us"], range=(0, 250))
    ticket = service.choose()
    before = pickle.dumps(service)
    with pytest.raises(error, match=words):
        call(service, ticket)
    assert pickle.dumps(service) == before


def test_a_request_has_limits_and_a_full_service_says_so() -> None:
    service = sl.Service(actions=["eu", "us", 7], max_in_flight=1, explore=0.5)
    first, second = service.choose(among=[7]), service.choose(exclude={"eu"})
    assert [(first.action, first.probability), (second.action, second.probability)] == [(7, 1), ("us", 1)]
    with pytest.raises(sl.ServiceFullError, match="limit of 1"):
        service.choose(exclude=["eu"])
    assert (service.choose().action, service.counts().refused) == ("eu", 1)


def test_a_table_is_taken_in_order_of_time_from_a_frame_or_a_file() -> None:
    days = pd.date_range("2024-01-01", periods=400)
    frame = pd.DataFrame({"day": days, "us": np.repeat([300.0, 40], [20, 380]), "hour": days.day % 2, 7: 120.0})
    frame.to_csv("log.csv", index=False)
    beliefs = []
    for log in frame, frame[::-1], "log.csv":
        service = sl.Service(actions=[7, "eu", "us"], range=(0, 250))
        with warnings.catch_warnings(action="ignore", category=sl.InputNote):
            service.observe_table(log, context="hour")
        beliefs.append(service.beliefs())
        assert (service.leader(), service.counts().clamped) == ("us", 20)
    assert beliefs[0] == beliefs[1] == beliefs[2]
    assert (beliefs[0][7].mean, beliefs[0]["eu"].mean) == (pytest.approx(120, rel=0.01), None)

    service.observe_table(np.array([[1.0, 2, 3]]))
    assert service.beliefs()["eu"].mean == pytest.approx(2)
    with pytest.raises(ValueError, match="2 columns with no names, and the service has 3 actions"):
        service.observe_table(np.ones((5, 2)))
    with pytest.raises(ValueError, match="no action named `asia`"):
        service.observe_table({"asia": [1.5, 2.5]})
