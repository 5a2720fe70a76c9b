//! A simulated service: mirrors with log-normal latencies, whose reports come late or not at all.

use std::f64::consts::TAU;

use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{Random, Service, ServiceError, ServiceSetting, Ticket};

/// Requests are cut off after this many milliseconds.
pub const TIMEOUT: f64 = 250.0;
/// The share of reports that never arrive.
const LOST: f64 = 0.01;
/// How many requests a health check takes to notice an outage.
const CHECK_LAG: u64 = 20;

/// Chooses a mirror for each request.
pub trait Router {
    type Ticket;
    fn choose(&mut self) -> (usize, Self::Ticket);
    fn report(&mut self, ticket: Self::Ticket, latency: f64);
    fn set_available(&mut self, mirror: usize, available: bool);
}

/// What befalls the best mirror, a third of the way through.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Story {
    Calm,
    Slows,
    /// It slows until two thirds of the way.
    Recovers,
    /// It times out until two thirds of the way, and a health check says so.
    Down,
}

pub const STORIES: [Story; 4] = [Story::Calm, Story::Slows, Story::Recovers, Story::Down];

impl Story {
    pub fn name(self) -> &'static str {
        match self {
            Self::Calm => "calm",
            Self::Slows => "the best slows",
            Self::Recovers => "it slows and recovers",
            Self::Down => "it is down for a while",
        }
    }
}

/// The mirrors, and the requests sent to them.
#[derive(Debug, Clone, Copy)]
pub struct Traffic {
    pub mirrors: usize,
    /// The best mirror's mean latency in milliseconds, and how much slower each next one is.
    pub fastest: f64,
    pub step: f64,
    /// The standard deviation of a latency's logarithm.
    pub spread: f64,
    /// The factor by which the best mirror slows.
    pub slowing: f64,
    /// In milliseconds.
    pub switching_cost: f64,
    /// The mean number of requests in flight at the best mirror.
    pub in_flight: f64,
    pub requests: u64,
}

impl Traffic {
    pub const USUAL: Self = Self {
        mirrors: 12,
        fastest: 40.0,
        step: 5.0,
        spread: 0.4,
        slowing: 3.0,
        switching_cost: 100.0,
        in_flight: 10.0,
        requests: 100_000,
    };

    /// The milliseconds that a request took over the best mirror of its moment, on average and with the switches.
    pub fn extra_latency<R: Router>(&self, story: Story, router: &mut R, seed: u64) -> f64 {
        let mut random = Random::new(seed);
        let mut means: Vec<f64> = (0..self.mirrors).map(|place| self.fastest + self.step * place as f64).collect();
        (1..self.mirrors).for_each(|place| means.swap(place, random.below(place + 1)));
        let best = means.iter().position(|&mean| mean == self.fastest).unwrap_or(0);
        let (start, end) = (self.requests / 3, 2 * self.requests / 3);
        let (mut least, mut last, mut extra) = (self.fastest, None, 0.0);
        // The reports that are due before each of the next requests, in a ring.
        let ring = (self.in_flight * TIMEOUT / self.fastest) as usize + 2;
        let mut in_flight: Vec<Vec<(R::Ticket, f64)>> = (0..ring).map(|_| Vec::new()).collect();
        for request in 0..self.requests {
            if request == start && story != Story::Calm {
                means[best] = if story == Story::Down { TIMEOUT } else { self.slowing * self.fastest };
                least = means[best].min(self.fastest + self.step);
            } else if request == end && story != Story::Slows {
                (means[best], least) = (self.fastest, self.fastest);
            }
            if story == Story::Down && [start + CHECK_LAG, end].contains(&request) {
                router.set_available(best, request == end);
            }
            for (ticket, latency) in in_flight[request as usize % ring].drain(..) {
                router.report(ticket, latency);
            }

            let (mirror, ticket) = router.choose();
            extra +=
                means[mirror] - least + if last.replace(mirror) == Some(mirror) { 0.0 } else { self.switching_cost };
            let normal = (-2.0 * libm::log(1.0 - random.uniform())).sqrt() * libm::cos(TAU * random.uniform());
            let factor =
                if means[mirror] == TIMEOUT { 1.0 } else { libm::exp(self.spread * (normal - self.spread / 2.0)) };
            let latency = (factor * means[mirror]).min(TIMEOUT);
            if random.uniform() >= LOST {
                let due = request + 1 + (self.in_flight * latency / self.fastest) as u64;
                in_flight[due as usize % ring].push((ticket, latency));
            }
        }
        extra / self.requests as f64
    }
}

/// ε-greedy with hysteresis, as it is written by hand: it tries each mirror once, keeps a moving mean of each, sends a
/// share ε of requests at random, and changes its favourite for one that looks a tenth faster.
#[derive(Debug)]
pub struct Greedy {
    exploration: f64,
    random: Random,
    /// Each mirror's moving mean, its number of reports, and whether it is available.
    mirrors: Vec<(f64, f64, bool)>,
    favourite: usize,
    requests: usize,
}

impl Greedy {
    /// The values of ε that hindsight chooses from.
    pub const EXPLORATIONS: [f64; 7] = [0.0, 1e-4, 3e-4, 1e-3, 2e-3, 4e-3, 1e-2];
    /// The most reports that a moving mean is worth.
    const WINDOW: f64 = 20.0;

    pub fn new(mirrors: usize, exploration: f64, seed: u64) -> Self {
        let mirrors = vec![(TIMEOUT, 0.0, true); mirrors];
        Self { exploration, random: Random::new(seed), mirrors, favourite: 0, requests: 0 }
    }

    fn reconsider(&mut self) {
        let mean = |mirror: usize| if self.mirrors[mirror].2 { self.mirrors[mirror].0 } else { f64::INFINITY };
        let best = (0..self.mirrors.len()).min_by(|&one, &other| mean(one).total_cmp(&mean(other))).unwrap_or(0);
        if mean(best) < 0.9 * mean(self.favourite) {
            self.favourite = best;
        }
    }
}

impl Router for Greedy {
    type Ticket = usize;

    fn choose(&mut self) -> (usize, usize) {
        self.requests += 1;
        let drawn = (self.random.uniform() < self.exploration).then(|| self.random.below(self.mirrors.len()));
        let tried = if self.requests <= self.mirrors.len() { Some(self.requests - 1) } else { drawn };
        let mirror = tried.filter(|&mirror| self.mirrors[mirror].2).unwrap_or(self.favourite);
        (mirror, mirror)
    }

    fn report(&mut self, mirror: usize, latency: f64) {
        let (mean, reports, _) = &mut self.mirrors[mirror];
        *reports += 1.0;
        *mean += (latency - *mean) / reports.min(Self::WINDOW);
        self.reconsider();
    }

    fn set_available(&mut self, mirror: usize, available: bool) {
        self.mirrors[mirror].2 = available;
        self.reconsider();
    }
}

/// A [`Service`] whose actions are named by their numbers.
#[derive(Debug)]
pub struct Mirrors(Service);

impl Mirrors {
    /// `most` is the latency that the service is told to be the greatest.
    pub fn new(kind: &str, options: &Options, traffic: Traffic, most: f64, seed: u64) -> Self {
        let build = || -> Result<Service, ServiceError> {
            let setting = ServiceSetting::new((0..traffic.mirrors).map(|mirror| mirror.to_string()))?;
            let setting = setting.with_losses(0.0..=most)?.with_switching_cost(traffic.switching_cost)?;
            Service::new(kind, options, setting, seed)
        };
        Self(build().expect("the bench names a learner that needs no horizon"))
    }
}

impl Router for Mirrors {
    type Ticket = Ticket;

    fn choose(&mut self) -> (usize, Ticket) {
        let ticket = self.0.choose().expect("one mirror at most is down");
        (ticket.action(), ticket)
    }

    fn report(&mut self, ticket: Ticket, latency: f64) {
        self.0.report(&ticket, &[(ticket.name(), latency)]).expect("the ticket is open, and the latency in range");
    }

    fn set_available(&mut self, mirror: usize, available: bool) {
        self.0.set_available(&mirror.to_string(), available).expect("the mirror exists");
    }
}
