//! Outages, logs, and actions that come and go.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidelong_algorithms::{Service, ServiceError};
use sidelong_graphs::{Graph, generate};

use super::tickets::refusal;
use super::{NAMES, answer, graph, latency, serve, share, start, still};

#[test]
fn an_unavailable_action_is_neither_chosen_nor_blamed() {
    for service in [start("scout"), still(), start("self-tuning")] {
        serve(&service, 5_000, 5, latency);
        let before = service.beliefs()[2].clone();
        let in_flight = [(); 30].map(|()| service.choose().unwrap());
        service.set_available("c", false).unwrap();
        let outage = |request: u64, name: &str| if name == "c" { 128.0 } else { latency(request, name) };
        in_flight[..20].iter().for_each(|ticket| answer(&service, ticket, outage));
        assert_eq!(share(&serve(&service, 5_000, 5, outage), "c"), 0.0);

        service.set_available("c", true).unwrap();
        in_flight[20..].iter().for_each(|ticket| answer(&service, ticket, outage));
        assert!(service.beliefs()[2].mean().unwrap() < before.mean().unwrap() + 1.0);
        assert!(share(&serve(&service, 2_000, 5, latency), "c") > 0.8);
    }
}

#[test]
fn an_outage_that_is_marked_late_is_forgiven() {
    let service = start("scout");
    serve(&service, 5_000, 5, latency);
    serve(&service, 40, 5, |request, name| if name == "c" { 128.0 } else { latency(request, name) });
    assert_ne!(service.leader().as_deref(), Some("c"));
    service.set_available("c", false).unwrap();
    serve(&service, 1_000, 5, latency);
    service.set_available("c", true).unwrap();
    assert!(share(&serve(&service, 100, 5, latency), "c") > 0.8);
}

#[test]
fn with_nothing_available_it_says_so() {
    for service in [start("scout"), start("self-tuning")] {
        NAMES.iter().for_each(|name| service.set_available(name, false).unwrap());
        assert_eq!(refusal(&service, || service.choose()), "no action is available");
        service.set_available("e", true).unwrap();
        assert_eq!(share(&serve(&service, 50, 3, latency), "e"), 1.0);
    }
}

#[test]
fn what_is_known_survives_new_actions_graphs_and_costs() {
    let service = start("scout");
    serve(&service, 2_000, 5, latency);
    let (known, open) = (service.beliefs(), service.choose().unwrap());
    service.retire("a").unwrap();
    service.add("new").unwrap();
    service.set_graph(&Graph::directed(2, [(0, 1)]).unwrap().with_names(["new", "e"]).unwrap()).unwrap();
    service.set_switching_cost(3.0).unwrap();
    let summary = |belief: &sidelong_algorithms::Belief| (belief.name().to_owned(), belief.mean(), belief.count());
    assert!(service.beliefs()[..4].iter().map(summary).eq(known[1..].iter().map(summary)));

    service.report(&open, &[("c", 1.0)]).unwrap();
    assert_eq!(service.beliefs()[1].count(), known[2].count() + 1.0);
    assert!(share(&serve(&service, 1_000, 5, latency), "new") > 0.8);
    let ticket = service.choose().unwrap();
    assert!(ticket.wanted().eq(["new", "e"]));
    assert!(service.beliefs().iter().map(|belief| belief.action()).eq([1, 2, 3, 4, 0]));

    service.retire("new").unwrap();
    service.add("new").unwrap();
    service.report(&ticket, &[("new", 1.0)]).unwrap();
    assert_eq!((service.beliefs()[4].mean(), service.counts().set_aside()), (None, 1));
}

#[test]
fn a_log_gives_a_warm_start() {
    let service = start("scout");
    for (line, name) in (0..2_000).zip(NAMES.iter().cycle()) {
        service.observe(name, latency(line, name)).unwrap();
    }
    // A log may be out of date, so it takes a short look at each rival.
    assert!(share(&serve(&service, 500, 5, latency), "c") > 0.97);
}

#[test]
fn what_a_learner_cannot_do_is_refused_with_the_reason() {
    let service = start("self-tuning");
    let calls: [&dyn Fn() -> Result<(), ServiceError>; 5] = [
        &|| service.add("new"),
        &|| service.retire("a"),
        &|| service.observe("a", 1.0),
        &|| service.set_graph(&graph()),
        &|| service.set_switching_cost(1.0),
    ];
    for call in calls {
        let message = refusal(&service, call);
        assert!(message.starts_with("`self-tuning` cannot") && message.contains("because"), "{message}");
    }
    let service = start("scout");
    assert!(refusal(&service, || service.set_graph(&graph().with_blind([1]).unwrap())).contains("own loss"));
    NAMES[1..].iter().for_each(|name| service.retire(name).unwrap());
    assert_eq!(refusal(&service, || service.retire("a")), "a service needs at least one action");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_calls_leave_a_state_that_loads_and_chooses_only_what_is_available(
        learner in 0..3usize,
        calls in prop::collection::vec((0..24u8, 0..60usize, prop_oneof![Just(0.0), Just(128.0), 0.0..128.0]), 0..400),
    ) {
        let mut service = [|| start("scout"), still, || start("self-tuning")][learner]();
        let mut open = Vec::new();
        for (call, pick, value) in calls {
            let name = NAMES[pick % 5];
            match call {
                0 => _ = service.add(name),
                1 => _ = service.retire(name),
                2 | 3 => _ = service.set_available(name, pick < 40),
                4 => _ = service.observe(name, value),
                5 => _ = service.set_switching_cost(value),
                6 => {
                    let names: Vec<String> = service.beliefs().iter().map(|belief| belief.name().into()).collect();
                    let graph = generate::erdos_renyi(names.len(), 0.5, pick as u64).unwrap();
                    _ = service.set_graph(&graph.with_names(names).unwrap());
                }
                7 => service = Service::from_bytes(&service.to_bytes().unwrap()).unwrap(),
                8..16 if !open.is_empty() => answer(&service, &open.swap_remove(pick % open.len()), |_, _| value),
                _ => {
                    let (beliefs, ticket) = (service.beliefs(), service.choose().ok());
                    prop_assert_eq!(ticket.is_some(), beliefs.iter().any(|belief| belief.is_available()));
                    if let Some(ticket) = &ticket {
                        let belief = beliefs.iter().find(|belief| belief.action() == ticket.action()).unwrap();
                        prop_assert_eq!((belief.name(), belief.is_available()), (ticket.name(), true));
                    }
                    open.extend(ticket);
                }
            }
            prop_assert_eq!(service.counts().open(), open.len() as u64);
        }
    }
}
