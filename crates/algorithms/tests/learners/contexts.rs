//! Rounds that have a context.

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use sidelong_algorithms::catalogue::{Options, kinds};
use sidelong_algorithms::{
    ActionSpace, AnyLearner, Batch, Batched, Feature, Feedback, Learner, Live, MAX_CONTEXTS, PlayError, Random,
    Setting, Stretch, Watch,
};
use sidelong_graphs::generate;

/// Asks for five rounds at a time, watched and unwatched in turn, and writes down what it is told.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Diarist {
    follows: bool,
    /// Each stretch's context, and how many rounds it turned out to last.
    stretches: Vec<(Option<usize>, u64)>,
    /// The context, the rounds and the total loss of each lesson.
    lessons: Vec<(Option<usize>, u64, f64)>,
}

impl Learner for Diarist {
    fn act(&mut self, space: &ActionSpace, _: &mut Random) -> Stretch {
        if let Some((_, rounds)) = self.stretches.last_mut() {
            *rounds -= space.round().unplayed();
        }
        self.stretches.push((space.round().context(), 5));
        Stretch::new(0, 5, if self.stretches.len() % 2 == 1 { Watch::Own } else { Watch::Nothing })
    }
    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, _: &mut Random) {
        self.lessons.push((space.round().context(), feedback.rounds(), feedback.own_loss()));
    }
    fn supports(&self, feature: Feature) -> bool {
        self.follows || feature != Feature::Contexts
    }
    fn name(&self) -> String {
        "diarist".into()
    }
}

fn setting() -> Setting {
    Setting::new(&generate::complete(3).unwrap())
}

fn diarist(setting: Setting, follows: bool) -> Live<Diarist> {
    Live::new(setting, 0, |_| Ok(Diarist { follows, ..Diarist::default() })).unwrap()
}

/// A round for each letter, which is its context. A dash has none.
fn play(live: &mut Live<impl Learner>, contexts: &str) {
    for context in contexts.chars() {
        if context == '-' { live.act() } else { live.act_in(&context.to_string()) }.unwrap();
        live.report_with(|_| 0.25).unwrap();
    }
}

#[test]
fn a_follower_is_asked_afresh_at_each_change_and_learns_only_what_was_played() {
    let mut live = diarist(setting(), true);
    play(&mut live, "zzzaazzzzzz-a");
    let stretches = [(Some(0), 3), (Some(1), 2), (Some(0), 5), (Some(0), 1), (None, 1), (Some(1), 5)];
    assert_eq!(live.learner().stretches, stretches);
    assert_eq!(live.learner().lessons, [(Some(0), 3, 0.75), (Some(0), 5, 1.25), (None, 1, 0.25)]);
    assert_eq!([0, 1, 2].map(|number| live.contexts().name(number)), [Some("z"), Some("a"), None]);
}

#[test]
fn any_other_learner_finishes_its_stretch_in_the_context_that_began_it() {
    let mut live = diarist(setting(), false);
    play(&mut live, "zzzaabzzzz-");
    assert_eq!(live.learner().stretches, [(Some(0), 5), (Some(2), 5), (None, 5)]);
    assert_eq!(live.learner().lessons, [(Some(0), 5, 1.25)]);

    let follower = |_: &Setting| Ok(Diarist { follows: true, ..Diarist::default() });
    let batched = Live::new(setting(), 0, |setting| Batched::new(setting, Batch::Rounds(2), follower)).unwrap();
    assert!(!batched.learner().supports(Feature::Contexts));
}

#[test]
fn a_follower_can_be_cut_short_where_graphs_change() {
    let mut live = diarist(Setting::new(setting().space().clone().with_changing_graphs(false).unwrap()), true);
    play(&mut live, "aab");
    let live = Live::<Diarist>::from_bytes(&live.to_bytes().unwrap(), None).unwrap();
    assert_eq!(live.learner().stretches, [(Some(0), 2), (Some(1), 5)]);
    assert_eq!(live.learner().lessons, [(Some(0), 1, 0.25); 2]);
}

#[test]
fn learners_that_do_not_follow_contexts_play_the_same_with_them() {
    let (mut compared, setting) = (0, setting().with_horizon(400).unwrap());
    for kind in kinds().map(|kind| kind.name()) {
        let built = Live::new(setting.clone(), 1, |setting| AnyLearner::new(kind, &Options::new(), setting));
        let Some(mut plain) = built.ok().filter(|live| !live.learner().supports(Feature::Contexts)) else { continue };
        let mut told = plain.clone();
        for round in 0..400 {
            let (expected, turn) = (plain.act().unwrap(), told.act_in(&(round / 2 % 7).to_string()).unwrap());
            assert_eq!((turn.action(), turn.probability()), (expected.action(), expected.probability()), "{kind}");
            for live in [&mut plain, &mut told] {
                live.report_with(|action| ((round + action) % 4) as f64 / 4.0).unwrap();
            }
        }
        compared += 1;
    }
    assert!(compared >= 19, "{compared}");
}

#[test]
fn a_context_past_the_limit_is_refused_and_the_known_ones_go_on() {
    let mut live = diarist(setting(), false);
    for context in 0..MAX_CONTEXTS {
        live.act_in(&context.to_string()).unwrap();
        live.report_with(|_| 0.0).unwrap();
    }
    assert_eq!(live.act_in("new").unwrap_err(), PlayError::TooManyContexts { limit: MAX_CONTEXTS });
    live.act_in("17").unwrap();
    assert_eq!(live.learner().stretches.last(), Some(&(Some(17), 5)));
    assert_eq!(live.act_in("17").unwrap_err(), PlayError::ReportDue);
}

proptest! {
    #[test]
    fn a_follower_accounts_for_every_round_and_can_be_saved_in_any(contexts in "(a{1,7}|b{1,3}|-){1,12}", memory in 1..4_u64) {
        let mut steady = diarist(setting().with_memory(memory).unwrap(), true);
        let mut reloaded = steady.clone();
        for context in contexts.split_inclusive(|_| true).chain(["z"]) {
            play(&mut steady, context);
            play(&mut reloaded, context);
            reloaded = Live::from_bytes(&reloaded.to_bytes().unwrap(), None).unwrap();
        }
        prop_assert_eq!((reloaded.learner(), reloaded.contexts()), (steady.learner(), steady.contexts()));
        let (_, ended) = steady.learner().stretches.split_last().unwrap();
        let name = |context: Option<usize>| context.map_or("-", |number| steady.contexts().name(number).unwrap());
        prop_assert_eq!(ended.iter().map(|&(context, rounds)| name(context).repeat(rounds as usize)).collect::<String>(), contexts);
        let watched = ended.iter().step_by(2).map(|&(context, rounds)| (context, rounds, rounds as f64 / 4.0));
        prop_assert_eq!(&steady.learner().lessons, &Vec::from_iter(watched));
    }
}
