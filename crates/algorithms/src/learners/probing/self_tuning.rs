//! The learner that needs no horizon.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cycle::{Cycle, shared};
use super::mixture::{by_action, place_of};
use crate::error::ensure;
use crate::numerics::Weights;
use crate::saved::{SavedError, SavedState};
use crate::{ActionSpace, Feature, Feedback, Learner, LearnerError, Random, Setting, Stretch, Watch};

/// `self-tuning` ‡: hold-then-probe on AdaHedge (de Rooij et al. 2014). It needs no horizon and no parameters.
///
/// It starts with Δ = 1 and a baseline b = 1/2. With t the next round's number, each cycle goes:
/// 1. q is Hedge with η = ln K/Δ, and π = min(1/|R|, max(Δ/(2P|R|t), 2 (P|R| t² ln K)^(−1/3))).
/// 2. Hold an action drawn from q, unwatched, until a round is a probe, which each one is with probability |R| π.
/// 3. Wait m − 1 rounds at a uniform hub, then watch one. Add x = (loss − b)/π to each estimate in its star.
/// 4. Add the mixability gap of x to Δ. The baseline is the running mean, under q, of the losses seen.
///
/// Mean regret, switches included, is O((P |R| T² ln K)^(1/3)) against any adversary, and about T^(1/3) once one action
/// leads. The guarantee is on the mean: it probes rarely after a long lull, so single runs spread widely if the leader
/// then changes. A cycle costs O(K), however long it holds.
///
/// Where actions are blind, a probe takes all that its hub shows, and a loss that n hubs show counts 1/n. Where graphs
/// change and it is informed, it probes at the total rate ρ = |R| π, with the mean size of its covers so far for |R|.
/// A probe goes to a uniform hub of that round's greedy cover R′, so its π is ρ/|R′|. Only probes need a graph.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SelfTuning {
    /// The price of visiting every hub once, P |R|.
    tour_price: f64,
    log_actions: f64,
    /// The sum of the mixability gaps so far, Δ, which sets the learning rate.
    total_gap: f64,
    /// The baseline's numerator s and denominator w.
    seen_loss: f64,
    seen_mass: f64,
    rounds: u64,
    /// In the order of the cover's members.
    weights: Weights,
    /// Where graphs change, it is that of a single hub, whose chance is ρ.
    cycle: Cycle,
    informed: Option<Informed>,
    /// Room for a probe's estimates, where they are not those of one star.
    #[serde(skip)]
    estimates: Vec<f64>,
}

/// What is kept where each round has its own graph.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Informed {
    /// The price of a visit, P.
    visit_price: f64,
    /// The number of probes, and the mean size of their covers.
    probes: u64,
    mean_hubs: f64,
    /// The rounds to hold before the next probe. They are drawn as the last one ends, to know when a graph is needed.
    hold: u64,
}

impl SelfTuning {
    /// The learner for this graph, switching cost and memory.
    pub fn new(setting: &Setting) -> Result<Self, LearnerError> {
        let (space, log_actions) = (setting.space(), setting.log_actions());
        space.require_graph_game()?;
        Ok(Self {
            tour_price: setting.visit_price() * space.cover().hubs().len() as f64,
            log_actions,
            total_gap: 1.0,
            seen_loss: 0.5,
            seen_mass: 1.0,
            rounds: 0,
            weights: Weights::new(space.action_count(), log_actions)?,
            cycle: Cycle::new(setting.warm_up()),
            informed: space.graphs_change().then(|| Informed {
                visit_price: setting.visit_price(),
                probes: 0,
                mean_hubs: 1.0,
                hold: 0,
            }),
            estimates: Vec::new(),
        })
    }

    /// π, for a cycle that starts now on so many hubs.
    #[inline]
    fn hub_chance(&self, hubs: f64) -> f64 {
        let round = self.rounds as f64 + 1.0;
        let floor = 2.0 / libm::cbrt(self.tour_price * round * round * self.log_actions);
        let wanted = self.total_gap / (2.0 * self.tour_price * round);
        wanted.max(floor).min(1.0 / hubs)
    }

    /// Step 4, for x = `scale` · (value − `shift`) at these places. `mass` and `loss` are the probe's Σ q and Σ q ℓ.
    #[inline]
    fn absorb(&mut self, places: Range<usize>, values: &[f64], (shift, scale): (f64, f64), (mass, loss): (f64, f64)) {
        let baseline = self.baseline();
        self.weights.add_and_retune(places, values, (shift, scale), |mix_loss| {
            // The gap is never negative, but for rounding.
            self.total_gap += ((loss - baseline * mass) * scale - mix_loss).max(0.0);
            self.log_actions / self.total_gap
        });
        self.seen_loss += loss;
        self.seen_mass += mass;
    }

    fn baseline(&self) -> f64 {
        self.seen_loss / self.seen_mass
    }

    /// Learns from all that a hub showed, where actions are blind or graphs change.
    #[inline(never)]
    fn learn_shown(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        let (mut estimates, mut mass, mut total) = (std::mem::take(&mut self.estimates), 0.0, 0.0);
        estimates.clear();
        estimates.resize(space.action_count(), 0.0);
        for (action, loss, share) in shared(space, feedback) {
            let place = place_of(space.cover(), action);
            let weight = share * self.weights.probability(place);
            (estimates[place], mass, total) = (share * (loss - self.baseline()), mass + weight, total + weight * loss);
        }
        let hubs = if self.informed.is_some() { space.round().cover().hubs().len() as f64 } else { 1.0 };
        self.absorb(0..estimates.len(), &estimates, (0.0, hubs / self.cycle.hub_chance), (mass, total));
        self.estimates = estimates;
        if let Some(mut informed) = self.informed.take() {
            informed.probes = informed.probes.saturating_add(1);
            informed.mean_hubs += (hubs - informed.mean_hubs) / informed.probes as f64;
            self.tour_price = informed.visit_price * informed.mean_hubs;
            self.cycle.plan(1, informed.mean_hubs * self.hub_chance(informed.mean_hubs));
            self.informed = Some(Informed { hold: self.cycle.draw_hold(1, random), ..informed });
        }
    }
}

impl Learner for SelfTuning {
    fn act(&mut self, space: &ActionSpace, random: &mut Random) -> Stretch {
        let (cover, hubs) = (space.cover(), space.cover().hubs().len());
        let stretch = match self.informed.as_mut().map(|informed| std::mem::take(&mut informed.hold)) {
            None => {
                if self.cycle.is_starting() {
                    self.cycle.plan(1, self.hub_chance(hubs as f64));
                }
                self.cycle.act(space, 0..hubs, random, |random| cover.members()[self.weights.draw(random)])
            }
            Some(0) => {
                let hubs = space.round().cover().hubs();
                Stretch::new(hubs[random.below(hubs.len())], 1, Watch::Shown)
            }
            Some(hold) => Stretch::new(cover.members()[self.weights.draw(random)], hold, Watch::Nothing),
        };
        self.rounds = self.rounds.saturating_add(stretch.rounds());
        stretch
    }

    fn learn(&mut self, feedback: &Feedback<'_>, space: &ActionSpace, random: &mut Random) {
        if !space.is_plain() {
            return self.learn_shown(feedback, space, random);
        }
        let star = space.cover().span(space.cover().star_of(feedback.action()));
        let weighed = self.weights.weigh(star.clone(), feedback.losses());
        self.absorb(star, feedback.losses(), (self.baseline(), 1.0 / self.cycle.hub_chance), weighed);
    }

    fn supports(&self, feature: Feature) -> bool {
        matches!(feature, Feature::BlindActions | Feature::InformedGraphs)
    }

    fn looks_ahead(&self) -> bool {
        self.informed.as_ref().is_some_and(|informed| informed.hold == 0)
    }

    fn state_version(&self) -> u32 {
        2
    }

    fn migrate(state: &mut SavedState) -> Result<(), SavedError> {
        state.upgrade(1, |fields: ([f64; 5], u64, Weights, Cycle)| (fields, None::<Informed>))
    }

    fn name(&self) -> String {
        "self-tuning".into()
    }

    fn validate(&self, space: &ActionSpace) -> Result<(), LearnerError> {
        space.require_graph_game()?;
        ensure((1.0..=1e21).contains(&self.tour_price) && (0.5..=50.0).contains(&self.log_actions), "the constants")?;
        ensure(self.total_gap >= 1.0 && self.weights.learning_rate() == self.log_actions / self.total_gap, "the gap")?;
        ensure((1.0..=1e20).contains(&self.seen_mass), "the baseline's weight")?;
        ensure((0.0..=1.0 + 1e-6).contains(&(self.seen_loss / self.seen_mass)), "the baseline")?;
        let is_sound = |informed: &Informed| {
            (1.0..=1e13).contains(&informed.visit_price)
                && (1.0..=space.action_count() as f64).contains(&informed.mean_hubs)
        };
        ensure(self.informed.as_ref().map(is_sound) == space.graphs_change().then_some(true), "the covers so far")?;
        self.weights.validate(space.action_count())?;
        self.cycle.validate(0..space.cover().hubs().len())
    }

    fn weights(&self, space: &ActionSpace) -> Option<Vec<f64>> {
        Some(by_action(space.cover(), self.weights.probabilities()))
    }

    /// Where graphs change, it is known only in a round whose graph has been shown.
    fn probability(&self, space: &ActionSpace, action: usize, elapsed: u64) -> Option<f64> {
        if self.informed.is_some() {
            let (cover, probing) =
                (space.round().has_own_graph().then(|| space.round().cover())?, self.cycle.hub_chance);
            let held = (1.0 - probing).max(0.0) * self.weights.probability(place_of(space.cover(), action));
            return Some((held + probing * f64::from(cover.is_hub(action)) / cover.hubs().len() as f64).min(1.0));
        }
        let (cover, hubs) = (space.cover(), space.cover().hubs().len());
        let hold_chance = (1.0 - hubs as f64 * self.cycle.hub_chance).max(0.0);
        let unprobed = hold_chance * self.weights.probability(place_of(cover, action));
        Some(self.cycle.probability(hubs, cover.is_hub(action), unprobed, elapsed))
    }
}
