//! Claim 13: in a simulated service, untuned `scout` is no worse than ε-greedy tuned with hindsight.

use rayon::prelude::*;
use sidelong_algorithms::catalogue::Options;
use sidelong_eval::report::Table;
use sidelong_eval::statistics::Estimate;

use super::Bench;
use super::traffic::{Greedy, Mirrors, Router, STORIES, Story, TIMEOUT, Traffic};
use crate::Result;
use crate::findings::Section;
use crate::verdict::{Verdict, greatest};

pub(super) fn claim(bench: &Bench) -> Result<Section> {
    let mut section = Section::new("13. In a service, untuned scout matches ε-greedy tuned with hindsight");
    let mut table =
        Table::new(["story", "scout", "ε-greedy", "its ε", "10 × in flight", "range 20 × too wide", "self-tuning"]);
    // ε-greedy's mean rests on its rare runs at a wrong mirror, so it needs many. A service's runs differ far less.
    let (usual, many, few) = (Traffic::USUAL, bench.pick(60, 200), bench.pick(20, 200));
    let (mut crowding, mut widening) = (Vec::new(), Vec::new());
    for story in STORIES {
        let scout = |traffic, most| {
            measure(bench, few, traffic, story, |seed| Mirrors::new("scout", &Options::new(), traffic, most, seed))
        };
        let plain = scout(usual, TIMEOUT);
        let crowded = scout(Traffic { in_flight: 10.0 * usual.in_flight, ..usual }, TIMEOUT);
        let wide = scout(usual, 20.0 * TIMEOUT);
        let queued = measure(bench, few, usual, story, |seed| {
            Mirrors::new("self-tuning", &Options::new(), usual, TIMEOUT, seed)
        });
        let greedy =
            |share| (share, measure(bench, many, usual, story, |seed| Greedy::new(usual.mirrors, share, seed)));
        let tuned =
            Greedy::EXPLORATIONS.map(greedy).into_iter().min_by(|one, other| one.1.mean().total_cmp(&other.1.mean()));
        let (share, tuned) = tuned.ok_or("there is no ε to choose from")?;

        let name = story.name();
        section.verdict(Verdict::at_most(
            format!("13. service, {name}: scout ÷ ε-greedy (chosen limit)"),
            plain.mean() / tuned.mean(),
            1.0,
        ));
        crowding.push(crowded.mean() / plain.mean());
        widening.push(wide.mean() / plain.mean());
        let [plain, tuned, crowded, wide, queued] = [plain, tuned, crowded, wide, queued].map(|it| it.to_string());
        table.row([name.into(), plain, tuned, share.to_string(), crowded, wide, queued]);
    }
    // With many requests in flight, a mirror that has slowed is left late. The ratio is then close to its limit.
    let crowding = greatest(crowding);
    let crowded = Verdict::at_most("13. service, 10 × in flight: worst ratio (chosen limit)", crowding, 2.0);
    section
        .verdict(crowded.known_to_miss(crowding <= 2.5))
        .verdict(Verdict::at_most(
            "13. service, range 20 × too wide: worst ratio (chosen limit)",
            greatest(widening),
            2.0,
        ))
        .paragraph(
            "Twelve mirrors take 40, 45, … 95 ms, with log-normal noise of 0.4 and a cut-off at 250 ms. A switch costs \
             100 ms. About ten of 100,000 requests are in flight, slow ones report later, and 1% never report. From a \
             third of the way the best mirror takes three times as long, for good or until two thirds; or it times out \
             until then, and is marked unavailable 20 requests late. The table gives the milliseconds that a request \
             took over the best mirror of its moment, switches included. scout has nothing set. \
             ε-greedy keeps a moving mean of 20 reports, and moves for a gain of a tenth.",
        )
        .table(table);
    Ok(section)
}

fn measure<R: Router>(
    bench: &Bench,
    runs: u64,
    traffic: Traffic,
    story: Story,
    router: impl Fn(u64) -> R + Sync,
) -> Estimate {
    let seeds = (0..runs).into_par_iter().map(|repeat: u64| u64::from(bench.seed) << 32 | repeat);
    Estimate::of(seeds.map(|seed| traffic.extra_latency(story, &mut router(!seed), seed)).collect::<Vec<f64>>())
}
