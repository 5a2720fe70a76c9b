//! Prints the costs that have a limit of their own, each after its name. The arguments are the names to measure.
//!
//! A time is the least of five tries, in processor time except for the percentile.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;
use sidelong_adversaries::Bernoulli;
use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{ComparisonProbing, Live, Player, Random, Scout, Service, ServiceSetting, Setting, Ticket};
use sidelong_benches::games::Game;
use sidelong_graphs::generate::{empty, stars, total_order};

const ROUNDS: u64 = 1_000_000;

fn main() {
    for name in std::env::args() {
        let cost = match name.as_str() {
            "scout-horizon" => {
                let game = Game::dear_hubs(&stars(4, 8).unwrap(), 1_000_000_000_000);
                let player = |seed| Player::new(game.setting.clone(), seed, Scout::new).unwrap();
                let play =
                    |seed| sidelong_eval::play(player(seed), &mut game.losses.clone(), Default::default()).unwrap();
                least(|| seconds(|| (0..10).map(play).collect::<Vec<_>>())) / 10.0
            }
            "scout-live" => {
                let game = Game::one_best(&empty(100).unwrap(), ROUNDS);
                1e9 * least(|| seconds(|| game.round_by_round(Scout::new))) / ROUNDS as f64
            }
            "scout-moving" => {
                // Each action's loss rises and falls by 0.4, at a pace of its own.
                let wave = |step: u64| 0.5 + 0.2 * (step as f64 * std::f64::consts::TAU / 1024.0).sin();
                let waves = Vec::from_iter((0..1024).map(wave));
                let mean = |round: u64, action| waves[(round * (20 + action as u64) / 100 % 1024) as usize];
                1e9 * least(|| seconds(|| play_scout(100, ROUNDS, None, mean))) / ROUNDS as f64
            }
            "scout-contexts" => {
                // Each round has a new context, and shows one action in it.
                let live = play_scout(10, 100_000, Some(100_000), |_, _| 0.5);
                allocation_counter::measure(|| drop(live.learner().clone())).bytes_max as f64 / 1e5
            }
            "comparison-probing" => {
                // Each action is worse than the one below it, so visits are short.
                let setting = Setting::new(&total_order(16).unwrap()).with_horizon(1_000_000_000_000).unwrap();
                let losses = Bernoulli::new((0..16).map(|action| 0.1 + 0.05 * f64::from(action)).collect(), 1).unwrap();
                let player = || Player::new(setting.clone(), 1, ComparisonProbing::new).unwrap();
                least(|| seconds(|| sidelong_eval::play(player(), &mut losses.clone(), Default::default()).unwrap()))
            }
            "service-mean" => 1e9 * least(|| seconds(|| Requests::new(12).serve(ROUNDS))) / ROUNDS as f64,
            "service-wide" => 1e9 * least(|| seconds(|| Requests::new(1_000).serve(ROUNDS))) / ROUNDS as f64,
            "service-tail" => least(|| {
                let mut requests = Requests::new(12);
                let timed = |_| {
                    let start = Instant::now();
                    requests.serve(1);
                    start.elapsed()
                };
                let mut times: Vec<_> = (0..100_000).map(timed).collect();
                1e6 * times.select_nth_unstable(99_900).1.as_secs_f64()
            }),
            "service-growth" => {
                let mut requests = Requests::new(12);
                requests.serve(ROUNDS);
                allocation_counter::measure(|| requests.serve(100 * ROUNDS)).bytes_current as f64
            }
            _ => continue,
        };
        println!("{name} {cost}");
    }
}

/// `scout` after a game of plain bandit feedback, with a little noise about each `mean`.
fn play_scout(actions: usize, rounds: u64, contexts: Option<u64>, mean: impl Fn(u64, usize) -> f64) -> Live<Scout> {
    let setting = Setting::new(&empty(actions).unwrap()).with_switching_cost(0.2).unwrap();
    let (mut live, mut random) = (Live::new(setting, 1, Scout::new).unwrap(), Random::new(2));
    for round in 0..rounds {
        if let Some(count) = contexts { live.act_in(&(round % count).to_string()) } else { live.act() }.unwrap();
        live.report_with(|action| mean(round, action) + 0.2 * (random.uniform() - 0.5)).unwrap();
    }
    live
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

fn least(measure: impl Fn() -> f64) -> f64 {
    (0..5).map(|_| measure()).fold(f64::INFINITY, f64::min)
}

/// `scout` among some mirrors of 40 to 95 ms, with ten requests in flight and 1% of reports lost.
struct Requests {
    service: Service,
    in_flight: VecDeque<Ticket>,
    random: Random,
    /// The milliseconds by which each mirror is slower than the one before.
    step: f64,
}

impl Requests {
    fn new(mirrors: usize) -> Self {
        let setting = ServiceSetting::new((0..mirrors).map(|mirror| format!("mirror-{mirror}"))).unwrap();
        let setting = setting.with_losses(0.0..=250.0).unwrap().with_switching_cost(100.0).unwrap();
        let service = Service::new("scout", &Options::new(), setting, 1).unwrap();
        let in_flight = (0..10).map(|_| service.choose().unwrap()).collect();
        Self { service, in_flight, random: Random::new(2), step: 55.0 / (mirrors - 1) as f64 }
    }

    fn serve(&mut self, requests: u64) {
        for _ in 0..requests {
            self.in_flight.push_back(self.service.choose().unwrap());
            if let Some(ticket) = self.in_flight.pop_front().filter(|ticket| ticket.number() % 100 != 99) {
                let latency = (40.0 + self.step * ticket.action() as f64) * (0.5 + self.random.uniform());
                self.service.report(&ticket, &[(ticket.name(), latency)]).unwrap();
            }
        }
    }
}
