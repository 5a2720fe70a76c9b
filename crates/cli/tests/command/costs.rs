//! Experiments whose moves cost by the pair.

use crate::Desk;

const GAME: &str = r#"
repeats = 2
adversary = { kind = "table", path = "losses.csv" }
learners = [{ kind = "uniform" }, { kind = "exp3", batch = "auto" }]
record = { trace = { learner = "uniform" } }
"#;

const MATRIX: &str = "from,eu,us,asia\neu,0,1,4\nus,0.5,0,2\nasia,3,0.25,0\n";

fn desk() -> Desk {
    Desk::with(&[("losses.csv", &format!("eu,us,asia\n{}", "0.5,0.25,0.75\n".repeat(200)))])
}

/// The command that plays the game with this cost, in a folder that does not exist yet.
fn command(desk: &Desk, cost: &str) -> &'static str {
    let _ = std::fs::remove_dir_all(desk.path("out"));
    desk.write("e.toml", format!("switching_cost = {cost}\n{GAME}"));
    "run e.toml --out out"
}

fn with_file(desk: &Desk, matrix: &str) -> &'static str {
    desk.write("costs.csv", matrix);
    command(desk, "{ kind = 'matrix', path = 'costs.csv' }")
}

fn results(desk: &Desk, command: &str) -> [String; 3] {
    desk.run(command);
    desk.results("out")
}

#[test]
fn the_account_charges_each_move_and_the_greatest_for_the_first() {
    let desk = desk();
    desk.run(with_file(&desk, MATRIX));
    let place = |name: &str| ["eu", "us", "asia"].iter().position(|known| *known == name).unwrap();
    let played = Vec::from_iter(desk.rows("out/trace.csv").iter().map(|row| place(&row["played"])));
    let costs = [[0.0, 1.0, 4.0], [0.5, 0.0, 2.0], [3.0, 0.25, 0.0]];
    let expected = 4.0 + played.windows(2).map(|pair| costs[pair[0]][pair[1]]).sum::<f64>();
    let run = &desk.rows("out/runs.csv")[0];
    let [regret, loss_regret] = ["regret", "loss_regret"].map(|column| run[column].parse::<f64>().unwrap());
    assert_eq!((played.len(), regret - loss_regret), (200, expected));
}

#[test]
fn every_way_to_say_the_same_costs_gives_the_same_results() {
    let desk = desk();
    let expected = results(&desk, with_file(&desk, MATRIX));
    for file in [
        "0,1,4\n0.5,0,2\n3,0.25,0\n",
        ",asia,eu,us\nus,2,0.5,0\neu,4,0,1\nasia,0,3,0.25\n",
        "From,ASIA,EU,US\nUs,2,0.5,0\nEu,4,0,1\nAsia,0,3,0.25\n",
        "us,asia,eu\n0,2,0.5\n0.25,0,3\n1,4,0\n",
        "# us asia eu\n0 2 5e-1\n0.25 0 3\n1 4 0\n",
        "us\t0\t2\t0.5\nasia\t0.25\t0\t3\neu\t1\t4\t0\n",
        "\"eu\" \"us\" \"asia\"\n\"asia\" 3 0.25 0\n\"eu\" 0 1 4\n\"us\" 0.5 0 2\n",
        "\u{feff}Cost of a move\r\n\r\n;eu;us;asia\r\neu;;1;4\r\nus;0,5;-;2\r\nasia;3;0,25;\r\n;;;\r\n",
    ] {
        assert_eq!(results(&desk, with_file(&desk, file)), expected, "{file}");
    }
    for costs in [
        "[[0, 2, 8], [1, 0, 4], [6, 0.5, 0]], unit = 2",
        "{ us = { eu = 0.5, asia = 2 }, eu = { us = 1, asia = 4, eu = 0 }, asia = { eu = 3, us = 0.25 } }",
    ] {
        assert_eq!(results(&desk, command(&desk, &format!("{{ kind = 'matrix', costs = {costs} }}"))), expected);
    }
    let line = "{ kind = 'distance', per_unit = 0.5, fixed = 1, positions = { us = 0, asia = 4, eu = 1 } }";
    assert_eq!(results(&desk, command(&desk, line)), results(&desk, with_file(&desk, "0 1.5 2.5\n1.5 0 3\n2.5 3 0\n")));
    assert_eq!(results(&desk, command(&desk, "2")), results(&desk, with_file(&desk, "0 2 2\n2 0 2\n2 2 0\n")));
}

#[test]
fn names_that_are_numbers_are_told_from_costs() {
    let desk = Desk::with(&[("losses.csv", &"0.5,0.25,0.75\n".repeat(200))]);
    let expected = results(&desk, command(&desk, "{ kind = 'distance', per_unit = 1 }"));
    for file in ["0,1,2\n1,0,1\n2,1,0\n", "1,0,2\n0,1,1\n1,0,2\n1,2,0\n", ",2,0,1\n0,2,0,1\n1,1,1,0\n2,0,2,1\n"] {
        assert_eq!(results(&desk, with_file(&desk, file)), expected, "{file}");
    }
}

#[test]
fn a_cost_that_cannot_be_is_refused_with_its_place() {
    let desk = desk();
    for (from, to, words) in [
        ("0.5,0,2", "-0.5,0,2", "line 3: the cost from `us` to `eu` is -0.5"),
        ("0.5,0,2", "0.5,0,", "line 3, column 4: the cost from `us` to `asia` is missing"),
        ("0.5,0,2", "inf,0,2", "line 3, column 2: the cost from `us` to `eu` is `inf`"),
        ("0.5,0,2", "\"1,500\",0,2", "thousands or decimals"),
        ("0.5,0,2", "0.5,1,2", "line 3: the cost from `us` to `us` is 1, but staying must cost 0"),
        ("0.5,0,2", "0.5,0,2,7", "line 3: the row of `us` has 4 costs, not 3"),
        ("us,0.5,0,2\n", "", "no row for `us`"),
        ("us,0.5", "usa,0.5", "line 3: the matrix of costs has a row for `usa`"),
        (MATRIX, "0,1\n1,0\n", "2 rows of costs for 3 actions"),
        (MATRIX, "", "no costs"),
    ] {
        desk.refuse(with_file(&desk, &MATRIX.replace(from, to)), &["e.toml, line 1", "costs.csv", words]);
    }
    for (cost, words) in [
        ("kind = 'distance', per_unit = -1", "`per_unit` is -1"),
        ("kind = 'distance'", "`per_unit` is missing"),
        ("kind = 'distance', per_unit = 1, positions = [1, 2]", "2 positions for 3 actions"),
        ("kind = 'distance', per_unit = 1, positions = { eu = 1, us = 2 }", "`asia` has no position"),
        ("kind = 'distance', per_unit = 1, unit = 0", "`unit` is 0"),
        ("kind = 'matrix', costs = { eu = { us = 1 } }", "from `eu` to `asia` is missing"),
        ("kind = 'matrix', costs = [[0, 1, nan], [1, 0, 1], [1, 1, 0]]", "from `eu` to `asia` is NaN"),
        ("kind = 'per-action', each = 1", "for a decision set"),
        ("kind = 'distanse'", "did you mean `distance`"),
    ] {
        desk.refuse(command(&desk, &format!("{{ {cost} }}")), &["e.toml, line 1", words]);
    }
}

#[test]
fn a_decision_pays_for_the_actions_that_enter_it() {
    let desk = desk();
    let mut paid = Vec::new();
    // Any two different pairs of three actions differ by one, and the first pair enters whole.
    for cost in ["{ kind = 'per-action', each = 0.5 }", "0.5"] {
        let _ = std::fs::remove_dir_all(desk.path("out"));
        let game = GAME.replace(r#", { kind = "exp3", batch = "auto" }"#, "");
        desk.write("e.toml", format!("switching_cost = {cost}\ndecisions = {{ kind = 'top-m', d = 3, m = 2 }}{game}"));
        desk.run("run e.toml --out out");
        paid.push(desk.rows("out/runs.csv")[0]["regret"].parse::<f64>().unwrap());
    }
    assert_eq!(paid[0], paid[1] + 0.5);
}

#[test]
fn a_folder_tells_costs_apart_that_have_the_same_greatest() {
    let desk = desk();
    let expected = results(&desk, command(&desk, "{ kind = 'distance', per_unit = 1 }"));
    for shard in 0..2 {
        desk.run(&format!("run e.toml --out part{shard} --shard {shard}/2"));
    }
    desk.run("merge part0 part1 --out whole");
    assert_eq!(desk.results("whole"), expected);
    for other in ["2", "{ kind = 'distance', per_unit = 0.5, fixed = 1 }"] {
        desk.write("e.toml", format!("switching_cost = {other}\n{GAME}"));
        desk.refuse("run e.toml --out out", &["`switching_cost` differs"]);
    }
    let swept = "switching_cost = { kind = 'distance', per_unit = 1 }\nsweep = { 'switching_cost.fixed' = [0, 1] }";
    desk.write("e.toml", format!("{swept}\n{}", GAME.replace("record", "# record")));
    desk.run("run e.toml --out swept");
    let regrets = Vec::from_iter(desk.rows("swept/summary.csv").into_iter().map(|row| row["regret"].clone()));
    assert!(regrets[0] == desk.rows("out/summary.csv")[0]["regret"] && regrets[0] != regrets[2]);
}
