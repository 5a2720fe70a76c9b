//! Hangs, lost tickets, bursts and late news, with nothing set. Each story is played with several seeds.

use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{Random, Service, Ticket};

use super::{Reply, Traffic, mirrors, scout, usual};

/// Three mirrors that have been running for a while, of which the first is the best.
fn warm() -> impl Iterator<Item = Traffic> {
    (0..4).map(|seed| {
        let mut traffic = Traffic::new(scout(mirrors(3), seed), seed);
        traffic.send(3_000, usual);
        traffic
    })
}

/// The best mirror meets this fate with this chance.
fn failing(chance: f64, fate: Reply) -> impl Fn(usize, &mut Random) -> Reply {
    move |mirror, random| if mirror == 0 && random.uniform() < chance { fate } else { usual(mirror, random) }
}

#[test]
fn a_leader_that_goes_silent_is_left_and_taken_back_each_time() {
    for fate in [Reply::Never, Reply::Abandoned] {
        for mut traffic in warm() {
            for _ in 0..3 {
                let during = traffic.send(4_000, failing(1.0, fate));
                assert!(during[0] < 100 && during[1] > 3_600, "{during:?}");
                assert_eq!(traffic.service.leader().as_deref(), Some("1"));
                let after = traffic.send(4_000, usual);
                assert!(after[0] > 3_000, "{after:?}");
            }
        }
    }
}

#[test]
fn a_hang_is_left_long_before_its_timeouts_and_they_do_not_bring_it_back() {
    for mut traffic in warm() {
        let counts = traffic.send(10_000, failing(1.0, Reply::After(30_000.0, 3_000)));
        assert!(counts[0] < 200, "{counts:?}");
    }
}

#[test]
fn actions_that_never_answer_get_little_from_any_learner() {
    for (kind, seed) in [("scout", 0), ("scout", 1), ("scout", 2), ("self-tuning", 0), ("tsallis-inf", 0)] {
        let mut traffic = Traffic::new(Service::new(kind, &Options::new(), mirrors(4), seed).unwrap(), seed);
        let counts =
            traffic.send(10_000, |mirror, random| if mirror < 2 { Reply::Never } else { usual(mirror, random) });
        assert!(counts[0].max(counts[1]) < 200, "{kind}: {counts:?}");
    }
}

#[test]
fn frequent_misses_count_and_occasional_ones_cost_nothing() {
    for fate in [Reply::Never, Reply::Abandoned] {
        for mut traffic in warm() {
            let counts = traffic.send(5_000, failing(0.03, fate));
            assert!(counts[0] > 4_850, "{counts:?}");
            let counts = traffic.send(10_000, failing(0.6, fate));
            assert!(counts[0] < 500, "{counts:?}");
        }
    }
}

#[test]
fn misses_that_all_actions_share_blame_none() {
    for (chance, fate) in [(0.3, Reply::Never), (0.5, Reply::Abandoned), (0.9, Reply::Never)] {
        for seed in 0..4 {
            let lossy =
                |mirror, random: &mut Random| if random.uniform() < chance { fate } else { usual(mirror, random) };
            let counts = Traffic::new(scout(mirrors(3), seed), seed).send(20_000, lossy);
            assert!(counts[0] > 18_000, "{chance}: {counts:?}");
        }
    }
}

#[test]
fn a_silence_that_all_share_is_soon_forgotten() {
    for (length, fate) in [(30, Reply::Never), (1_000, Reply::Never), (1_000, Reply::Abandoned)] {
        for mut traffic in warm() {
            traffic.send(length, |_, _| fate);
            let counts = traffic.send(5_000, usual);
            assert!(counts[0] > 4_600, "{length}: {counts:?}");
        }
    }
}

#[test]
fn an_action_that_is_slow_to_report_is_judged_by_its_losses() {
    for seed in 0..4 {
        let slow = |mirror, random: &mut Random| match usual(mirror, random) {
            Reply::After(loss, _) if mirror == 0 => Reply::After(loss, 200),
            reply => reply,
        };
        let counts = Traffic::new(scout(mirrors(3), seed), seed).send(10_000, slow);
        assert!(counts[0] > 8_500, "{counts:?}");
    }
}

#[test]
fn a_first_burst_is_spread_with_few_switches() {
    for kind in ["scout", "self-tuning"] {
        let service = Service::new(kind, &Options::new(), mirrors(4), 1).unwrap();
        let played = Vec::from_iter((0..4_000).map(|_| service.choose().unwrap().action()));
        assert!((0..4).all(|mirror| played.iter().filter(|&&action| action == mirror).count() > 750), "{kind}");
        assert!(played.windows(2).filter(|pair| pair[0] != pair[1]).count() < 150, "{kind}");
    }
}

#[test]
fn reports_in_batches_are_no_incident() {
    let (service, mut random, mut best) = (scout(mirrors(3), 1), Random::new(1), 0);
    for batch in 0..30 {
        let tickets: Vec<Ticket> = (0..500).map(|_| service.choose().unwrap()).collect();
        for ticket in tickets {
            let Reply::After(loss, _) = usual(ticket.action(), &mut random) else { unreachable!() };
            service.report(&ticket, &[(ticket.name(), loss)]).unwrap();
            best += usize::from(batch >= 10 && ticket.action() == 0);
        }
    }
    assert!(best > 9_700, "{best}");
}

/// Each action has its chance of the bad outcome, and one of the two outcomes is reported 2,000 requests late.
#[test]
fn outcomes_that_come_at_different_speeds_do_not_mislead() {
    for (chances, is_bad_late) in [([0.8, 0.9, 0.93], true), ([0.05, 0.15, 0.2], true), ([0.8, 0.9, 0.93], false)] {
        for seed in 0..3 {
            let setting = mirrors(3).with_losses(0.0..=1.0).unwrap().with_switching_cost(0.0).unwrap();
            let mut traffic = Traffic::new(scout(setting, seed), seed);
            let outcome = |action: usize, random: &mut Random| {
                let is_bad = random.uniform() < chances[action];
                Reply::After(f64::from(is_bad), if is_bad == is_bad_late { 2_000 } else { random.below(300) as u64 })
            };
            traffic.send(6_000, outcome);
            let counts = traffic.send(14_000, outcome);
            assert!(counts[0] > 12_000, "{chances:?}, {is_bad_late}: {counts:?}");
            approx::assert_abs_diff_eq!(traffic.service.beliefs()[0].mean().unwrap(), chances[0], epsilon = 0.03);
        }
    }
}

#[test]
fn a_service_that_is_saved_in_an_incident_continues_identically() {
    let trouble = |mirror, random: &mut Random| match random.below(10) {
        _ if mirror == 0 => Reply::Never,
        0 => Reply::After(1_000.0, 100),
        _ => usual(mirror, random),
    };
    let mut traffic = warm().next().unwrap();
    traffic.send(500, trouble);
    let service = Service::from_bytes(&traffic.service.to_bytes().unwrap()).unwrap();
    let mut copy = Traffic { service, due: traffic.due.clone(), random: traffic.random.clone() };
    for _ in 0..20 {
        assert_eq!(copy.send(100, trouble), traffic.send(100, trouble));
    }
    assert_eq!(copy.service.beliefs(), traffic.service.beliefs());
}

/// Every mirror's usual reply, made slower by a factor that depends on the mirror and the time.
fn slowed(factor: impl Fn(usize, f64) -> f64) -> impl FnMut(usize, &mut Random) -> Reply {
    let mut time = 0.0;
    move |mirror, random| {
        let Reply::After(latency, _) = usual(mirror, random) else { unreachable!() };
        time += 1.0;
        let latency = latency * factor(mirror, time);
        Reply::After(latency, latency as u64 / 10)
    }
}

#[test]
fn a_rush_hour_that_all_share_blames_none() {
    let mut kept = 0;
    for mut traffic in warm() {
        let counts = traffic.send(20_000, slowed(|_, time| 2.0 - (time / 1_000.0).cos()));
        assert!(counts[0] > 19_500, "{counts:?}");
        kept += counts[0];
        let counts = traffic.send(3_000, slowed(|_, _| 3.0));
        assert!(counts[0] > 2_900, "{counts:?}");
        approx::assert_relative_eq!(traffic.service.beliefs()[0].mean().unwrap(), 150.0, max_relative = 0.2);

        // All that sharing does not hide a fault of its own.
        let counts = traffic.send(3_000, slowed(|mirror, _| if mirror == 0 { 8.0 } else { 3.0 }));
        assert!(counts[0] < 200, "{counts:?}");
    }
    assert!(kept > 4 * 19_700, "{kept}");
}

#[test]
fn a_slowing_that_only_some_share_is_left() {
    for (factor, ramp) in [(2.5, 1.0), (2.5, 1_000.0), (30.0, 1.0)] {
        for mut traffic in warm() {
            let zone = |mirror, time: f64| if mirror < 2 { 1.0 + (factor - 1.0) * (time / ramp).min(1.0) } else { 1.0 };
            let counts = traffic.send(4_000, slowed(zone));
            assert!(counts[2] > 3_700 - 2 * ramp as usize, "{factor}, {ramp}: {counts:?}");
        }
    }
}

#[test]
fn timeouts_that_all_share_are_soon_forgotten() {
    for (length, delay) in [(20, 0), (300, 0), (300, 300), (2_000, 300)] {
        for mut traffic in warm() {
            traffic.send(length, |_, _| Reply::After(3_000.0, delay));
            let counts = traffic.send(10_000, usual);
            assert!(counts[0] > 9_500 - length / 3, "{length}, {delay}: {counts:?}");
        }
    }
}
