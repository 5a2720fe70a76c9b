//! Tables that a guess would misread: each is read rightly, or refused with the option that settles it.

use std::io::Write;

use proptest::prelude::*;
use sidelong_adversaries::{Fault, Frame, FrameColumn, Header, Separator, TableOptions};

use crate::table::{CLEAN, named, read, read_with, refused, rows};

const FORMS: [(&str, &str); 18] = [
    ("a b", "a,b\n0.5,0.25\n,\n1,0\n0.125,0.75\n"),
    ("a b", "a,b,remark\n0.5,0.25,calm\n1,0,rain\n0.125,0.75,calm\n"),
    ("a b", "a,b,remark\n0.5,0.25\n1,0,\"wet; cold,\nand dark\"\n0.125,0.75,\n"),
    ("a b", "a,day,b\n0.5,2024-01-01,0.25\n1,2024-01-02,0\n0.125,2024-01-03,0.75\n"),
    ("a b", "a,b,round,notes\n0.5,0.25,1,\n1,0,2,\n0.125,0.75,3,\n"),
    ("a b", "t,action,a,b\n1,a,0.5,0.25\n2,b,1,0\n3,a,0.125,0.75\n"),
    ("", "0.5 0.25 calm\n1 0 rain\n0.125 0.75 calm\n"),
    ("a b", ",loss,loss\nsite,a,b\nday,,\nMon,0.5,0.25\nTue,1,0\nWed,0.125,0.75\n"),
    ("7 9", ",loss,loss\nsite,7,9\nround,,\n1,0.5,0.25\n2,1,0\n3,0.125,0.75\n"),
    ("a b", "site,a,b\n,loss,loss\nday,,\nMon,0.5,0.25\nTue,1,0\nWed,0.125,0.75\n"),
    ("a b", "round,action,loss\n1,a,0.5\n1,b,0.25\n2,a,1\n2,b,0\n10,a,0.125\n10,b,0.75\n"),
    ("a b", "loss;arm;t\n0,125;a;10\n0;b;2\n0,5;a;1\n0,75;b;10\n1;a;2\n0,25;b;1\n"),
    ("a b", ",day,variable,value\n0,Mon,a,0.5\n1,Tue,a,1\n2,Wed,a,0.125\n3,Mon,b,0.25\n4,Tue,b,0\n5,Wed,b,0.75\n"),
    ("0 1", "t,arm,loss\n0,1,0.25\n0,0,0.5\n1,0,1\n1,1,0\n2,0,0.125\n2,1,0.75\n"),
    ("a b", "1,a,0.5\n1,b,0.25\n2,a,1\n2,b,0\n3,a,0.125\n3,b,0.75\n"),
    (
        "a b",
        "when,who,x\n2024-02-01,a,1\n2024-02-01,b,0\n2024-01-31,a,0.5\n2024-01-31,b,0.25\n2024-02-02,a,0.125\n2024-02-02,b,0.75\n",
    ),
    ("a b", "round,action,loss,n\n1,a,0.5,9\n1,b,0.25,8\n2,a,1,9\n2,b,0,7\n3,a,0.125,9\n3,b,0.75,9\n"),
    ("a b", "Losses\nExported on Monday\na,b\n0.5,0.25\n1,0\n0.125,0.75\n"),
];

#[test]
fn labels_anywhere_and_long_form_give_the_clean_table_with_a_note() {
    for (names, text) in FORMS {
        let table = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.names().unwrap_or_default().join(" "), names, "{text:?}");
        assert!(!table.notes().is_empty(), "{text:?}");
        assert_eq!(rows(table), CLEAN, "{text:?}");
    }
    assert!(read("a,b\n0.5,0.25\n").unwrap().notes().is_empty());
    assert!(read("t,arm,reward\n1,a,0\n1,b,1\n2,a,0\n2,b,1\n").unwrap().notes().concat().contains("--rewards"));
}

#[test]
fn each_refusal_names_the_option_that_settles_it() {
    let (new, none) = (TableOptions::new, || [""; 0]);
    let hundred = || new().with_range(0.0, 100.0);
    let pair = [[0.5, 0.25], [1.0, 0.0]];
    for (text, plain, flag, settled) in [
        ("0,1\n0.5,0.25\n1,0\n", new(), "--header", new().with_header(Header::First)),
        ("a:b\n0.5:0.25\n1:0\n", new(), "--separator", new().with_separator(":".parse().unwrap())),
        ("a,b\n50%,25%\n100%,0%\n", hundred(), "--range 0,1", new()),
        ("day,b\n50,25\n100,0\n70,0\n", hundred(), "--labels", hundred().with_labels(none()).with_rows(2)),
        ("x,a,b\n12 ms,50,25\n14 ms,100,0\n", hundred(), "--labels", hundred().with_labels(["x"])),
        ("x,a,b\n120,50,25\n130,100,0\n150,0,0\n", hundred(), "--labels", hundred().with_labels(["1"]).with_rows(2)),
        ("x,a,b\n50,50,25\n100,100,0\n150,0,0\n", hundred(), "--labels", hundred().with_labels(["x"]).with_rows(2)),
        ("a,b,Total\n0.5,0.25,0.75\n1,0,1\n", new(), "--labels", new().with_labels(["total"])),
        ("day,a,b\nMon,0.5,0.25\nTue,1,0\nAll,0.75,0.125\n", new(), "--rows", new().with_rows(2)),
        ("t,a,b\n1,0.5,0.25\n2,1,0\nSchnitt,0.75,0.125\n", new(), "--rows", new().with_rows(2)),
        (
            "a,b\n\"1,000\",500\n\"2,000\",0\n",
            new().with_range(0.0, 2e3),
            "--decimal",
            new().with_range(0.0, 2e3).with_decimal_comma(false),
        ),
        (
            "a;b\n1.000;500,0\n2.000;0\n",
            new().with_range(0.0, 2e3),
            "--decimal",
            new().with_range(0.0, 2e3).with_decimal_comma(true),
        ),
        ("p,q,x\n1,1,50\n1,2,25\n2,1,100\n2,2,0\n", hundred(), "--long", hundred().with_long("p", "q", "x")),
        (
            "t,server,ms,cpu\n1,a,50,1\n1,b,25,1\n2,a,100,3\n2,b,0,2\n",
            hundred(),
            "--long",
            hundred().with_long("t", "server", "ms"),
        ),
    ] {
        let error = read_with(text, &plain).expect_err(text).to_string();
        assert!(error.contains(flag), "{text:?}: {error}");
        assert_eq!(rows(read_with(text, &settled).unwrap_or_else(|error| panic!("{text:?}: {error}"))), pair);
    }
    let barred = read_with("0.5|0.25\n1|0\n", &new().with_separator(Separator::COMMA));
    refused(barred, Fault::Empty, "no row of numbers");
}

#[test]
fn a_log_of_plays_is_not_a_table() {
    for text in [
        "arm,reward\nred,1\nblue,0\nred,0\n",
        "arm,reward\n0,1\n1,0\n1,1\n",
        "t,arm,reward,propensity\n1,0,1,0.5\n2,1,0,0.5\n3,1,1,0.25\n",
        "date,colour,y\n2024-01-01,red,1\n2024-01-02,blue,0\n2024-01-03,red,0\n",
        "t,k,loss\n1,0,1\n2,1,0\n3,1,1\n",
        "red,1\nblue,0\nred,0\n",
    ] {
        refused(read(text), Fault::Unsupported, "a log of plays");
    }
    let forced = read_with("arm,reward\nred,1\nblue,0\nred,0\n", &TableOptions::new().with_wide()).unwrap();
    assert!(forced.notes().concat().contains("only one action"));
    assert_eq!(read("t,action,comedy,drama\n1,0,1,0\n2,1,1,0\n3,0,0,1\n").unwrap().names().unwrap().len(), 3);
}

#[test]
fn long_form_needs_each_pair_once() {
    let gap = read("round,action,loss\n1,a,0\n1,b,0\n2,a,0\n3,a,0\n3,b,0\n");
    refused(gap, Fault::Malformed, "no row has the round `2` and the action `b`");
    let twice = read("round,action,loss\n1,a,0\n1,b,0\n2,b,0\n2,a,0\n2,b,1\n");
    assert_eq!(refused(twice, Fault::Malformed, "also has the round `2` and the action `b`").line, Some(6));
    let respelt = read("round,action,loss\n1,a,0\n1,b,0\n2,a,0\n2,B,0\n").unwrap_err().to_string();
    assert!(respelt.contains("`b` and `B` are spelt differently"), "{respelt}");
    // The first rows show only one action.
    let melted = ["a", "b"].map(|action| (0..3_000).map(|t| format!("{t},{action},0.5\n")).collect::<String>());
    assert_eq!(rows(read(format!("step,who,x\n{}", melted.concat())).unwrap()), [[0.5; 2]; 3_000]);
}

#[test]
fn a_column_that_sums_up_the_others_is_suspect() {
    let table = |row: fn(f64, f64) -> String| {
        let body = (1..=12).map(|t| row(f64::from(t * 37 % 50) / 100.0, f64::from(t * 11 % 47) / 100.0));
        read(format!("x,y,z\n{}", body.collect::<String>()))
    };
    refused(table(|a, b| format!("{a},{b},{}\n", a + b)), Fault::Ambiguous, "is the sum of the others");
    let rounded = table(|a, b| format!("{a},{b},{:.2}\n", (a + b) / 2.0));
    refused(rounded, Fault::Ambiguous, "is the mean of the others");
    let between = table(|a, b| format!("{a},{},{b}\n", (a + b) / 2.0)).unwrap();
    assert!(between.notes()[0].contains("`y` was read as an action, though it is the mean"));
    assert!(table(|a, b| format!("{a},{b},{}\n", a * b)).unwrap().notes().is_empty());
}

#[test]
fn look_alike_names_bring_a_note() {
    assert!(read("caf\u{e9},cafe\u{301}\n0.5,0.25\n").unwrap().notes()[0].contains("two Unicode forms"));
    let aligned = read("a\u{a0}b,c\n0.5,0.25\n").unwrap().aligned_to(&named(&["c", "a b"])).unwrap();
    assert!(aligned.notes()[0].contains("`a b` and `a\\u{a0}b`"));
    assert_eq!(rows(aligned), [[0.25, 0.5]]);
}

#[test]
fn faults_far_into_a_file_are_found_on_their_line() {
    let good = "Mon,0.5,0.25\n".repeat(20_000);
    let gzipped = |text: &str| {
        let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        archive.write_all(text.as_bytes()).unwrap();
        archive.finish().unwrap()
    };
    for (bytes, fault, words) in [
        (format!("{good}\"Tue,0.5,0.25\n{good}").into_bytes(), Fault::Malformed, "not closed"),
        (format!("{good}\"Tue,0.5,0.25\n{good}\"Wed\",0,0\n").into_bytes(), Fault::Malformed, "not closed"),
        (format!("{good}0.75,0.5,0.25\n").into_bytes(), Fault::Ambiguous, "`0.75` could be a loss"),
        ([gzipped(&good), gzipped(&"7".repeat(1 << 20)).repeat(3_000)].concat(), Fault::TooLarge, "limit of 16 MiB"),
    ] {
        assert_eq!(refused(read(bytes), fault, words).line, Some(20_001));
    }
    assert!(read(b"PK\x03\x04\x14\0").unwrap_err().to_string().contains(".xlsx"));
}

#[test]
fn values_in_memory_are_mapped_as_a_files_are() {
    let (names, options) = (["a".into(), "b".into()], TableOptions::new().with_range(-10.0, 30.0).with_rewards(true));
    let losses = |numbers: &[f64], width| {
        Frame { numbers, columns: vec![FrameColumn::Numbers; width], names: Some(&names), index: 0 }.losses(&options)
    };
    assert_eq!(rows(losses(&[-10.0, 0.0], 2).unwrap()), [[1.0, 0.75]]);
    for values in [vec![0.0, 0.0, 0.0, 31.0], vec![0.0, 0.0, 0.0, f64::NAN], vec![0.0; 3]] {
        let error = losses(&values, 2).unwrap_err().to_string();
        assert!(error.contains("row 2, column 2 (\"b\")"), "{error}");
    }
    assert!(losses(&[0.0; 3], 3).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(1_000))]

    /// Far into a file, plain lines are not cut into cells. A space at the end makes a line go the long way.
    #[test]
    fn the_short_cut_reads_as_the_long_way_does(
        form in 0..4_usize,
        first in "[01]|0\\.[0-9]{1,20}|2024-01-01|Total",
        rest in "(,([01]|0\\.[0-9]{1,20})){2}|(,[-+ \"]?[01]?[.,]?[0-9]{0,3}(e-?1|%|nan)?){1,3}",
    ) {
        let (start, mark) = [("0.5", ","), ("2024-01-01", ","), ("1", ";"), ("0.5", " ")][form];
        // Long lines make the first rows few.
        let one = format!("{}1", "0".repeat(3_000));
        let text = format!("x,a,b\n{}{first}{rest}", format!("{start},{one},{one}\n").repeat(24)).replace(',', mark);
        let outcome = |end: &str| match read(text.clone() + end) {
            Ok(table) => Ok((table.notes().to_vec(), rows(table))),
            Err(error) => Err(error.in_file(None)),
        };
        prop_assert_eq!(outcome("\n"), outcome(" \n"));
    }

    #[test]
    fn mutated_tables_give_an_error_or_losses_in_range(
        form in 0..FORMS.len(),
        edits in prop::collection::vec((any::<usize>(), 0..12_usize, "[ \n\r\t,;\"%#0-9aet.é-]{0,2}|9{30}|nan|inf"), 1..5),
        option in 0..8_usize,
    ) {
        let mut bytes = FORMS[form].1.as_bytes().to_vec();
        for (place, length, new) in edits {
            let start = place % (bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length * length / 16), new.bytes());
        }
        let new = TableOptions::new();
        let options = match option {
            0 => new.with_header(Header::Line(2)),
            1 => new.with_labels(["1", "3"]).with_rows(2),
            2 => new.with_long("1", "2", "3").with_header(Header::Absent),
            3 => new.with_decimal_comma(true).with_range(0.0, 100.0),
            _ => new,
        };
        if let Ok(table) = read_with(bytes, &options) {
            let rows = rows(table);
            prop_assert!(!rows.is_empty() && rows.iter().flatten().all(|loss| (0.0..=1.0).contains(loss)));
        }
    }
}
