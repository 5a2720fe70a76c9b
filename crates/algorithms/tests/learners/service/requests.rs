//! What an owner can ask for: limits on one request, on tickets in flight, a warm-up, exploration and logs.

use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::{Random, Request, Service, ServiceError, Ticket};

use super::tickets::refusal;
use super::{Reply, Traffic, mirrors, scout, usual};

fn reply(service: &Service, ticket: &Ticket, random: &mut Random) -> f64 {
    let Reply::After(loss, _) = usual(ticket.action(), random) else { unreachable!() };
    service.report(ticket, &[(ticket.name(), loss)]).unwrap();
    loss
}

#[test]
fn a_request_limits_its_own_choice_and_gets_the_best_that_it_allows() {
    for kind in ["scout", "self-tuning"] {
        let setting = mirrors(5).with_losses(0.0..=200.0).unwrap().with_switching_cost(0.0).unwrap();
        let service = Service::new(kind, &Options::new(), setting, 1).unwrap();
        let requests = [Request::new(), Request::new().excluding(["0"]), Request::new().among(["4", "3", "3"])];
        let (mut random, mut counts) = (Random::new(1), [[0; 5]; 3]);
        for (which, request) in requests.iter().enumerate().cycle().take(9_000) {
            let ticket = service.choose_for(request).unwrap();
            counts[which][ticket.action()] += 1;
            reply(&service, &ticket, &mut random);
        }
        assert_eq!((counts[1][0], &counts[2][..3]), (0, &[0; 3][..]), "{kind}");
        assert!([counts[0][0], counts[1][1], counts[2][3]].iter().all(|&count| count > 2_000), "{kind}: {counts:?}");
        assert_eq!((service.leader().as_deref(), service.counts().set_aside()), (Some("0"), 0));
    }
}

#[test]
fn a_request_may_name_an_action_that_was_just_retired_and_no_other_that_is_missing() {
    let service = scout(mirrors(3), 1);
    service.retire("0").unwrap();
    assert_eq!(service.choose_for(&Request::new().excluding(["0", "1"])).unwrap().name(), "2");
    let refused = |request: Request<'_>| refusal(&service, || service.choose_for(&request.in_context("new")));
    assert_eq!(refused(Request::new().excluding(["7"])), "there is no action named `7`");
    assert!(refused(Request::new().among(["0", "1"]).excluding(["1"])).starts_with("none of the actions"));
}

#[test]
fn no_action_passes_its_limit_and_lost_tickets_do_not_block_for_ever() {
    let service = scout(mirrors(3).with_max_in_flight(4).unwrap().with_expiry(50).unwrap(), 1);
    let open: Vec<Ticket> = (0..12).map(|_| service.choose().unwrap()).collect();
    assert!((0..3).all(|action| open.iter().filter(|ticket| ticket.action() == action).count() == 4));
    assert_eq!(service.choose(), Err(ServiceError::Full(4)));
    service.abandon(&open[5]).unwrap();
    assert_eq!(service.choose().unwrap().action(), open[5].action());

    let refusals = (0..100).take_while(|_| service.choose().is_err()).count();
    assert_eq!((refusals, service.counts().refused()), (37, 38));
    assert!(matches!(service.abandon(&open[0]), Err(ServiceError::Expired { .. })));
    assert_eq!(Service::from_bytes(&service.to_bytes().unwrap()).unwrap().counts(), service.counts());
}

#[test]
fn what_overflows_the_leader_goes_to_the_next_best() {
    let mut traffic = Traffic::new(scout(mirrors(5).with_max_in_flight(4).unwrap(), 1), 1);
    traffic.send(2_000, usual);
    let counts = traffic.send(5_000, usual);
    assert!(counts[0] > 3_000 && counts[0] + counts[1] > 4_800, "{counts:?}");
}

#[test]
fn cold_requests_are_not_held_against_their_action() {
    for kind in ["scout", "tsallis-inf"] {
        let setting = mirrors(2).with_losses(0.0..=100.0).unwrap().with_warm_up(3).unwrap();
        let mut traffic = Traffic::new(Service::new(kind, &Options::new(), setting, 1).unwrap(), 1);
        let mut run = (usize::MAX, 0);
        let counts = traffic.send(5_000, |mirror, random| {
            run = (mirror, if run.0 == mirror { run.1 + 1 } else { 0 });
            if run.1 < 3 { Reply::After(900.0 - 500.0 * mirror as f64, 0) } else { usual(mirror, random) }
        });
        assert!(counts[0] > 3_000, "{kind}: {counts:?}");
        assert!(traffic.service.beliefs().iter().all(|belief| belief.mean().unwrap() < 90.0));
        assert!(traffic.service.counts().set_aside() >= 6);
    }
}

/// Late reports, exclusions and a limit in flight all change the chances. Each estimate is of the mean loss of an action
/// over the requests that allowed it, and must be within four standard errors: a level of 6e-5 each.
#[test]
fn exploring_gives_unbiased_estimates() {
    for kind in ["scout", "self-tuning"] {
        let setting = mirrors(4).with_exploration(0.2).unwrap().with_max_in_flight(8).unwrap();
        let service = Service::new(kind, &Options::new(), setting, 1).unwrap();
        let (mut random, mut open) = (Random::new(2), Vec::<Ticket>::new());
        let (mut errors, mut squares) = ([0.0; 4], [0.0; 4]);
        for number in 0..40_000 {
            let excluded = (number % 3 == 0).then_some("1");
            let is_full = |action: usize| open.iter().filter(|ticket| ticket.action() == action).count() == 8;
            let allowed = Vec::from_iter((0..4).filter(|&it| !is_full(it) && (it != 1 || excluded.is_none())));
            let ticket = service.choose_for(&Request::new().excluding(excluded)).unwrap();
            let Reply::After(loss, _) = usual(ticket.action(), &mut random) else { unreachable!() };
            for action in allowed {
                let estimate = if action == ticket.action() { loss / ticket.probability().unwrap() } else { 0.0 };
                let error = estimate - (50.0 + 20.0 * action as f64);
                (errors[action], squares[action]) = (errors[action] + error, squares[action] + error * error);
            }
            open.push(ticket);
            if open.len() > 10 {
                reply(&service, &open.remove(random.below(10)), &mut random);
            }
        }
        assert!((0..4).all(|it| errors[it].abs() < 4.0 * squares[it].sqrt()), "{kind}: {errors:?}, {squares:?}");
    }
}

#[test]
fn a_table_is_its_cells_one_at_a_time_and_a_bad_one_changes_nothing() {
    let [whole, cells] = [(); 2].map(|()| scout(mirrors(3), 1));
    let values = Vec::from_iter((0..400).map(|cell| f64::from(90 - 40 * (cell % 2) + cell % 7)));
    whole.observe_table(&["2", "0"], &values, &[]).unwrap();
    values.iter().zip(["2", "0"].iter().cycle()).for_each(|(&value, name)| cells.observe(name, value).unwrap());
    for action in [0, 2] {
        let [one, other] = [&whole, &cells].map(|service| service.beliefs()[action].mean().unwrap());
        approx::assert_relative_eq!(one, other, max_relative = 0.02);
    }
    assert_eq!((whole.leader().as_deref(), whole.beliefs()[1].mean()), (Some("0"), None));

    let refused = |names: &[&str], values: &[f64], contexts: &[&str]| {
        refusal(&whole, || whole.observe_table(names, values, contexts))
    };
    assert!(refused(&["0", "1"], &[1.0, 2.0, 3.0, f64::NAN], &["x", "y"]).starts_with("in row 1"));
    assert!(refused(&["0", "1"], &[1.0, 2.0, 3.0], &[]).contains("whole rows"));
    assert!(refused(&["0"], &[1.0, 2.0], &["x"]).contains("whole rows"));
    assert!(refused(&["0", "0"], &[1.0, 2.0], &[]).contains("twice"));
}

#[test]
fn actions_that_come_and_go_leave_nothing_behind() {
    let service = scout(mirrors(2), 1);
    let pods = Vec::from_iter((0..5_000).map(|pod| format!("pod-{pod}")));
    let size = || service.to_bytes().unwrap().len();
    let before = size();
    pods.iter().for_each(|pod| service.add(pod).unwrap());
    let open = [(); 100].map(|()| service.choose().unwrap());
    pods.iter().for_each(|pod| service.retire(pod).unwrap());
    open.iter().for_each(|ticket| service.report(ticket, &[(ticket.name(), 1.0)]).unwrap());
    assert!(size() < before + 2_000, "{} bytes, from {before}", size());
}
