//! The declaration of each kind.

use super::options::at_its_key;
use super::{Keyed, Kind, Options, Visitor};
use crate::baselines::{
    Counting, Exp3, Exp3G, Exp3Ix, Exp3Set, Hedge, ShrinkingDartboard, Stay, TryThenHold, TsallisInf, Uniform,
};
use crate::{
    Batch, CombScout, ComparisonProbing, Corral, FplGr, FplTrix, GraphBatch, LearnerError, PrintedBatch, Scout,
    SelfTuning, Setting, SleepingCat, SlowlyMoving, TrixTuning, Tuning,
};

type Built<L> = Result<L, LearnerError>;

/// Shows `visitor` every built-in kind. A constructor leaves `batch` to its caller.
pub fn visit(visitor: &mut impl Visitor) {
    visitor.kind(
        Kind::new("scout", "For ordinary data; needs no horizon or tuning. No worst-case bound ‡")
            .with_version("2")
            .with_parameter("tracking", "false declares that the means never change; true by default"),
        Scout::with_options,
    );
    probing(visitor);
    ordered(visitor);
    baselines(visitor);
    semi_bandits(visitor);
}

impl Scout {
    /// The kind `scout`, as its own type.
    pub(crate) fn with_options(options: &Options, setting: &Setting) -> Built<Self> {
        if options.flag("tracking", true)? { Self::new(setting) } else { Self::still(setting) }
    }
}

fn probing(visitor: &mut impl Visitor) {
    let kind = |name, about| {
        Kind::new(name, about)
            .with_parameter("tuning", "\"default\", or \"printed\" for the paper's parameters")
            .with_parameter("eta", "the learning rate, in place of the tuning's")
            .with_parameter("tau", "the scale of a batch, in place of the tuning's")
    };
    visitor.kind(
        Kind::new("self-tuning", "Needs no horizon or tuning. Regret O((P|R| T² ln K)^(1/3)), with memory too ‡"),
        |_, setting| SelfTuning::new(setting),
    );
    visitor.kind(
        kind("graph-batch", "Algorithm 2, repaired. Regret ≤ 3 (P|R| T² ln K / 2)^(1/3) + 3c ‡"),
        |options, setting| tuned(options, setting, GraphBatch::tuned),
    );
    visitor.kind(
        kind("policy-batch", "Algorithm 5, repaired. Policy regret O((m|R| ln K)^(1/3) T^(2/3)) ‡"),
        |options, setting| tuned(options, setting, GraphBatch::policy),
    );
    visitor.kind(
        kind("star-batch", "Algorithm 1, where one action shows all. Regret ≤ (ln K + 2 + 4c) T^(2/3) + 3c"),
        |options, setting| tuned(options, setting, GraphBatch::star),
    );
    visitor.kind(
        kind("corral", "Algorithm 3. Regret Õ(√|R| T^(2/3)) as printed; the default tuning has no proof ‡"),
        |options, setting| tuned(options, setting, Corral::tuned),
    );
    visitor.kind(kind("graph-batch-printed", "Algorithm 2 as printed. Linear regret"), |options, setting| {
        tuned(options, setting, PrintedBatch::graph)
    });
    visitor.kind(kind("policy-batch-printed", "Algorithm 5 as printed. Linear regret"), |options, setting| {
        tuned(options, setting, PrintedBatch::policy)
    });
}

fn ordered(visitor: &mut impl Visitor) {
    visitor.kind(
        Kind::new("comparison-probing", "Where each action shows all lower ones. Regret ≤ 2√((1 + 2c)(K − 1) T) + c ‡")
            .with_parameter("anytime", "whether to ignore the horizon, for √2 times the root; false by default"),
        |options, setting| match options.flag("anytime", false)? {
            true => ComparisonProbing::anytime(setting),
            false => ComparisonProbing::new(setting),
        },
    );
    visitor.kind(
        Kind::new("slowly-moving", "For a line where moves cost their distance. Loss regret O(√(KT) log K)")
            .with_parameter("eta", "the learning rate; 1/√(KT) by default"),
        |options, setting| rated(options, setting, SlowlyMoving::new, SlowlyMoving::with_learning_rate),
    );
}

fn baselines(visitor: &mut impl Visitor) {
    let kind = |name, about| Kind::new(name, about).with_parameter("eta", "the learning rate; tuned for T by default");
    visitor.kind(
        kind("exp3", "Exponential weights on its own losses. Loss regret ≤ √(2KT ln K)"),
        |options, setting| rated(options, setting, Exp3::new, Exp3::with_learning_rate),
    );
    visitor.kind(
        kind("exp3-set", "Exponential weights on every loss shown. Loss regret ≤ √(2αT ln K) †"),
        |options, setting| rated(options, setting, Exp3Set::new, Exp3Set::with_learning_rate),
    );
    visitor.kind(
        Kind::new("exp3-ix", "The same with implicit exploration and no horizon. Loss regret Õ(√(αT))")
            .with_parameter("eta", "a fixed learning rate; by default it falls as the learner goes")
            .with_parameter("gamma", "a fixed implicit exploration; by default it is the learning rate"),
        |options, setting| exp3_ix(options, setting).map_err(at_its_key),
    );
    visitor.kind(
        Kind::new(
            "exp3-g",
            "The same, exploring. Loss regret O((|R| ln K)^(1/3) T^(2/3)); with blind actions, by the graph's class",
        ),
        |_, setting| Exp3G::new(setting),
    );
    visitor.kind(
        Kind::new("tsallis-inf", "Tsallis-INF on its own losses. Loss regret ≤ 4√(KT) + 1").with_parameter(
            "estimator",
            "\"importance-weighted\", or \"reduced-variance\" for ≤ 2√(KT) + 10 K ln T + 16",
        ),
        |options, setting| {
            let reduced = options.one_of("estimator", &[("importance-weighted", false), ("reduced-variance", true)])?;
            if reduced { TsallisInf::reduced_variance(setting) } else { TsallisInf::new(setting) }
        },
    );
    visitor.kind(
        Kind::new("tsallis-switch", "Tsallis-INF in growing blocks. Regret O((cK)^(1/3) T^(2/3) + √(KT)) †"),
        |_, setting| TsallisInf::switch(setting),
    );
    visitor.kind(
        kind("hedge", "Exponential weights on the complete graph. Loss regret ≤ √(T ln K / 2)"),
        |options, setting| rated(options, setting, Hedge::new, Hedge::with_learning_rate),
    );
    visitor.kind(
        Kind::new("shrinking-dartboard", "Hedge with few switches, on the complete graph. Regret O(√(cT ln K)) †"),
        |_, setting| ShrinkingDartboard::new(setting),
    );
    visitor.kind(
        Kind::new(
            "ucb-n",
            "Confidence bounds on every loss shown. On independent losses, loss regret O(√(αT) ln KT) †",
        ),
        |_, setting| Counting::ucb_n(setting),
    );
    visitor.kind(
        Kind::new("thompson-n", "Thompson sampling on every loss shown. On independent losses, loss regret Õ(√(αT))"),
        |_, setting| Counting::thompson_n(setting),
    );
    visitor
        .kind(Kind::new("uniform", "A control that draws afresh in every round"), |_, setting| Uniform::new(setting));
    visitor.kind(
        Kind::new("try-then-hold", "Tries each action for a while, or each hub of a graph, and then holds the best")
            .with_parameter("rounds", "the length of each one's turn; (T/|R|)^(2/3) by default"),
        |options, setting| match options.optional("rounds")? {
            Some(rounds) => TryThenHold::with_rounds(setting, rounds),
            None => TryThenHold::new(setting),
        },
    );
    visitor.kind(
        Kind::new("stay", "A control that never moves")
            .with_parameter("action", "what it holds; a random one by default"),
        |options, setting| options.name("action")?.map_or_else(|| Stay::new(setting), |name| Stay::at(setting, &name)),
    );
}

fn semi_bandits(visitor: &mut impl Visitor) {
    visitor.kind(
        Kind::new("fpl-trix", "For [decisions]; needs no horizon. Loss regret Õ(m √(d L*)), and ≤ 13m √(dTD) + 9.49m")
            .with_parameter("best_loss", "L*, for the poster's static rate in place of the self-confident one")
            .with_parameter("eta", "a static learning rate, in place of either")
            .with_parameter("truncate", "whether perturbations are truncated; true by default")
            .with_parameter("implicit_exploration", "whether estimates are biased downwards; true by default"),
        fpl_trix,
    );
    visitor.kind(
        Kind::new("fpl-gr", "For [decisions]: the perturbed leader with resampling. Loss regret ≤ 3m √(2dTD)"),
        |_, setting| FplGr::new(setting),
    );
    visitor.kind(
        Kind::new("comb-scout", "For [decisions] on ordinary data; weighs the switching cost. No worst-case bound ‡")
            .with_version("2"),
        |_, setting| CombScout::new(setting),
    );
    visitor.kind(
        Kind::new("comb-ucb", "For [decisions]: confidence bounds. On independent losses, loss regret O(√(mdT ln T))"),
        |_, setting| Counting::comb_ucb(setting),
    );
    visitor.kind(
        Kind::new("comb-thompson", "For [decisions]: Thompson sampling, for independent losses †"),
        |_, setting| Counting::comb_thompson(setting),
    );
    visitor.kind(
        Kind::new("sleeping-cat", "For [decisions] with [availability]. Loss regret O((m²d²T² ln d)^(1/3)) ‡")
            .with_parameter("eta", "the learning rate; by default the best for the bound")
            .with_parameter("cap", "the most redraws in a round, M; likewise"),
        |options, setting| sleeping_cat(options, setting).map_err(at_its_key),
    );
}

fn rated<L>(
    options: &Options,
    setting: &Setting,
    new: fn(&Setting) -> Built<L>,
    with_learning_rate: fn(&Setting, f64) -> Built<L>,
) -> Built<L> {
    options.number("eta")?.map_or_else(|| new(setting), |rate| with_learning_rate(setting, rate).map_err(at_its_key))
}

fn tuned<L>(options: &Options, setting: &Setting, new: fn(&Setting, Tuning) -> Built<L>) -> Built<L> {
    let mut tuning = options.one_of("tuning", &[("default", Tuning::default()), ("printed", Tuning::printed())])?;
    tuning = options.number("eta")?.map_or(tuning, |rate| tuning.with_learning_rate(rate));
    tuning = options.number("tau")?.map_or(tuning, |scale| tuning.with_batch_scale(scale));
    new(setting, tuning).map_err(at_its_key)
}

fn exp3_ix(options: &Options, setting: &Setting) -> Built<Exp3Ix> {
    let learner = options.number("eta")?.into_iter().try_fold(Exp3Ix::new(setting)?, Exp3Ix::with_learning_rate)?;
    options.number("gamma")?.into_iter().try_fold(learner, Exp3Ix::with_implicit_exploration)
}

fn fpl_trix(options: &Options, setting: &Setting) -> Built<FplTrix> {
    let mut tuning = TrixTuning::default()
        .with_truncation(options.flag("truncate", true)?)
        .with_implicit_exploration(options.flag("implicit_exploration", true)?);
    // In batches the learner is fed mean losses.
    let batch = if let Some(Batch::Rounds(rounds)) = options.batch()? { rounds as f64 } else { 1.0 };
    tuning = options.number("best_loss")?.map_or(tuning, |loss| tuning.with_best_loss(loss / batch));
    tuning = options.number("eta")?.map_or(tuning, |rate| tuning.with_learning_rate(rate));
    FplTrix::tuned(setting, tuning).map_err(at_its_key)
}

fn sleeping_cat(options: &Options, setting: &Setting) -> Built<SleepingCat> {
    let learner =
        options.number("eta")?.into_iter().try_fold(SleepingCat::new(setting)?, SleepingCat::with_learning_rate)?;
    options.optional("cap")?.into_iter().try_fold(learner, SleepingCat::with_cap)
}
