//! Prints each learner's peak heap, in bytes an action, for a short game on a million actions.
//!
//! The count takes in the cover, the losses, the learner and the account: everything but the graph.

use sidelong_algorithms::baselines::{Exp3, Exp3G, Exp3Ix, Exp3Set, TsallisInf};
use sidelong_algorithms::{Corral, GraphBatch, Learner, LearnerError, Player, Scout, SelfTuning, Setting};
use sidelong_benches::games::Game;
use sidelong_graphs::{Graph, generate};

fn main() {
    let graph = generate::stars(1000, 999).unwrap();
    measure(&graph, Scout::new);
    measure(&graph, GraphBatch::new);
    measure(&graph, SelfTuning::new);
    measure(&graph, Corral::new);
    measure(&graph, Exp3::new);
    measure(&graph, Exp3Set::new);
    measure(&graph, Exp3Ix::new);
    measure(&graph, Exp3G::new);
    measure(&graph, TsallisInf::new);
}

fn measure<L: Learner>(graph: &Graph, build: fn(&Setting) -> Result<L, LearnerError>) {
    let mut name = String::new();
    let heap = allocation_counter::measure(|| {
        let Game { setting, mut losses, .. } = Game::one_best(graph, 50);
        let player = Player::new(setting, 1, build).unwrap();
        name = player.learner().name();
        sidelong_eval::play(player, &mut losses, Default::default()).unwrap();
    });
    println!("{name} {}", heap.bytes_max as f64 / graph.vertex_count() as f64);
}
