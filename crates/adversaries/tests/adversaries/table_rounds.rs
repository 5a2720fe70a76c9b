//! Which rows of a table are rounds, their order, and what is known of each.

use sidelong_adversaries::{
    Dates, Fault, Frame, FrameColumn, Header, LossTable, Order, ReadError, RowOrder, TableOptions, TableValues,
};

use crate::table::{CLEAN, read, read_with, refused, rows};

/// Three times in rising order, as people spell them.
const TIMES: [&str; 22] = [
    "2025-10-26T02:30:00+02:00|2025-10-26T02:00:00+01:00|2025-10-26T01:30:00Z",
    "2025-10-26 02:30:00+02|2025-10-26 02:00:00.5+01|2025-10-26 01:30:00 UTC",
    "2025-10-26 02:30:00 +0200 CEST|2025-10-26 02:00:00 +0100 CET|2025-10-26T03:00+01:00[Europe/Berlin]",
    "2025-3-9|2025-3-10|2025-11-1",
    "2025/03/09 9:00|2025/03/09 10:00|2025/03/10 0:00",
    "2025-03-09 12:00:00,250|2025-03-09 12:00:00,5|2025-03-09 12:00:01",
    "31/12/2024|1/1/2025|13/01/2025",
    "12/31/2024|1/2/2025|10/1/2025",
    "12/31/24|1/2/25|10/1/25",
    "31.12.2024 23:00|01.01.2025 00:00|02.01.2025 00:00",
    "3/9/2025 12:30 AM|3/9/2025 9:00:00 AM|3/9/2025 1:00 PM",
    "Dec 31, 2024|Jan 2, 2025|February 1, 2025",
    "31-Dec-24|02-Jan-25|01-Feb-25",
    "9 March 2025|10 March 2025|1 April 2025",
    "Sun, 09 Mar 2025 23:00:00 GMT|Mon, 10 Mar 2025 01:00:00 +0000|Fri, 14 Mar 2025 01:00:00 GMT",
    "09/Mar/2025:23:00:00|10/Mar/2025:01:00:00|01/Apr/2025:01:00:00",
    "20250309T230000Z|20250310T010000Z|20250401T000000Z",
    "Dec 2024|Jan 2025|April 2025",
    "2024-12|2025-01|2025-10",
    "2024Q4|2025Q1|2025Q2",
    "1741561200|1741564800|1741568400",
    "1741561200000000001|1741561200000000002|1741561200000000003",
];

fn long(times: &str, order: [usize; 3]) -> String {
    let times: Vec<&str> = times.split('|').collect();
    let row = |round: usize| format!("\"{0}\",a,{1}\n\"{0}\",b,{2}\n", times[round], CLEAN[round][0], CLEAN[round][1]);
    format!("time,server,loss\n{}", order.map(row).concat())
}

fn wide(times: &str, order: [usize; 3]) -> String {
    let times: Vec<&str> = times.split('|').collect();
    let row = |round: usize| format!("\"{}\",{},{}\n", times[round], CLEAN[round][0], CLEAN[round][1]);
    format!("time,a,b\n{}", order.map(row).concat())
}

fn played(text: &str, options: &TableOptions) -> Vec<Vec<f64>> {
    rows(read_with(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}")))
}

#[track_caller]
fn doubted(text: &str, options: &TableOptions, words: &str) -> ReadError {
    refused(read_with(text, options), Fault::Ambiguous, words)
}

#[test]
fn long_form_follows_its_times_in_any_spelling() {
    for times in TIMES {
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0], [0, 2, 1]] {
            assert_eq!(played(&long(times, order), &TableOptions::new()), CLEAN, "{times}");
        }
    }
    let zones = "time,server,loss\n2025-03-09T13:00+01:00,a,0.5\n2025-03-09T12:00Z,b,0.25\n2025-03-09T14:00+01:00,a,1\n2025-03-09T13:00Z,b,0\n";
    assert_eq!(played(zones, &TableOptions::new()), CLEAN[..2]);
}

#[test]
fn a_wide_table_is_turned_only_if_its_times_only_fall() {
    for times in TIMES {
        let turned = read(wide(times, [2, 1, 0])).unwrap();
        assert_eq!((turned.order(), turned.label(0).as_deref()), (RowOrder::Turned, times.split('|').next()));
        assert!(turned.fingerprint().is_some() && turned.label(3).is_none());
        assert_eq!(rows(turned), CLEAN, "{times}");
        for order in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            assert_eq!(played(&wide(times, order), &TableOptions::new()), order.map(|round| CLEAN[round]), "{times}");
        }
    }
    let body = ["0.125,0.75", "1,0", "0.5,0.25"];
    for (header, labels, is_turned) in [
        ("day,month,year", ["2,1,2025", "1,1,2025", "31,12,2024"], true),
        ("date,time", ["2025-01-02,00:00", "2025-01-01,23:00", "2025-01-01,9:00"], true),
        ("date,hour", ["2025-01-02,0", "2025-01-01,22", "2025-01-01,23"], false),
        ("round", ["3", "2", "1"], true),
        ("id", ["3", "2", "1"], false),
        ("", ["3", "2", "1"], false),
    ] {
        let lines: String = labels.iter().zip(body).map(|(label, losses)| format!("{label},{losses}\n")).collect();
        assert_eq!(played(&format!("{header},a,b\n{lines}"), &TableOptions::new()) == CLEAN, is_turned, "{header}");
    }
    let (falling, new) = (wide(TIMES[3], [2, 1, 0]), TableOptions::new);
    assert_eq!(played(&falling, &new().with_order(Order::Written))[0], CLEAN[2]);
    assert_eq!(played("0.125,0.75\n1,0\n0.5,0.25\n", &new().with_order(Order::Reversed)), CLEAN);
}

#[test]
fn an_order_in_doubt_is_refused_until_an_option_settles_it() {
    let new = TableOptions::new;
    let either = long("01/02/2025|01/03/2025|02/01/2025", [0, 1, 2]);
    doubted(&either, &new(), "dates such as `01/02/2025`");
    assert_eq!(played(&either, &new().with_dates(Dates::MonthFirst)), CLEAN);
    assert_eq!(played(&either, &new().with_dates(Dates::DayFirst))[0], CLEAN[2]);
    assert_eq!(played(&either, &new().with_order(Order::Written)), CLEAN);
    for stray in ["2025-02-30", "2025-02-03T00:00Z"] {
        let text = long(&format!("2025-02-01|2025-02-02|{stray}"), [1, 0, 2]);
        doubted(&text, &new(), &format!("`{stray}` is no time"));
    }
    assert_eq!(played(&long("23:00|00:00|01:00", [0, 1, 2]), &new()), CLEAN);
    assert_eq!(played(&long("9:00|10:00|11:00", [1, 0, 2]), &new().with_order(Order::Time)), CLEAN);
}

#[test]
fn a_part_of_the_date_or_a_flag_is_no_action() {
    let table = |heading: &str, cell: fn(usize) -> String| {
        let body: String =
            (0..48).map(|t| format!("{},{},{}\n", 40 + t * 37 % 101, cell(t), 60 + t * 11 % 53)).collect();
        format!("eu,{heading},us\n{body}")
    };
    let options = TableOptions::new().with_range(0.0, 250.0);
    type Spelling = fn(usize) -> String;
    let cases: [(_, Spelling, _); 7] = [
        ("hour", |t| (t % 24).to_string(), 24),
        ("Stunde", |t| ((t + 5) % 24).to_string(), 24),
        ("dayOfWeek", |t| (t * 3 % 7).to_string(), 7),
        ("order_month", |t| (1 + t / 30).to_string(), 2),
        ("sale", |t| (t % 5 == 0).to_string(), 2),
        ("sale", |t| u8::from(t % 5 == 0).to_string(), 2),
        ("is_holiday", |_| "0".into(), 1),
    ];
    for (heading, cell, contexts) in cases {
        let text = table(heading, cell);
        doubted(&text, &options, "and no action; pass --context");
        let taken = read_with(&text, &options.clone().with_context([heading])).unwrap();
        assert_eq!(
            (taken.names().unwrap().join(" "), taken.contexts().unwrap().names.len()),
            ("eu us".into(), contexts)
        );
        assert_eq!(played(&text, &options.clone().with_labels([""; 0]))[0].len(), 3);
    }
    for (heading, cell) in
        [("day_pass", (|t| (9 + t * t % 7 * 10).to_string()) as fn(usize) -> String), ("idle", |_| "0".into())]
    {
        assert_eq!(played(&table(heading, cell), &TableOptions::new().with_range(0.0, 1e3))[0].len(), 3, "{heading}");
    }
    doubted("a,b,hour\n1,0,5\n0,1,6\n1,1,5\n", &options, "and no action; pass --context");
    assert_eq!(played("a,b\nTrue,False\nFalse,1\n", &TableOptions::new()), [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn contexts_follow_their_rounds() {
    let options = TableOptions::new().with_context(["sky", "hour"]);
    for text in [
        "date,sky,a,b,hour\n2025-03-01,sun,0.5,0.25,9\n2025-03-02,sun,1,0,9\n2025-03-03,rain,0.125,0.75,7\n",
        "date,sky,a,b,hour\n2025-03-03,rain,0.125,0.75,7\n2025-03-02,sun,1,0,9\n2025-03-01,sun,0.5,0.25,9\n",
        "t,arm,loss,hour,sky\n3,a,0.125,7,rain\n1,a,0.5,9,sun\n2,a,1,9,sun\n1,b,0.25,9,sun\n2,b,0,9,sun\n3,b,0.75,7,rain\n",
    ] {
        let table = read_with(text, &options).unwrap();
        let contexts = table.contexts().unwrap();
        assert_eq!((contexts.names.join("|"), &contexts.rounds[..]), ("sun, 9|rain, 7".into(), &[0, 0, 1][..]));
        assert_eq!(rows(table), CLEAN);
    }
    let respelt = read_with("sky,hour,a\nsun,9,0\nSun.,9,1\n", &options).unwrap();
    assert!(respelt.notes().concat().contains("different contexts"));
    let torn = "t,arm,loss,hour,sky\n1,a,0,9,sun\n1,b,0,9,rain\n2,a,0,9,sun\n2,b,0,9,sun\n";
    refused(read_with(torn, &options), Fault::Malformed, "another context");
    // Far into a file, lines take a short cut.
    let body: String = (0..3_000).map(|t| format!("{},0.5,0.25\n", t % 24)).collect();
    let table = read_with(format!("hour,a,b\n{body}"), &TableOptions::new().with_context(["hour"])).unwrap();
    assert!(table.contexts().unwrap().rounds.iter().zip(0..).all(|(&context, t)| context == t % 24));
}

#[test]
fn a_file_of_contexts_needs_no_numbers() {
    for (text, columns, names) in [
        ("sky\nlight rain\nsun\nlight rain\n", &[][..], "light rain|sun"),
        ("Weather\n\nsky\nsun\nfog\nsun\n", &[], "sun|fog"),
        ("day\nnight\nday\n", &[], "day|night"),
        ("Weather\n,net,cqi\n0,5G,3\n1,4G,3\n2,5G,3\n", &[], "5G, 3|4G, 3"),
        ("hour\n23\n22\n23\n", &[], "23|22"),
        ("date;sky\n2025-03-03;sun\n2025-03-02;fog\n2025-03-01;sun\n", &["sky"], "sun|fog"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let table =
            TableValues::read_contexts(file.path(), &TableOptions::new().with_context(columns.to_vec())).unwrap();
        let contexts = table.contexts.unwrap();
        assert_eq!((contexts.names.join("|"), &contexts.rounds[..]), (names.into(), &[0, 1, 0][..]), "{text:?}");
        assert_eq!(table.order == RowOrder::Turned, text.starts_with("date"));
    }
}

#[test]
fn a_header_repeated_by_appending_is_no_round() {
    let new = TableOptions::new;
    for (header, label) in [("a,b", ""), ("2,3", ""), ("date,0.1,0.9", "2025-03-01,"), (",0,1", "7,"), ("t,0,1", "7,")]
    {
        for (mark, copies) in [("", 1), ("\u{feff}", 400)] {
            let part = format!("{label}0.5,0.25\n{label}1,0\n{label}0.125,0.75\n").repeat(copies);
            let table = read(format!("{header}\n{part}{mark}{header}\n{part}")).unwrap();
            assert!(table.notes().concat().contains("a copy of the header"), "{header}");
            assert!(rows(table) == CLEAN.repeat(2 * copies), "{header}");
        }
    }
    let headed = new().with_header(Header::First);
    doubted("0.1,0.9\n0.5,0.25\n0.1,0.9\n1,0\n", &headed, "a second header");
    doubted("date,0.1,0.9\n2025-03-01,1,0\ndate,0.9,0.1\n2025-03-02,1,0\n", &new(), "a second header");
    doubted("when,0,1\n2025-03-01,1,0\nwhen,1,0\n2025-03-02,1,0\n", &new(), "a second header");
    let prices = "price,10,20\nMon,45,51\nTue,47,52\nprice,10,20\nWed,44,55\n";
    doubted(prices, &new().with_range(0.0, 100.0), "may name the columns");
    assert_eq!(played(prices, &headed.clone().with_range(0.0, 100.0)).len(), 3);
    assert_eq!(played("0,1\n0,0\n0,1\n1,1\n", &headed).len(), 3);
}

#[test]
fn a_damaged_first_round_is_neither_a_title_nor_the_header() {
    for (text, line) in [
        ("date,server,loss\n2025-03-01,a,0.1 ms\n2025-03-01,b,0.1 ms\n2025-03-02,a,0.2\n2025-03-02,b,0.2\n", 2),
        ("t,a,b\n1,timeout,error\n2,0.5,0.25\n3,1,0\n", 2),
        ("a,b\n0.1 ms,0.2 ms\n0.5,0.25\n1,0\n", 2),
        ("a,b\ndown,slow\n0.5,0.25\n1,0\n", 2),
        ("Mar 1 2025,down,slow\nMar 2 2025,0.5,0.25\nMar 3 2025,1,0\n", 1),
    ] {
        assert_eq!(read(text).expect_err(text).line, Some(line), "{text:?}");
    }
    assert_eq!(read("Losses,by,day\nt,a,b\n1,0.5,0.25\n2,1,0\n").unwrap().names().unwrap(), ["a", "b"]);
    assert_eq!(read("Timeouts\n10ms,20ms\n0.5,0.25\n").unwrap().names().unwrap(), ["10ms", "20ms"]);
}

#[test]
fn a_dirty_first_round_with_no_header_above_is_not_the_header() {
    let hundred = TableOptions::new().with_range(-100.0, 100.0);
    let firsts =
        ["12 ms;14 ms", "12ms;14ms", "$12;$14", "12,5 €;-3 €", "<0.1;~7", "12 ms;NA", "12 ms;down", "1.5±0.1;2.5±0.2"];
    for (first, above) in firsts.into_iter().flat_map(|first| [(first, ""), (first, "Delays\n")]) {
        for [one, two, three] in [[""; 3], ["Mon;", "Tue;", "Wed;"]] {
            let text = format!("{above}{one}{first}\n{two}13;15\n{three}11;19\n");
            let line = doubted(&text, &hundred, "--header").line.unwrap();
            assert_eq!(line, 1 + above.lines().count());
            assert_eq!(played(&text, &hundred.clone().with_header(Header::Line(line))).len(), 2);
        }
    }
    doubted("12;down;slow\n13;15;4\n11;19;7\n", &hundred, "--header");
    for header in
        ["4G;5G;wifi", "720p;1080p;2160p", "50 Mbps;200 Mbps;400 Mbps", "10.0.0.1;10.0.0.2;10.0.0.3", "NA;EU;Asia"]
    {
        assert_eq!(played(&format!("{header}\n13;15;4\n11;19;7\n"), &hundred).len(), 2, "{header}");
    }
    assert_eq!(played("day;10 ms;20 ms\nMon;13;15\nTue;11;19\n", &hundred).len(), 2);
    assert_eq!(played("when;10 ms;20 ms\n2025-03-01;13;15\n2025-03-02;11;19\n", &hundred).len(), 2);
}

#[test]
fn times_that_are_spelt_alike_are_still_ordered_by_their_meaning() {
    for times in [
        "2025-10-26T02:00+02:00|2025-10-26T02:00+01:00|2025-10-26T02:30+01:00",
        "20251026T020000+02:00|20251026T020000+01:00|20251026T023000+01:00",
        "2025-03-09 12:30 AM|2025-03-09 01:30 AM|2025-03-09 01:45 AM",
        "31/01/2025 22:00|31/01/2025 23:00|01/02/2025 00:00",
        "31.12.2024|13.01.2025|01.02.2025",
        "2025-3-10|2025-11-1|2025-11-2",
        "-12|-11|-10",
    ] {
        assert_eq!(played(&wide(times, [2, 1, 0]), &TableOptions::new()), CLEAN, "{times}");
        assert_eq!(played(&wide(times, [0, 1, 2]), &TableOptions::new()), CLEAN, "{times}");
    }
}

#[test]
fn utf_16_with_its_mark_is_read() {
    let text = "\u{feff}é\tb\r\n0.5\t0.25\r\n1\t0\r\n0.125\t0.75\r\n";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let table = read(text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()).unwrap();
        assert_eq!(table.names().unwrap(), ["é", "b"]);
        assert_eq!(rows(table), CLEAN);
    }
}

/// The table with each column of numbers held as numbers.
fn from_frame(text: &str, options: &TableOptions) -> Result<LossTable, ReadError> {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let (names, body) = (Vec::from_iter(lines[0].iter().map(|&name| name.into())), &lines[1..]);
    let is_numeric = |column: usize| body.iter().all(|row| row[column].parse::<f64>().is_ok());
    let texts: Vec<Vec<String>> = (0..names.len()).map(|it| body.iter().map(|row| row[it].into()).collect()).collect();
    let cells = body.iter().flat_map(|row| row.iter().enumerate().filter(|cell| is_numeric(cell.0)));
    let numbers: Vec<f64> = cells.map(|cell| cell.1.parse().unwrap()).collect();
    let column = |it| if is_numeric(it) { FrameColumn::Numbers } else { FrameColumn::Texts(&texts[it]) };
    let frame =
        Frame { numbers: &numbers, columns: (0..names.len()).map(column).collect(), names: Some(&names), index: 0 };
    frame.losses(options)
}

#[test]
fn a_frame_is_read_as_its_file_is() {
    let outcome = |table: Result<LossTable, ReadError>| match table {
        Ok(table) => Ok((table.names().map(<[String]>::to_vec), table.notes().to_vec(), table.label(0), rows(table))),
        Err(error) => Err((error.fault, error.cause, error.column)),
    };
    for text in [
        "a,b\n0.5,0.25\n1,0\n",
        "a,b\n0.5,0.25\n1,7\n",
        "a,b\n0.5,50%\n1,n/a\n",
        "date,a,b\n2025-03-03,0.5,0.25\n2025-03-02,1,0\n2025-03-01,1,1\n",
        "a,b,n\n0.5,0.25,1\n1,0,2\n0,0,3\n",
        "a,b,mean\n0.5,0.25,0.375\n1,0,0.5\n",
        "a,b,wet\n0.5,0.25,True\n1,0,False\n",
        "day,a,b\nMon,0.5,0.25\nTue,1,0\nAll,0.75,0.125\n",
        "round,action,loss\n2,1,0\n1,0,0.5\n1,1,0.25\n2,0,1\n",
        "action,loss,probability\na,1,0.5\nb,0,0.5\na,0,0.5\n",
    ] {
        let options = TableOptions::new();
        assert_eq!(outcome(from_frame(text, &options)), outcome(read_with(text, &options)), "{text:?}");
    }
}

#[test]
fn values_keep_their_units_and_may_pass_the_range() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "t,eu,us\n3,300,20\n2,50,-1\n1,70,80\n").unwrap();
    let table = TableValues::read(file.path(), &TableOptions::new().with_range(0.0, 250.0).with_rewards(true)).unwrap();
    assert_eq!((&table.values[..], table.actions), (&[70.0, 80.0, 50.0, -1.0, 300.0, 20.0][..], 2));
}

proptest::proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_damaged_time_gives_an_error_or_every_round(
        spelling in 0..TIMES.len(),
        place in 0..60_usize,
        new in "[-+/:., TZQé−0-9]{0,3}|9{20}",
    ) {
        let mut times = TIMES[spelling].to_owned();
        times.insert_str(place % times.len(), &new);
        for table in [long(&times, [2, 0, 1]), wide(&times, [2, 1, 0])].map(read).into_iter().flatten() {
            let mut played = rows(table);
            played.sort_by(|one, other| one[0].total_cmp(&other[0]));
            proptest::prop_assert_eq!(played, [2, 0, 1].map(|round| CLEAN[round]));
        }
    }
}
