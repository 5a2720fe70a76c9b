//! Tickets and values that are refused.

use sidelong_algorithms::catalogue::Options;
use sidelong_algorithms::saved::Format;
use sidelong_algorithms::{Service, ServiceError, ServiceSetting, Ticket};

use super::{Traffic, answer, latency, mirrors, scout, serve, setting, start, usual};

/// The message of a call that must fail, and leave every byte of the state as it was.
#[track_caller]
pub fn refusal<T: std::fmt::Debug>(service: &Service, call: impl FnOnce() -> Result<T, ServiceError>) -> String {
    let before = service.to_bytes().unwrap();
    let message = call().unwrap_err().to_string();
    assert_eq!(service.to_bytes().unwrap(), before, "{message}");
    message
}

#[test]
fn a_repeated_expired_or_foreign_ticket_is_refused() {
    for kind in ["scout", "self-tuning"] {
        let [service, twin] =
            [(); 2].map(|()| Service::new(kind, &Options::new(), setting().with_expiry(4).unwrap(), 1).unwrap());
        let [expired, last, reported, abandoned, _] = [(); 5].map(|()| service.choose().unwrap());
        let [_, foreign] = [(); 2].map(|()| twin.choose().unwrap());
        answer(&service, &reported, latency);
        service.abandon(&abandoned).unwrap();
        for (ticket, message) in [
            (&expired, "ticket 0 expired, 4 choices after it was given"),
            (&foreign, "ticket 1 was not given by this service"),
            (&reported, "ticket 2 has already been reported or abandoned"),
            (&abandoned, "ticket 3 has already been reported or abandoned"),
        ] {
            assert_eq!(refusal(&service, || service.report(ticket, &[(ticket.name(), 1.0)])), message);
            assert_eq!(refusal(&service, || service.abandon(ticket)), message);
        }
        answer(&service, &last, latency);
        let counts = service.counts();
        assert_eq!(
            [counts.chosen(), counts.reported(), counts.abandoned(), counts.expired(), counts.open()],
            [5, 2, 1, 1, 1]
        );
    }
}

#[test]
fn every_value_is_checked_whether_or_not_it_is_wanted() {
    for kind in ["scout", "self-tuning"] {
        let service = start(kind);
        serve(&service, 3_000, 0, latency);
        let is_apt = |ticket: &Ticket| ticket.name() == "c" && (kind == "scout" || ticket.wanted().len() == 0);
        let ticket = (0..1_000).map(|_| service.choose().unwrap()).find(is_apt).unwrap();
        let cases: [(&[(&str, f64)], &str); 5] = [
            (&[("c", f64::NAN)], "the value for `c` is not a number"),
            (&[("c", f64::NEG_INFINITY)], "the value for `c` is infinite"),
            (&[("c", 1.0), ("c", 2.0)], "the action `c` is named twice"),
            (&[("c", 1.0), ("z", 2.0)], "there is no action named `z`"),
            (&[("c", 1.0), ("a", 2.0)], "playing `c` does not show `a`"),
        ];
        for (values, start) in cases {
            let message = refusal(&service, || service.report(&ticket, values));
            assert!(message.starts_with(start), "{message}");
        }
        service.report(&ticket, &[("c", 128.0)]).unwrap();
    }
}

#[test]
fn a_loss_past_a_given_range_is_counted_and_with_no_range_is_refused() {
    for kind in ["scout", "self-tuning"] {
        let service = start(kind);
        serve(&service, 2_000, 3, |_, name| if name == "d" { 300.0 } else { 900.0 });
        assert!(service.counts().clamped() > 10);
        let loaded = Service::from_bytes(&service.to_bytes().unwrap()).unwrap();
        approx::assert_relative_eq!(loaded.beliefs()[3].mean().unwrap(), 300.0, max_relative = 0.01);
        assert!(kind != "scout" || loaded.leader().as_deref() == Some("d"));
    }
    let service = start("scout");
    service.observe("a", f64::MAX).unwrap();
    service.observe("b", f64::MIN).unwrap();
    serve(&Service::from_bytes(&service.to_bytes().unwrap()).unwrap(), 100, 3, latency);

    let service = Service::new("scout", &Options::new(), ServiceSetting::new(["a"]).unwrap(), 1).unwrap();
    assert!(refusal(&service, || service.observe("a", 41.5)).contains("outside the range 0 to 1; give"));
}

#[test]
fn the_widest_range_works() {
    for seed in 0..5 {
        let setting = mirrors(3).with_losses(0.0..=1e13).unwrap();
        assert!(Traffic::new(scout(setting, seed), seed).send(3_000, usual)[0] > 2_700);
    }
}

#[test]
fn clamping_is_counted_and_does_not_cover_nan() {
    let service = Service::new("scout", &Options::new(), setting().with_clamping(true), 1).unwrap();
    let ticket = service.choose().unwrap();
    refusal(&service, || service.report(&ticket, &[("a", 500.0), ("b", f64::NAN)]));
    service.report(&ticket, &[("c", -3.0), ("a", f64::INFINITY)]).unwrap();
    service.observe("d", 129.0).unwrap();
    assert_eq!(service.counts().clamped(), 3);
    let means: Vec<_> = service.beliefs().iter().map(|belief| belief.mean()).collect();
    assert_eq!(means, [Some(128.0), None, Some(0.0), Some(128.0), None]);
}

#[test]
fn a_ticket_can_travel() {
    let (service, format) = (start("self-tuning"), Format::new(*b"ENVELOPE", 1));
    let ticket = service.choose().unwrap();
    let arrived: Ticket = format.open(&format.seal(&ticket).unwrap()).unwrap();
    assert_eq!(arrived, ticket);
    answer(&service, &arrived, latency);
    assert_eq!(service.abandon(&ticket), Err(ServiceError::Repeated(0)));
}

#[test]
fn a_wrong_setting_is_named() {
    let other = sidelong_graphs::generate::path(2).unwrap().with_names(["a", "z"]).unwrap();
    let cases = [
        (ServiceSetting::new([""; 0]), "at least one action"),
        (ServiceSetting::new(["a", "a"]), "`a` is named twice"),
        (setting().with_graph(&other), "no action named `z`"),
        (setting().with_losses(1.0..=1.0), "the range 1 to 1"),
        (setting().with_rewards(0.0..=f64::INFINITY), "must be finite"),
        (setting().with_switching_cost(-1.0), "the switching cost"),
        (setting().with_expiry(0), "the expiry"),
        (setting().with_losses(0.0..=1e14), "wider than 1e13"),
        (setting().with_exploration(1.5), "explore"),
        (setting().with_max_in_flight(0), "in flight"),
    ];
    for (setting, part) in cases {
        let message = setting.unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
    let message = Service::new("graph-batch", &Options::new(), setting(), 1).unwrap_err().to_string();
    assert!(message.contains("horizon"), "{message}");
}
