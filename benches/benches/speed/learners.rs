//! The graph game's learners against their plain versions, drawing losses included.

use std::cell::LazyCell;

use criterion::Criterion;
use sidelong_algorithms::baselines::{Exp3Set, TsallisInf};
use sidelong_algorithms::{GraphBatch, Learner, LearnerError, Scout, SelfTuning, Setting};
use sidelong_benches::games::Game;
use sidelong_benches::plain::{PlainExp3Set, PlainGraphBatch, PlainSelfTuning, PlainTsallisInf};
use sidelong_graphs::generate::{empty, erdos_renyi, stars};

use crate::row::{Side, compare};

pub fn rows(criterion: &mut Criterion) {
    let star = || Game::dear_hubs(&stars(1, 1024).unwrap(), 1_000_000);
    against_plain(criterion, "graph-batch-star", star, GraphBatch::new, PlainGraphBatch::new);
    against_plain(criterion, "self-tuning-star", star, SelfTuning::new, PlainSelfTuning::new);

    let forest = || Game::dear_hubs(&stars(1000, 100).unwrap(), 2_000);
    against_plain(criterion, "graph-batch-forest", forest, GraphBatch::new, PlainGraphBatch::new);

    let game = LazyCell::new(|| Game::dear_hubs(&stars(1000, 100).unwrap(), 1_000_000));
    let scout = Side::on(1, &game, |game| game.in_stretches(Scout::new));
    compare(criterion, "scout-forest", scout, Side::on(1, &game, |game| game.in_stretches(GraphBatch::new)));

    let bandit = || Game::one_best(&empty(1000).unwrap(), 20_000);
    against_plain(criterion, "tsallis-inf", bandit, TsallisInf::new, PlainTsallisInf::new);

    let ten_stars = || Game::one_best(&stars(10, 99).unwrap(), 10_000);
    against_plain(criterion, "exp3-set-stars", ten_stars, Exp3Set::new, PlainExp3Set::new);
    let random_graph = || Game::one_best(&erdos_renyi(1000, 0.05, 1).unwrap(), 10_000);
    against_plain(criterion, "exp3-set-random", random_graph, Exp3Set::new, PlainExp3Set::new);
}

fn against_plain<L: Learner, P: Learner>(
    criterion: &mut Criterion,
    name: &str,
    game: impl FnOnce() -> Game,
    library: fn(&Setting) -> Result<L, LearnerError>,
    plain: fn(&Setting) -> Result<P, LearnerError>,
) {
    let game = LazyCell::new(game);
    let (library, plain) = (|game: &Game| game.in_stretches(library), |game: &Game| game.plainly(plain));
    compare(criterion, name, Side::on(1, &game, library), Side::on(1, &game, plain));
}
