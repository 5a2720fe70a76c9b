//! `Service`: what it chooses, what it refuses, and what it keeps.

mod changes;
mod incidents;
mod news;
mod requests;
mod saving;
mod tickets;

use std::collections::{BTreeMap, VecDeque};

use sidelong_algorithms::catalogue::{Options, kinds};
use sidelong_algorithms::{AnyLearner, Live, Random, Service, ServiceSetting, Setting, Ticket};
use sidelong_graphs::Graph;

use crate::table::noisy;

/// Action `c` is the best under [`noisy`].
const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

fn graph() -> Graph {
    Graph::directed(5, [(0, 1), (0, 2), (3, 4)]).unwrap().with_names(NAMES).unwrap()
}

/// Latencies of up to 128 ms, which convert to losses with no rounding.
fn setting() -> ServiceSetting {
    let setting = ServiceSetting::new(NAMES).unwrap().with_graph(&graph()).unwrap();
    setting.with_losses(0.0..=128.0).unwrap().with_switching_cost(64.0).unwrap()
}

fn start(kind: &str) -> Service {
    Service::new(kind, &Options::new(), setting(), 1).unwrap()
}

/// `scout`, told that the means never change.
fn still() -> Service {
    Service::new("scout", &Options::new().with("tracking", false), setting(), 1).unwrap()
}

/// Any name but those of [`NAMES`] takes 5 ms.
fn latency(request: u64, name: &str) -> f64 {
    NAMES.iter().position(|&known| known == name).map_or(5.0, |action| 128.0 * noisy(request, action))
}

fn answer(service: &Service, ticket: &Ticket, latency: impl Fn(u64, &str) -> f64) {
    let losses: Vec<(&str, f64)> = ticket.wanted().map(|name| (name, latency(ticket.number(), name))).collect();
    service.report(ticket, &losses).unwrap();
}

/// The names chosen for some requests, with `delay` more choices made before each report.
fn serve(service: &Service, requests: usize, delay: usize, latency: impl Fn(u64, &str) -> f64) -> Vec<String> {
    let (mut open, mut chosen) = (VecDeque::new(), Vec::new());
    for _ in 0..requests {
        open.push_back(service.choose().unwrap());
        chosen.extend(open.back().map(|ticket| ticket.name().to_owned()));
        if open.len() > delay {
            answer(service, &open.pop_front().unwrap(), &latency);
        }
    }
    open.iter().rev().for_each(|ticket| answer(service, ticket, &latency));
    chosen
}

/// Actions that show only themselves, with latencies of up to 30 s and a switching cost of 100 ms.
fn mirrors(count: usize) -> ServiceSetting {
    let setting = ServiceSetting::new((0..count).map(|mirror| mirror.to_string())).unwrap();
    setting.with_losses(0.0..=30_000.0).unwrap().with_switching_cost(100.0).unwrap()
}

fn scout(setting: ServiceSetting, seed: u64) -> Service {
    Service::new("scout", &Options::new(), setting, seed).unwrap()
}

/// What becomes of a request.
#[derive(Clone, Copy)]
enum Reply {
    /// A loss, and the choices that are made before it is reported.
    After(f64, u64),
    Abandoned,
    Never,
}

/// A mirror's reply when all is well: 50, 70, 90, … ms give or take a fifth, while a request is sent every 10 ms.
fn usual(mirror: usize, random: &mut Random) -> Reply {
    let latency = (50.0 + 20.0 * mirror as f64) * (0.8 + 0.4 * random.uniform());
    Reply::After(latency, latency as u64 / 10)
}

/// A service, and the replies that are on their way to it.
struct Traffic {
    service: Service,
    due: BTreeMap<(u64, u64), (Ticket, f64)>,
    random: Random,
}

impl Traffic {
    fn new(service: Service, seed: u64) -> Self {
        Self { service, due: BTreeMap::new(), random: Random::new(seed) }
    }

    /// Sends some requests, and counts those of each action.
    fn send(&mut self, requests: usize, mut reply: impl FnMut(usize, &mut Random) -> Reply) -> [usize; 8] {
        let mut counts = [0; 8];
        for _ in 0..requests {
            let ticket = self.service.choose().unwrap();
            let now = ticket.number();
            counts[ticket.action()] += 1;
            match reply(ticket.action(), &mut self.random) {
                Reply::After(loss, delay) => _ = self.due.insert((now + delay, now), (ticket, loss)),
                Reply::Abandoned => self.service.abandon(&ticket).unwrap(),
                Reply::Never => {}
            }
            while let Some((ticket, loss)) = self.due.first_entry().filter(|it| it.key().0 <= now).map(|it| it.remove())
            {
                self.service.report(&ticket, &[(ticket.name(), loss)]).unwrap();
            }
        }
        counts
    }
}

fn share(chosen: &[String], name: &str) -> f64 {
    chosen.iter().filter(|chosen| *chosen == name).count() as f64 / chosen.len() as f64
}

#[test]
fn with_no_delay_each_queued_learner_plays_as_it_does_through_live() {
    let mut compared = 0;
    for kind in kinds().map(|kind| kind.name()).filter(|&kind| kind != "scout") {
        let plain = Setting::new(&graph()).with_switching_cost(0.5).unwrap().with_horizon(500).unwrap();
        let live = Live::new(plain, 1, |setting| AnyLearner::new(kind, &Options::new(), setting));
        let service = Service::new(kind, &Options::new(), setting().with_horizon(500).unwrap(), 1);
        assert_eq!(service.is_ok(), live.is_ok(), "{kind}");
        let (Ok(mut live), Ok(service)) = (live, service) else { continue };
        for round in 0..500 {
            let (turn, ticket) = (live.act().unwrap(), service.choose().unwrap());
            assert_eq!((ticket.action(), ticket.probability()), (turn.action(), turn.probability()), "{kind}");
            assert!(ticket.wanted().eq(turn.needed().iter().map(|&action| NAMES[action])), "{kind}");
            live.report_with(|action| noisy(round, action)).unwrap();
            answer(&service, &ticket, latency);
        }
        assert!(service.choose().is_err(), "{kind} chose past its horizon");
        compared += 1;
    }
    assert!(compared >= 12, "{compared}");
}

#[test]
fn late_reports_still_find_the_best_action() {
    for (service, least) in [(start("scout"), 0.95), (still(), 0.95), (start("self-tuning"), 0.8)] {
        let chosen = serve(&service, 20_000, 50, latency);
        assert!(share(&chosen[10_000..], "c") > least, "{}", share(&chosen[10_000..], "c"));
        assert_eq!(service.leader().as_deref(), Some("c"));
    }
}

#[test]
fn rewards_are_losses_upside_down_and_beliefs_are_in_the_users_units() {
    let setting = setting().with_rewards(1000.0..=1128.0).unwrap();
    let (losses, rewards) = (start("scout"), Service::new("scout", &Options::new(), setting, 1).unwrap());
    let whole = |request: u64, name: &str| latency(request, name).round();
    let chosen = serve(&losses, 2_000, 5, whole);
    assert_eq!(serve(&rewards, 2_000, 5, |request, name| 1128.0 - whole(request, name)), chosen);

    let seen: Vec<f64> =
        (0..).zip(&chosen).filter(|it| it.1 == "a" || it.1 == "c").map(|it| whole(it.0, "c")).collect();
    let (count, belief) = (seen.len() as f64, &rewards.beliefs()[2]);
    let mean = seen.iter().sum::<f64>() / count;
    let error = seen.iter().map(|loss| (loss - mean).powi(2)).sum::<f64>().sqrt() / count;
    assert_eq!((belief.name(), belief.count(), belief.age()), ("c", count, Some(0)));
    approx::assert_relative_eq!(belief.mean().unwrap(), 1128.0 - mean, max_relative = 1e-12);
    approx::assert_relative_eq!(belief.standard_error().unwrap(), error, max_relative = 0.3);
}

#[test]
fn threads_share_a_service_and_no_ticket_is_given_twice() {
    let service = start("scout");
    let work = || {
        let request = |_| service.choose().inspect(|ticket| answer(&service, ticket, latency)).unwrap().number();
        (0..300).map(request).collect::<Vec<u64>>()
    };
    let mut numbers =
        std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(work)).map(|it| it.join().unwrap()).concat());
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..2_400));
    assert_eq!((service.counts().reported(), service.counts().open()), (2_400, 0));
}

#[test]
fn lost_reports_do_not_grow_its_memory() {
    for kind in ["scout", "self-tuning"] {
        let service = Service::new(kind, &Options::new(), setting().with_expiry(100).unwrap(), 1).unwrap();
        let serve = |requests: u64| {
            for ticket in (0..requests).map(|_| service.choose().unwrap()).filter(|ticket| ticket.number() % 10 > 0) {
                answer(&service, &ticket, latency);
            }
        };
        serve(5_000);
        let heap = allocation_counter::measure(|| serve(50_000));
        assert!(heap.bytes_current < 5_000, "{kind}: {heap:?}");
        assert_eq!((service.counts().open(), service.counts().expired()), (10, 5_490));
    }
}
