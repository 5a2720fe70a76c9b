//! Saving, loading, and files that have been damaged or altered.

use sidelong_algorithms::baselines::{Exp3, Exp3Set};
use sidelong_algorithms::saved::{Format, SavedError};
use sidelong_algorithms::{AnyLearner, GraphBatch, Live, SelfTuning, Setting};
use sidelong_graphs::generate;

use crate::catalogue::{AnyLive, Entry, catalogue, every_learner};
use crate::table::setting;

/// The learner between `act` and `report`, in a watched round if one comes soon.
pub fn in_mid_round(entry: &Entry) -> Box<dyn AnyLive> {
    let mut live = entry.start(2_000, 2, 1);
    live.play(300);
    while live.act().unwrap().needed.is_empty() && live.round() < 600 {
        live.step().unwrap();
    }
    live
}

/// Replaces the checksum with the right one.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (sealed, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(sealed).to_le_bytes();
    bytes
}

#[test]
fn a_learner_reloaded_around_every_call_continues_identically() {
    for entry in every_learner() {
        for memory in [1, 3] {
            let (mut steady, mut reloaded) = (entry.start(250, memory, 1), entry.start(250, memory, 1));
            for _ in 0..250 {
                reloaded = reloaded.read(&reloaded.bytes()).unwrap();
                reloaded.act().unwrap();
                reloaded = reloaded.read(&reloaded.bytes()).unwrap();
                assert_eq!(reloaded.step(), steady.step(), "{}", entry.name);
                assert_eq!(reloaded.weights(), steady.weights(), "{}", entry.name);
            }
            assert_eq!(reloaded.read(&reloaded.bytes()).unwrap().bytes(), steady.bytes(), "{}", entry.name);
        }
    }
}

/// Each fixture holds [`in_mid_round`] as a release wrote it, for each learner that the release had. None is ever
/// regenerated.
#[test]
fn stored_files_load_by_type_or_without_it_and_continue_identically() {
    for (version, count) in [(1, 23), (2, 23)] {
        let mut found = 0;
        for entry in catalogue() {
            let path = format!("{}/tests/fixtures/version-{version}/{}.bin", env!("CARGO_MANIFEST_DIR"), entry.name);
            let Ok(bytes) = std::fs::read(path) else { continue };
            let mut unbroken = in_mid_round(&entry);
            let mut typed = unbroken.read(&bytes).expect(entry.name);
            let mut untyped = Live::<AnyLearner>::from_bytes(&bytes, None).expect(entry.name);
            let expected = unbroken.play(300);
            assert_eq!((typed.play(300), untyped.play(300)), (expected.clone(), expected), "{}", entry.name);
            assert_eq!(untyped.bytes(), typed.bytes(), "{}", entry.name);
            found += 1;
        }
        assert_eq!(found, count, "version {version}");
    }
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    for entry in every_learner() {
        let live = in_mid_round(&entry);
        let bytes = live.bytes();
        assert!(live.read(&[&bytes[..], &[0]].concat()).is_err());
        for place in 0..bytes.len() {
            assert!(live.read(&bytes[..place]).is_err(), "{} cut at {place}", entry.name);
            for change in [0x01, 0x80, 0xff] {
                let mut changed = bytes.clone();
                changed[place] ^= change;
                assert!(live.read(&changed).is_err(), "{} changed at {place}", entry.name);
            }
        }
    }
}

#[test]
fn an_altered_state_with_a_good_checksum_is_refused_or_plays_on() {
    let words = [0, u64::MAX, 1e-300f64.to_bits(), 1e99f64.to_bits(), f64::INFINITY.to_bits()];
    for entry in every_learner() {
        let live = in_mid_round(&entry);
        let bytes = live.bytes();
        // The graph is left alone: a changed count of vertices makes another valid graph, which can be very large.
        let sealed = Format::new([0; 8], 0).seal(&entry.graph()).unwrap();
        let graph = &sealed[12..sealed.len() - 4];
        let after_graph = bytes.windows(graph.len()).position(|window| window == graph).unwrap() + graph.len();
        let (mut refused, mut played) = (0, 0);
        for place in after_graph..bytes.len() - 4 {
            let flips = [0x01, 0x02, 0x40, 0x80].map(|change| vec![bytes[place] ^ change]);
            for patch in flips.into_iter().chain(words.map(|word| word.to_le_bytes().to_vec())) {
                let mut altered = bytes.clone();
                altered[place..].iter_mut().zip(patch).for_each(|(byte, new)| *byte = new);
                let Ok(mut loaded) = live.read(&resealed(altered)) else {
                    refused += 1;
                    continue;
                };
                played += (0..25).take_while(|_| loaded.step().is_ok()).count();
                let total: f64 = loaded.weights().iter().sum();
                assert!((total - 1.0).abs() < 1e-5, "{} altered at {place}: the weights sum to {total}", entry.name);
            }
        }
        assert!(refused > 100 && played > 100, "{}: {refused} refused, {played} rounds played", entry.name);
    }
}

#[test]
fn another_format_version_or_learner_is_named() {
    let bytes = Live::new(setting(&generate::empty(3).unwrap(), 9, 1.0, 1), 1, Exp3::new).unwrap().to_bytes().unwrap();
    let error = |bytes: &[u8]| Live::<Exp3Set>::from_bytes(bytes, None).unwrap_err();
    assert!(matches!(error(&bytes), SavedError::OtherLearner(name) if name == "exp3"));
    assert!(matches!(error(b"round,loss\n1,0.5\n"), SavedError::OtherFormat));
    let mut later = bytes;
    later[8] = 4;
    assert!(matches!(error(&resealed(later)), SavedError::Version { found: 4, supported: 3 }));
}

#[test]
fn a_file_keeps_names_and_chosen_hubs_and_is_replaced_whole() {
    let graph = generate::path(4).unwrap().with_names(["w", "x", "y", "z"]).unwrap();
    let setting = Setting::new(&graph).with_hubs(&[3, 0, 1]).unwrap();
    let mut live = Live::new(setting, 1, SelfTuning::new).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learner.bin");
    live.save(&path).unwrap();
    live.play(100);
    live.save(&path).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    let mut loaded = Live::<SelfTuning>::load(&path).unwrap();
    assert_eq!((loaded.setting().space().graph(), loaded.setting().space().cover().hubs()), (&graph, &[3, 0, 1][..]));
    assert_eq!(loaded.play(100), live.play(100));

    let missing = folder.path().join("absent").join("learner.bin");
    assert!(live.save(&missing).unwrap_err().to_string().contains("absent"));
    assert!(matches!(Live::<GraphBatch>::load(&missing), Err(SavedError::Io { .. })));
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_permissions_and_the_link_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("learner.bin"), folder.path().join("current"));
    let mut live = Live::new(Setting::new(&generate::path(4).unwrap()), 1, SelfTuning::new).unwrap();
    symlink("learner.bin", &link).unwrap();
    live.save(&link).unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    live.play(10);
    live.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(Live::<SelfTuning>::load(&file).unwrap().round(), 10);
}
