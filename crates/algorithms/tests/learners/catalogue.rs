//! Every learner, behind one interface.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidelong_algorithms::baselines::{
    Exp3, Exp3G, Exp3Ix, Exp3Set, Hedge, ShrinkingDartboard, Stay, TsallisInf, Uniform,
};
use sidelong_algorithms::saved::SavedError;
use sidelong_algorithms::{
    Batch, Batched, Corral, GraphBatch, Learner, LearnerError, Live, PlayError, PrintedBatch, Scout, SelfTuning,
    Setting, Tuning, Turn,
};
use sidelong_graphs::{Graph, generate};

use crate::table::{noisy, setting};

type Built<T> = Result<T, LearnerError>;

/// A learner's two constructors.
pub struct Entry {
    pub name: &'static str,
    pub boxed: fn(&Setting) -> Built<Box<dyn Learner>>,
    pub live: fn(Setting, u64) -> Built<Box<dyn AnyLive>>,
}

impl Entry {
    /// A graph of six actions that this learner fits.
    pub fn graph(&self) -> Graph {
        match self.name {
            "hedge" | "shrinking-dartboard" => generate::complete(6),
            "star-batch" => generate::stars(1, 5),
            _ => Graph::undirected(6, [(0, 4), (4, 2), (4, 5), (1, 3), (2, 5)]),
        }
        .unwrap()
    }

    /// The learner on its graph, with a switching cost of 1/2.
    pub fn start(&self, horizon: u64, memory: u64, seed: u64) -> Box<dyn AnyLive> {
        (self.live)(setting(&self.graph(), horizon, 0.5, memory), seed).unwrap()
    }

    pub fn is_control(&self) -> bool {
        matches!(self.name, "stay" | "uniform")
    }

    pub fn is_printed(&self) -> bool {
        self.name.ends_with("-printed")
    }
}

macro_rules! entries {
    ($($name:literal => $build:expr,)*) => {
        vec![$(Entry {
            name: $name,
            boxed: |setting| Ok(Box::new(($build)(setting)?)),
            live: |setting, seed| Ok(Box::new(Live::new(setting, seed, $build)?)),
        }),*]
    };
}

/// The [`catalogue`], and `scout`, which gives no probability.
pub fn every_learner() -> Vec<Entry> {
    let others = entries! {
        "scout" => Scout::new,
        "scout-still" => Scout::still,
    };
    catalogue().into_iter().chain(others).collect()
}

/// Every learner that gives a probability, with its default parameters; some with custom ones; and some in batches.
pub fn catalogue() -> Vec<Entry> {
    fn custom() -> Tuning {
        Tuning::default().with_learning_rate(0.003).with_batch_scale(21.0)
    }
    entries! {
        "star-batch" => |setting| GraphBatch::star(setting, Tuning::default()),
        "graph-batch" => GraphBatch::new,
        "graph-batch-custom" => |setting| GraphBatch::tuned(setting, custom()),
        "graph-batch-printed" => |setting| PrintedBatch::graph(setting, Tuning::default()),
        "policy-batch" => |setting| GraphBatch::policy(setting, Tuning::default()),
        "policy-batch-printed" => |setting| PrintedBatch::policy(setting, custom()),
        "corral" => Corral::new,
        "corral-custom" => |setting| Corral::tuned(setting, custom().with_learning_rate(0.2)),
        "self-tuning" => SelfTuning::new,
        "exp3" => Exp3::new,
        "exp3-custom" => |setting| Exp3::with_learning_rate(setting, 0.02),
        "exp3-set" => Exp3Set::new,
        "exp3-ix" => Exp3Ix::new,
        "exp3-g" => Exp3G::new,
        "tsallis-inf" => TsallisInf::new,
        "tsallis-inf-reduced-variance" => TsallisInf::reduced_variance,
        "tsallis-switch" => TsallisInf::switch,
        "hedge" => Hedge::new,
        "shrinking-dartboard" => ShrinkingDartboard::new,
        "uniform" => Uniform::new,
        "stay" => Stay::new,
        "batched-exp3-set" => |setting| Batched::new(setting, Batch::Auto, Exp3Set::new),
        "batched-self-tuning" => |setting| Batched::new(setting, Batch::Rounds(2), SelfTuning::new),
    }
}

/// What a [`Turn`] says.
#[derive(Debug, Clone, PartialEq)]
pub struct Move {
    pub action: usize,
    pub needed: Vec<usize>,
    /// 1 if the learner gives none.
    pub probability: f64,
}

impl Move {
    fn of<L: Learner>(turn: Turn<'_, L>) -> Self {
        Self { action: turn.action(), needed: turn.needed().to_vec(), probability: turn.probability().unwrap_or(1.0) }
    }
}

/// [`Live`] without its type parameter. The `Send` bound checks that every one is.
pub trait AnyLive: Send {
    fn act(&mut self) -> Result<Move, PlayError>;
    fn turn(&self) -> Option<Move>;
    fn report(&mut self, losses: &[f64]) -> Result<(), PlayError>;
    fn round(&self) -> u64;
    fn weights(&self) -> Vec<f64>;
    fn bytes(&self) -> Vec<u8>;
    /// Reads bytes as a learner of this one's type.
    fn read(&self, bytes: &[u8]) -> Result<Box<dyn AnyLive>, SavedError>;

    /// Plays or finishes a round of [`noisy`] losses.
    fn step(&mut self) -> Result<Move, PlayError> {
        let turn = self.turn().map_or_else(|| self.act(), Ok)?;
        self.report(&turn.needed.iter().map(|&action| noisy(self.round(), action)).collect::<Vec<_>>())?;
        Ok(turn)
    }

    fn play(&mut self, rounds: u64) -> Vec<Move> {
        (0..rounds).map(|_| self.step().unwrap()).collect()
    }
}

impl<L: Learner + Serialize + DeserializeOwned + 'static> AnyLive for Live<L> {
    fn act(&mut self) -> Result<Move, PlayError> {
        self.act().map(Move::of)
    }
    fn turn(&self) -> Option<Move> {
        self.turn().map(Move::of)
    }
    fn report(&mut self, losses: &[f64]) -> Result<(), PlayError> {
        self.report(losses)
    }
    fn round(&self) -> u64 {
        self.round()
    }
    fn weights(&self) -> Vec<f64> {
        self.weights().unwrap()
    }
    fn bytes(&self) -> Vec<u8> {
        self.to_bytes().unwrap()
    }
    fn read(&self, bytes: &[u8]) -> Result<Box<dyn AnyLive>, SavedError> {
        Ok(Box::new(Self::from_bytes(bytes, None)?))
    }
}
