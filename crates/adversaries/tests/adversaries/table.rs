//! Loss tables as people save them.

use std::io::Write;

use approx::assert_abs_diff_eq;
use nalgebra::DMatrix;
use proptest::prelude::*;
use sidelong_adversaries::{Adversary, Fault, LossTable, ReadError, TableOptions};
use sidelong_graphs::{Graph, generate};

pub(crate) fn read_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> Result<LossTable, ReadError> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    LossTable::read(file.path(), options)
}

pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Result<LossTable, ReadError> {
    read_with(bytes, &TableOptions::new())
}

/// Asserts that a table was refused for this kind of fault, with these words.
#[track_caller]
pub(crate) fn refused(outcome: Result<LossTable, ReadError>, fault: Fault, words: &str) -> ReadError {
    let error = outcome.expect_err(words);
    assert!(error.fault == fault && error.cause.contains(words), "not {words:?} but {error:?}");
    error
}

pub(crate) fn rows(mut table: LossTable) -> Vec<Vec<f64>> {
    let (rounds, actions) = (table.round_count().unwrap(), table.action_count());
    (0..rounds).map(|round| (0..actions).map(|action| table.loss(round, action)).collect()).collect()
}

pub(crate) fn named(names: &[&str]) -> Graph {
    generate::empty(names.len()).unwrap().with_names(names.iter().copied()).unwrap()
}

pub(crate) const CLEAN: [[f64; 2]; 3] = [[0.5, 0.25], [1.0, 0.0], [0.125, 0.75]];

#[test]
fn every_usual_form_gives_the_clean_table() {
    let forms = [
        ("a b", "a,b\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("a b", "\u{feff}a,b\r\n0.5,0.25\r\n1,0\r\n0.125,0.75"),
        ("a b", "a,b\r0.5,0.25\r1,0\r0.125,0.75\r"),
        ("a b", "a, \"b\"\n .5 , 2.5E-1\n1, 0\n0.125, 0.75\n"),
        ("a b", "a\tb\n0.5\t0.25\n1\t0\n0.125\t0.75\n"),
        ("a b", "sep=;\na;b\n0,5;0,25\n1;0\n0,125;0,75\n"),
        ("a b", "a,b\n\"0,5\",\"0,25\"\n1,0\n\"0,125\",\"0,75\"\n"),
        ("a b", "a,b\n50%,25%\n100%,0%\n12.5%,75 %\n"),
        ("a b", "Losses,,\nExported,2024,\n,,\na,b,\n0.5,0.25,\n,,\n\n1,0,\n0.125,0.75,\n,,\n"),
        ("a b", ",,\n,a,b\n,0.5,0.25\n,1,0\n,0.125,0.75\n"),
        ("a b", ",a,b\n0,0.5,0.25\n1,1.0,0.0\n2,0.125,0.75\n"),
        ("a b", ",a,b\n7,0.5,0.25\n1,1.0,0.0\n4,0.125,0.75\n"),
        ("a b", ",Unnamed: 0,a,b\n0,0,0.5,0.25\n1,1,1.0,0.0\n2,2,0.125,0.75\n"),
        ("a b", "\"\",\"a\",\"b\"\n\"1\",0.5,0.25\n\"2\",1,0\n\"3\",0.125,0.75\n"),
        ("a b", "\"a\" \"b\"\n\"1\" 0.5 0.25\n\"2\" 1 0\n\"3\" 0.125 0.75\n"),
        ("a b", "Round,a,b\n1,0.5,0.25\n2,1,0\n3,0.125,0.75\n"),
        ("a b", "when,a,b\n20240130,0.5,0.25\n20240131,1,0\n20240201,0.125,0.75\n"),
        ("a b", "when,a,b\n\"Jan 5, 2024\",0.5,0.25\n6 Jan 2024,1,0\n07.01.2024,0.125,0.75\n"),
        ("a b", "day,hour,a,b\nMon,23:00,0.5,0.25\nTue,00:00,1,0\nTue,01:00,0.125,0.75\n"),
        ("a b", "# made today\n# a b\n5.0e-01 2.5e-01\n1.0e+00 0.0e+00\n1.25e-01 7.5e-01\n# end\n"),
        ("a b", "# a,b\n0.5 0.25\n1 0\n0.125 0.75\n"),
        ("a b", "# a, b\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("a b", "#a,b\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("0 1", ",0,1\n0,0.5,0.25\n1,1.0,0.0\n2,0.125,0.75\n"),
        ("0 1", "date,0,1\n2024-01-01,0.5,0.25\n2024-01-02,1.0,0.0\n2024-01-03,0.125,0.75\n"),
        ("0 1", "# 0,1\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("0.1 0.9", "date,0.1,0.9\n2024-01-01,0.5,0.25\n2024-01-02,1.0,0.0\n2024-01-03,0.125,0.75\n"),
        ("0.1 0.9", ",0.1,0.9\n2024-01-01,0.5,0.25\n2024-01-02,1.0,0.0\n2024-01-03,0.125,0.75\n"),
        ("9.99 19.99", ",9.99,19.99\n0,0.5,0.25\n1,1.0,0.0\n2,0.125,0.75\n"),
        ("a b", "t,seed,a,b\n0,0,0.5,0.25\n1,0,1,0\n2,0,0.125,0.75\n"),
        ("a b", "a,b\n0.5,0.25\nTrue,FALSE\n0.125,0.75\n"),
        ("2 1", "2,1\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("50 100", "50,100\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("", "0.5,0.25\n1,0\n0.125,0.75\n"),
        ("", "Losses\n\n0.5,0.25\n1,0\n0.125,0.75\n"),
        ("", "# losses of two actions\n  0.5    0.25\n  1      0\n  0.125  0.75\n"),
        ("", "0,0.5,0.25\n1,1,0\n2,0.125,0.75\n"),
        ("", "2024-01-01 00:00;0,5;0,25\n2024-01-01 01:00;1;0\n2024-01-01 02:00;0,125;0,75\n"),
    ];
    for (names, text) in forms {
        let table = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.names().unwrap_or_default().join(" "), names, "{text:?}");
        assert_eq!(rows(table), CLEAN, "{text:?}");
    }
}

#[test]
fn a_first_row_of_numbers_is_a_header_only_where_it_cannot_be_losses() {
    assert_eq!(rows(read("0,1,2\n0,1,1\n").unwrap()), [[0.0, 1.0, 1.0]]);
    assert_eq!(rows(read("1,0\n0,1\n").unwrap()), [[1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(rows(read("0.0,1\n1,0\n").unwrap()), [[0.0, 1.0], [1.0, 0.0]]);
    refused(read("0,1\n0.5,0.25\n"), Fault::Ambiguous, "may name the columns");
    let wide = TableOptions::new().with_range(0.0, 100.0);
    refused(read_with("0,1,2\n7,8,9\n", &wide), Fault::Ambiguous, "may name the columns");
}

#[test]
fn a_column_that_counts_within_the_range_must_say_so() {
    let body: String = (0..10).map(|round| format!("{round},50\n")).collect();
    let wide = TableOptions::new().with_range(0.0, 100.0);
    refused(read_with(format!("a,b\n{body}"), &wide), Fault::Ambiguous, "may be row numbers");
    assert_eq!(rows(read_with(format!("round,b\n{body}"), &wide).unwrap()), [[0.5]; 10]);
}

#[test]
fn parts_of_a_date_are_not_actions_though_they_lie_in_the_range() {
    let names = |text| {
        read_with(text, &TableOptions::new().with_range(0.0, 500.0)).map(|table| table.names().unwrap().join(" "))
    };
    assert_eq!(names("date,hour,a,b\nMon,22,310,120\nMon,23,290,140\nTue,0,305,110\n").unwrap(), "a b");
    assert_eq!(names("year,month,day,a,b\n2024,1,30,5,9\n2024,1,31,7,3\n2024,2,1,6,4\n").unwrap(), "a b");
    assert_eq!(names(",a,b\n2,10,20\n0,10,20\n7,10,20\n").unwrap(), "a b");
    assert_eq!(names("day,night\n1,0\n0,1\n1,1\n").unwrap(), "day night");
    assert!(
        names("day,night\n30,9\n12,4\n45,7\n")
            .unwrap_err()
            .to_string()
            .contains("(\"day\"): this column may label the rows")
    );
}

#[test]
fn faults_are_named_with_their_line_and_column() {
    use Fault::*;
    let faults = [
        ("a,b\n0.5,0.5\n\n\n0.5,\n", Malformed, "the cell is missing", 5, 2),
        ("a,b\r\n\r\n0.5\r\n0.5,0.5", Malformed, "the cell is missing", 3, 2),
        ("a,b\n,0.5\n,0.5\n", Malformed, "the cell is missing", 2, 1),
        ("a,b,c\n0.5,0.5\n", Malformed, "the cell is missing", 2, 3),
        ("0.5,\n0.5,0.5\n0.5,0.5\n", Malformed, "the cell is missing", 1, 2),
        ("day,a,b\nMon,,\nTue,0.5,0.5\n", Malformed, "the cell is missing", 2, 2),
        ("a,b\n0.5,0.5\n0.5,0.5\n0.5,0.5,0.5", Malformed, "than the table's 2 columns", 4, 3),
        ("a,b\n0.5,0.5\n0.5,0.5,0.5", Malformed, "than the table's 2 columns", 3, 3),
        ("a,b\n0.5,NaN\n", Malformed, "`NaN` is not a number", 2, 2),
        ("a,b\nNA,NA\n0.5,0.5\n", Malformed, "`NA` is not a number", 2, 1),
        ("a,b\n0.5,0.5\n#N/A,0.5\n", Malformed, "`#N/A` is not a number", 3, 1),
        ("a,b\n0.5,0.5\noops,0.5\n", Malformed, "`oops` is not a number", 3, 1),
        ("a,b\n0.5,oops\n0.5,0.5\n", Malformed, "`oops` is not a number", 2, 2),
        ("oops,0.5\n0.5,0.5\n", Malformed, "`oops` is not a number", 1, 1),
        ("a,b\n0,0.5\n2,0.5\n", OutOfRange, "2.0 is outside the range 0 to 1", 3, 1),
        ("a,b\n12,40\n15,30\n", OutOfRange, "12.0 is outside the range 0 to 1", 2, 1),
        ("a,b\n0.5,-0.001\n", OutOfRange, "-0.001 is outside the range 0 to 1", 2, 2),
        ("a,b\n0.5,inf\n", OutOfRange, "inf is outside the range 0 to 1", 2, 2),
        ("a,a\n0.5,0.5\n", Malformed, "also called `a`", 1, 2),
        ("a,,c\n0.5,0.5,0.5\n", Malformed, "has no name", 1, 2),
        ("a,b\n0.5,0.5,0.5\n0.5,0.5,0.5\n", Malformed, "has no name", 1, 3),
        ("a;b\n0,5;0.5\n", Ambiguous, "the mark in `0.5`", 2, 2),
    ];
    for (text, fault, words, line, column) in faults {
        let error = refused(read(text), fault, words);
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{text:?}");
    }
    let message = read("day,a,b\nMon,0.5,7\n").unwrap_err().to_string();
    assert!(message.contains(", line 2, column 3 (\"b\"): 7.0 is outside"), "{message}");
    for (bytes, fault, words) in [
        (&b""[..], Empty, "no row of numbers"),
        (b"a,b\n", Empty, "no row of numbers"),
        (b"a\0,\0", Unsupported, "not UTF-8"),
        (b"caf\xe9,b\n0.5,0.5\n", Unsupported, "not UTF-8"),
        (b"day,a\nMon,0.5\n\"Tue,0.5\n\"Wed,0.5\n", Malformed, "not closed"),
        (b"day,a\nMon,0.5\nMean,0.5\n", Ambiguous, "`Mean` seems to sum up"),
    ] {
        refused(read(bytes), fault, words);
    }
}

#[test]
fn units_and_rewards_are_mapped_to_losses() {
    let options = TableOptions::new().with_range(-10.0, 30.0);
    assert_eq!(rows(read_with("a,b\n-10,0\n30,20\n", &options).unwrap()), [[0.0, 0.25], [1.0, 0.75]]);
    assert_eq!(rows(read_with("a,b\n-10,0\n", &options.with_rewards(true)).unwrap()), [[1.0, 0.75]]);
    for (low, high) in [(1.0, 1.0), (1.0, 0.0), (0.0, f64::INFINITY), (f64::NAN, 1.0)] {
        refused(read_with("0.5\n", &TableOptions::new().with_range(low, high)), Fault::Options, "the range must run");
    }
}

#[test]
fn a_thousands_separator_is_never_taken_for_a_decimal_mark() {
    let options = TableOptions::new().with_range(0.0, 2000.0);
    for text in ["a,b\n\"1,500\",20\n", "a;b\n1.500;20\n", "a;b\n1.500;20,5\n", "a\tb\n2.5\t1,500\n"] {
        refused(read_with(text, &options), Fault::Ambiguous, "may separate thousands");
    }
    assert_eq!(rows(read_with("a\tb\n1,000\t0,5\n", &options).unwrap()), [[0.0005, 0.00025]]);
}

#[test]
fn gzip_is_read_and_a_cut_archive_is_refused() {
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    archive.write_all(format!("a,b\n{}", "0.5,0.25\n".repeat(40_000)).as_bytes()).unwrap();
    let archive = archive.finish().unwrap();
    assert_eq!(read(&archive).unwrap().mean_total(0..40_000, 1), 10_000.0);
    assert!(matches!(read(&archive[..archive.len() - 20]).unwrap_err().fault, Fault::Io(_)));
}

#[test]
fn columns_are_matched_to_vertices() {
    let table = read("day,a,B,c\nMon,0.1,0.2,0.3\n").unwrap();
    let aligned = table.aligned_to(&named(&["c", "a", "b"])).unwrap();
    assert_eq!(aligned.names().unwrap(), ["c", "a", "B"]);
    assert_eq!(rows(aligned.aligned_to(&named(&["B", "c", "a"])).unwrap()), [[0.2, 0.3, 0.1]]);
    assert_eq!(rows(aligned), [[0.3, 0.1, 0.2]]);

    let error = refused(table.aligned_to(&named(&["a", "b", "x"])), Fault::Mismatch, "has no vertex `c`");
    assert_eq!((error.line, error.column), (Some(1), Some(4)));
    refused(table.aligned_to(&named(&["a", "b", "c", "d"])), Fault::Mismatch, "named for the graph's vertex `d`");

    let unnamed = read("0.1,0.2\n").unwrap();
    assert_eq!(rows(unnamed.aligned_to(&named(&["y", "x"])).unwrap()), [[0.1, 0.2]]);
    refused(unnamed.aligned_to(&named(&["x"])), Fault::Mismatch, "2 columns of losses, but the graph has 1 vertices");
}

#[test]
fn totals_of_a_matrix_agree_with_its_sums() {
    let matrix = DMatrix::from_fn(70, 2, |round, action| ((round * 37 + action * 11) % 101) as f64 / 100.0);
    let mut table = LossTable::from_matrix(&matrix).unwrap();
    for (start, end) in (0..=70).flat_map(|end| (0..=end).map(move |start| (start, end))) {
        let sum = matrix.view_range(start..end, 1).sum();
        assert_abs_diff_eq!(table.mean_total(start as u64..end as u64, 1), sum, epsilon = 1e-12);
    }
    let error =
        LossTable::from_matrix(&DMatrix::from_row_slice(2, 3, &[0.0, 0.0, f64::NAN, 0.0, 0.0, 0.0])).unwrap_err();
    assert_eq!((error.line, error.column), (Some(1), Some(3)));
}

proptest! {
    #![proptest_config(crate::seeded(1_000))]

    #[test]
    fn any_text_gives_an_error_or_losses_in_range(text in "(0|1|2|0\\.5|a|t|é|#|# |\"|,|,|;| |\t|\n|\n|\r){0,24}") {
        if let Ok(table) = read(&text) {
            let rows = rows(table);
            prop_assert!(!rows.is_empty() && rows.iter().flatten().all(|loss| (0.0..=1.0).contains(loss)));
        }
    }
}
