//! Saved services, and replicas.

use sidelong_algorithms::saved::{Format, SavedError};
use sidelong_algorithms::{Service, ServiceError, Ticket};
use sidelong_graphs::Graph;

use super::{answer, latency, serve, share, start, still};

/// Services that have been running, each with its name and some open tickets.
fn under_way() -> [(&'static str, Service, [Ticket; 7]); 3] {
    [("scout", start("scout")), ("still", still()), ("self-tuning", start("self-tuning"))].map(|(name, service)| {
        serve(&service, 150, 4, latency);
        let open = [(); 7].map(|()| service.choose().unwrap());
        (name, service, open)
    })
}

fn continuation(service: &Service, open: &[Ticket]) -> Vec<String> {
    open.iter().for_each(|ticket| answer(service, ticket, latency));
    serve(service, 2_000, 4, latency)
}

#[test]
fn a_service_saved_with_open_tickets_continues_identically() {
    let folder = tempfile::tempdir().unwrap();
    for (name, service, open) in under_way() {
        service.save(folder.path().join(name)).unwrap();
        let loaded = Service::load(folder.path().join(name)).unwrap();
        assert_eq!(continuation(&loaded, &open), continuation(&service, &open), "{name}");
        assert_eq!((loaded.beliefs(), loaded.counts()), (service.beliefs(), service.counts()), "{name}");
    }
}

/// Each fixture holds a service and its seven open tickets, as a release wrote them. None is ever regenerated, and the
/// means and counts here are those that the release gave.
#[test]
fn stored_services_have_their_evidence_and_their_open_tickets() {
    let recorded = [
        ("scout", [(108.98, 4.0), (71.08, 4.0), (35.88, 146.0), (86.72, 4.0), (110.48, 4.0)]),
        ("tracking", [(108.98, 3.99), (68.23, 7.99), (36.41, 141.9), (86.72, 3.99), (110.48, 3.99)]),
        ("self-tuning", [(73.95, 17.0), (66.11, 17.0), (36.68, 17.0), (81.06, 18.0), (103.57, 18.0)]),
    ];
    for (name, beliefs) in recorded {
        let path = format!("{}/tests/fixtures/service-1/{name}", env!("CARGO_MANIFEST_DIR"));
        let stored = Service::load(format!("{path}.bin")).unwrap();
        for (belief, (mean, count)) in stored.beliefs().iter().zip(beliefs) {
            approx::assert_relative_eq!(belief.mean().unwrap(), mean, max_relative = 0.01);
            approx::assert_relative_eq!(belief.count(), count, max_relative = 0.01);
        }
        assert_eq!((stored.leader().as_deref(), stored.counts().chosen(), stored.counts().open()), (Some("c"), 157, 7));
        let tickets = std::fs::read(format!("{path}-tickets.bin")).unwrap();
        let tickets: Vec<Ticket> = Format::new(*b"ENVELOPE", 1).open(&tickets).unwrap();
        assert!(share(&continuation(&stored, &tickets), "c") > 0.4, "{name}");
        assert_eq!(stored.counts().open(), 0);
    }
}

#[test]
fn replicas_part_once_reseeded_and_refuse_each_others_tickets() {
    for (name, service, open) in under_way() {
        let [one, other] = [2, 3].map(|seed| {
            let replica = Service::from_bytes(&service.to_bytes().unwrap()).unwrap();
            replica.reseed(seed);
            open.iter().for_each(|ticket| answer(&replica, ticket, latency));
            replica
        });
        let close = |request: u64, name: &str| latency(request << 8 | u64::from(name.as_bytes()[0]), "b");
        assert_ne!(serve(&one, 5_000, 4, close), serve(&other, 5_000, 4, close), "{name}");
        let [ticket, _] = [&one, &other].map(|replica| replica.choose().unwrap());
        assert_eq!(other.abandon(&ticket), Err(ServiceError::Foreign(ticket.number())));
    }
}

#[test]
fn a_damaged_file_is_refused_and_an_altered_one_is_refused_or_serves_on() {
    assert!(matches!(Service::from_bytes(b"round,loss\n1,0.5\n"), Err(SavedError::OtherFormat)));
    let sealed = Format::new([0; 8], 0).seal(&Graph::directed(5, super::graph().edges()).unwrap()).unwrap();
    let graph = &sealed[12..sealed.len() - 4];
    for (name, service, open) in under_way() {
        let (bytes, mut refused, mut served) = (service.to_bytes().unwrap(), 0, 0);
        // The graph is left alone: a changed count of vertices makes another valid graph, which can be very large.
        let start = bytes.windows(graph.len()).position(|window| window == graph).unwrap();
        let places = (0..start).chain(start + graph.len()..bytes.len() - 4);
        for (place, change) in places.step_by(3).zip([0x01, 0x40, 0x80, 0x40, 0x80].into_iter().cycle()) {
            let mut altered = bytes.clone();
            altered[place] ^= change;
            assert!(Service::from_bytes(&altered).is_err() && Service::from_bytes(&bytes[..place]).is_err());
            let Ok(loaded) = Service::from_bytes(&crate::saved::resealed(altered)) else {
                refused += 1;
                continue;
            };
            let report = |ticket: &Ticket| loaded.report(ticket, &[(ticket.name(), loaded.beliefs()[0].count() % 1.0)]);
            served += open.iter().filter(|ticket| report(ticket).is_ok()).count();
            served += (0..20).filter(|_| loaded.choose().is_ok_and(|ticket| report(&ticket).is_ok())).count();
        }
        assert!(refused > 100 && served > 100, "{name}: {refused} refused, {served} requests served");
    }
}
