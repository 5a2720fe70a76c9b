//! A lower-bound construction on a graph, from which each run's losses are drawn.

use std::sync::Arc;

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use sidelong_graphs::Graph;

use super::active_set::{Chooser, pack};
use super::multi_scale::Parts;
use crate::error::{check_fraction, check_switching_cost};
use crate::{ActiveSet, AdversaryError, MultiScale, MultiScaleWalk, Noise};

/// A family of losses on which every learner that pays to switch has regret of order T^(2/3)/log T.
///
/// k *active* actions follow one [`MultiScaleWalk`], and a uniform one of them is better by ε. All others lose 1.
/// Each [`draw`](Self::draw) chooses the active actions, the best one and the walk afresh.
///
/// The defaults are those of the proof, and make ε so small that never moving is nearly optimal. To tell learners
/// apart, take each one's worst regret over several values of [ε](Self::with_epsilon).
///
/// ```
/// use sidelong_adversaries::{ActiveSet, Adversary, Construction};
/// use sidelong_graphs::generate;
///
/// let construction = Construction::new(&generate::stars(4, 3)?, ActiveSet::Leaves)?.with_epsilon(0.01);
/// let mut losses = construction.draw(65_536, 7)?;
/// assert_eq!(losses.active().len(), 4);
/// assert_eq!(losses.loss(0, 0), 1.0); // a hub
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Construction {
    graph: Graph,
    chooser: Arc<Chooser>,
    switching_cost: f64,
    epsilon: Option<f64>,
    sigma: Option<f64>,
    independent_noise: Option<bool>,
}

impl Construction {
    /// Refuses a graph that cannot carry two or more active actions of this kind. Blindness only makes a game
    /// harder, and is ignored.
    pub fn new(graph: &Graph, active: ActiveSet) -> Result<Self, AdversaryError> {
        let graph = &graph.clone().with_blind([]).unwrap_or_else(|_| graph.clone());
        let chooser = Chooser::new(graph, active).map_err(|reason| AdversaryError::UnfitGraph { active, reason })?;
        let (graph, chooser) = (graph.clone(), Arc::new(chooser));
        Ok(Self { graph, chooser, switching_cost: 1.0, epsilon: None, sigma: None, independent_noise: None })
    }

    /// The cost c that the default ε is chosen for: 1 unless set. At c = 0 that default is 0.
    #[must_use]
    pub fn with_switching_cost(self, switching_cost: f64) -> Self {
        Self { switching_cost, ..self }
    }

    /// The best action's lead ε, in [0, 1]. The default is σ (ck/T)^(1/3).
    #[must_use]
    pub fn with_epsilon(self, epsilon: f64) -> Self {
        Self { epsilon: Some(epsilon), ..self }
    }

    /// The standard deviation σ of the walk's steps, in [0, 1]. The default is 1/(9 log₂T).
    #[must_use]
    pub fn with_sigma(self, sigma: f64) -> Self {
        Self { sigma: Some(sigma), ..self }
    }

    /// Whether each active loss gets N(0, σ²) of its own in every round, which regret does not count.
    ///
    /// By default it does only where one action shows two active ones. Without it, one look from there would name the
    /// best. This noise is our addition to the paper's main text.
    #[must_use]
    pub fn with_independent_noise(self, independent_noise: bool) -> Self {
        Self { independent_noise: Some(independent_noise), ..self }
    }

    /// One run's losses, in time linear in the graph. The horizon T only sets the defaults, and counts as at least 2.
    ///
    /// The active actions, the best one and the walk's shape depend on the graph and the seed alone.
    pub fn draw(&self, horizon: u64, seed: u64) -> Result<MultiScale, AdversaryError> {
        check_switching_cost(self.switching_cost)?;
        self.epsilon.map_or(Ok(()), |epsilon| check_fraction("epsilon", epsilon))?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let active = self.chooser.draw(&self.graph, &mut random);
        let best = active[random.random_range(0..active.len())];

        let rounds = horizon.max(2) as f64;
        let sigma = self.sigma.unwrap_or(1.0 / (9.0 * libm::log2(rounds)));
        let epsilon =
            self.epsilon.unwrap_or(sigma * libm::cbrt(active.len() as f64 / rounds) * libm::cbrt(self.switching_cost));
        let walk = MultiScaleWalk::new(sigma, random.next_u64())?;
        let actions = self.graph.vertex_count();
        let noisy = self.independent_noise.unwrap_or_else(|| pack(&self.graph, &active).len() < active.len());
        let noise = noisy.then(|| Noise::new(random.next_u64(), actions));
        Ok(MultiScale::new(actions, Parts { active, best, epsilon, sigma, walk, noise }))
    }
}
