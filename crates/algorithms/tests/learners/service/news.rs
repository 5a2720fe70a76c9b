//! Replicas that share what they see.

use sidelong_algorithms::{MAX_NEWS, Random, Request, Service, ServiceSetting};

use super::tickets::refusal;
use super::{Reply, Traffic, mirrors, scout, usual};

fn counts(service: &Service) -> Vec<f64> {
    service.beliefs().iter().map(|belief| belief.count().round()).collect()
}

#[test]
fn each_piece_counts_once_in_any_order_and_a_damaged_one_is_refused() {
    let file = scout(mirrors(2), 1).to_bytes().unwrap();
    let [one, other] = [(); 2].map(|()| Service::from_bytes(&file).unwrap());
    let pieces = [(); 5].map(|()| {
        one.observe_table(&["0", "1"], &[70.0, 50.0, 71.0, 49.0], &[]).unwrap();
        one.news().unwrap()
    });
    [3, 0, 3, 4, 1, 0].iter().for_each(|&piece| other.hear(&pieces[piece]).unwrap());
    assert_eq!((counts(&other), other.leader().as_deref()), (vec![8.0; 2], Some("1")));

    // Nothing that was heard is passed on, and a restart forgets neither what was told nor what was heard.
    let [one, other] = [&one, &other].map(|service| Service::from_bytes(&service.to_bytes().unwrap()).unwrap());
    [&pieces[0], &other.news().unwrap(), &one.news().unwrap()].iter().for_each(|piece| one.hear(piece).unwrap());
    other.hear(&pieces[4]).unwrap();
    assert_eq!([counts(&one), counts(&other)], [[10.0; 2], [8.0; 2]]);

    for place in 0..pieces[2].len() {
        let mut damaged = pieces[2].clone();
        damaged[place] ^= 0x40;
        assert!(refusal(&other, || other.hear(&damaged)).starts_with("this news cannot be used"));
        refusal(&other, || other.hear(&pieces[2][..place]));
        let fresh = Service::from_bytes(&file).unwrap();
        _ = fresh.hear(&crate::saved::resealed(damaged));
        Service::from_bytes(&fresh.to_bytes().unwrap()).unwrap().choose().unwrap();
    }
}

#[test]
fn replicas_may_differ_in_their_actions_and_ranges_but_not_in_what_is_better() {
    let one = scout(mirrors(3), 1);
    one.observe_table(&["1", "2"], &[70.0, 50.0], &[]).unwrap();
    let (news, setting) = (one.news().unwrap(), ServiceSetting::new(["2", "other"]).unwrap());
    let other = scout(setting.clone().with_losses(10.0..=20.0).unwrap(), 2);
    other.hear(&news).unwrap();
    approx::assert_relative_eq!(other.beliefs()[0].mean().unwrap(), 50.0, max_relative = 1e-6);
    let rewards = scout(setting.with_rewards(0.0..=100.0).unwrap(), 2);
    assert!(refusal(&rewards, || rewards.hear(&news)).contains("rewards"));
}

#[test]
fn news_is_bounded() {
    let service = scout(mirrors(2), 1);
    for context in 0..3_000 {
        let ticket = service.choose_for(&Request::new().in_context(&format!("{context:100}"))).unwrap();
        service.report(&ticket, &[(ticket.name(), 50.0)]).unwrap();
    }
    let news = service.news().unwrap();
    assert!((MAX_NEWS - 200..=MAX_NEWS).contains(&news.len()), "{}", news.len());
    scout(mirrors(2), 2).hear(&news).unwrap();
}

/// What eight replicas lose over the best mirror, switches included, when the worst of six becomes the best. They may
/// exchange news after every 50 requests each, and a tenth of it is lost.
fn loss_of_eight(seed: u64, exchange: bool) -> f64 {
    let mut replicas =
        Vec::from_iter((8 * seed..8 * seed + 8).map(|seed| (Traffic::new(scout(mirrors(6), seed), seed), 0)));
    let (mut loss, mut random) = (0.0, Random::new(seed));
    for step in 0..200 {
        let mean =
            |mirror: usize| if mirror == 5 && step >= 40 + 7 * seed { 25.0 } else { 50.0 + 10.0 * mirror as f64 };
        for (traffic, last) in &mut replicas {
            traffic.send(50, |mirror, random| {
                let has_switched = std::mem::replace(last, mirror) != mirror;
                loss += mean(mirror) - mean(0).min(mean(5)) + 100.0 * f64::from(has_switched);
                let Reply::After(latency, delay) = usual(0, random) else { unreachable!() };
                Reply::After(latency / 50.0 * mean(mirror), delay)
            });
        }
        for news in Vec::from_iter(replicas.iter().filter(|_| exchange).map(|it| it.0.service.news().unwrap())) {
            replicas.iter().filter(|_| random.below(10) > 0).for_each(|it| it.0.service.hear(&news).unwrap());
        }
    }
    loss / 80_000.0
}

#[test]
fn eight_replicas_that_exchange_news_lose_at_most_half_as_much() {
    let [alone, together] = [false, true].map(|exchange| (0..8).map(|seed| loss_of_eight(seed, exchange)).sum::<f64>());
    println!("{:.2} ms a request alone, and {:.2} together", alone / 8.0, together / 8.0);
    assert!(together <= alone / 2.0, "{together} against {alone}");
}
