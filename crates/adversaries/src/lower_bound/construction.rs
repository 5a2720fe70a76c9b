//! A lower-bound construction on a graph, from which each run's losses are drawn.

use std::sync::Arc;

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use sidelong_graphs::{FewObservers, Graph};

use super::chooser::{Chooser, pack};
use super::multi_scale::{OwnNoise, Parts};
use crate::error::{check_fraction, check_switching_cost};
use crate::{ActiveSet, AdversaryError, MultiScale, MultiScaleWalk, Noise};

/// A family of losses on which every learner that pays to switch has regret of order T^(2/3)/log T. There is none on a
/// [strongly revealing](sidelong_graphs::SwitchingClass) graph, such as a total order.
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

/// [`ActiveSet::FewObservers`], on a set that has been found already.
impl From<FewObservers> for Construction {
    fn from(found: FewObservers) -> Self {
        Self::with_defaults(found.graph().clone(), Chooser::FewObservers(found))
    }
}

impl Construction {
    /// Refuses a graph that cannot carry two or more active actions of this kind. Blindness only makes a game
    /// harder, and is ignored, except that [`ActiveSet::FewObservers`] makes use of it.
    pub fn new(graph: &Graph, active: ActiveSet) -> Result<Self, AdversaryError> {
        let sighted = graph.clone().with_blind([]).ok().filter(|_| active != ActiveSet::FewObservers);
        let graph = sighted.as_ref().unwrap_or(graph);
        let chooser = Chooser::new(graph, active).map_err(|reason| AdversaryError::UnfitGraph { active, reason })?;
        Ok(Self::with_defaults(graph.clone(), chooser))
    }

    fn with_defaults(graph: Graph, chooser: Chooser) -> Self {
        let chooser = Arc::new(chooser);
        Self { graph, chooser, switching_cost: 1.0, epsilon: None, sigma: None, independent_noise: None }
    }

    /// The cost c that the default ε is chosen for: 1 unless set. At c = 0 that default is 0.
    #[must_use]
    pub fn with_switching_cost(self, switching_cost: f64) -> Self {
        Self { switching_cost, ..self }
    }

    /// The best action's lead ε, in [0, 1]. The default is σ (ck/T)^(1/3), and for few observers
    /// σ (ck/(mT))^(1/3)/2.
    #[must_use]
    pub fn with_epsilon(self, epsilon: f64) -> Self {
        Self { epsilon: Some(epsilon), ..self }
    }

    /// The standard deviation σ of the walk's steps, in [0, 1]. The default is 1/(9 log₂T), and for few
    /// observers 1/(16 log₂(2T)).
    #[must_use]
    pub fn with_sigma(self, sigma: f64) -> Self {
        Self { sigma: Some(sigma), ..self }
    }

    /// Whether each active loss gets N(0, σ²) of its own in every round, which regret does not count.
    ///
    /// By default it does only where one action shows two active ones. Without it, one look from there would name the
    /// best. This noise is our addition to the paper's main text. For few observers it is each one's own walk, and
    /// is always there by default.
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
        let observers = if let Chooser::FewObservers(found) = &*self.chooser { Some(found.observers()) } else { None };
        let (sigma, lead, range) = match observers {
            None => (1.0 / (9.0 * libm::log2(rounds)), libm::cbrt(active.len() as f64 / rounds), [0.0, 1.0]),
            Some(most) => {
                let share = rounds.min(active.len() as f64) / most as f64;
                (1.0 / (16.0 * libm::log2(2.0 * rounds)), libm::cbrt(share / rounds) / 2.0, [0.25, 0.75])
            }
        };
        let sigma = self.sigma.unwrap_or(sigma);
        let epsilon = self.epsilon.unwrap_or(sigma * lead * libm::cbrt(self.switching_cost));
        let walk = MultiScaleWalk::new(sigma, random.next_u64())?;
        let actions = self.graph.vertex_count();
        let needs_noise = || observers.is_some() || pack(&self.graph, &active).len() < active.len();
        let noise = self.independent_noise.unwrap_or_else(needs_noise).then(|| {
            let steps = Noise::new(random.next_u64(), actions);
            match observers {
                None => OwnNoise::Fresh(steps),
                Some(_) => OwnNoise::Walks { steps, signs: Noise::new(random.next_u64(), 1) },
            }
        });
        Ok(MultiScale::new(actions, Parts { active, best, epsilon, sigma, walk, noise, range }))
    }
}
