//! Drives a learner a round at a time.

use sidelong_graphs::Graph;

use super::stored::Position;
use crate::error::ensure;
use crate::game::check_losses;
use crate::{Contexts, Feature, Learner, LearnerError, MAX_HORIZON, PlayError, Player, Random, Setting};

/// A learner in use: [`act`](Self::act), then [`report`](Self::report) the losses that it needs, once a round.
///
/// A wrong call or a bad loss returns an error and changes nothing. The [crate's front page](crate) has an example.
/// To choose the learner at run time, use [`AnyLearner`](crate::AnyLearner).
#[derive(Debug, Clone)]
pub struct Live<L> {
    pub(super) player: Player<L>,
    pub(super) position: Position,
    pub(super) contexts: Contexts,
    /// Room for [`report_with`](Self::report_with).
    gathered: Vec<f64>,
}

impl<L: Learner> Live<L> {
    /// Builds a learner for `setting`, and seeds its generator. `build` is a constructor, such as `SelfTuning::new`.
    pub fn new(
        setting: Setting,
        seed: u64,
        build: impl FnOnce(&Setting) -> Result<L, LearnerError>,
    ) -> Result<Self, LearnerError> {
        Self::resume(Player::new(setting, seed, build)?, Position::default(), Contexts::default())
    }

    pub(super) fn resume(player: Player<L>, position: Position, contexts: Contexts) -> Result<Self, LearnerError> {
        let Position { round, elapsed, open, remaining, unsettled, own_loss, settled, ref totals } = position;
        let (watched, reported) = (player.watched(), player.state.rounds.saturating_sub(remaining));
        let horizon = player.setting().horizon().unwrap_or(MAX_HORIZON);
        ensure(elapsed <= round && round <= horizon - u64::from(open), "the round")?;
        ensure(remaining <= player.state.rounds && unsettled < player.setting().memory(), "the place in the stretch")?;
        ensure(if remaining == 0 { !open && !player.is_due() } else { !player.played().is_empty() }, "the turn")?;
        let left = player.setting().space().parts.rounds_left();
        ensure(!player.is_due() || left.is_none_or(|left| left == remaining), "the rounds left")?;
        let is_summed = player.is_due() && left.is_none();
        ensure(if settled == 0 { totals.is_empty() } else { is_summed && settled <= reported }, "the settled rounds")?;
        ensure(settled == 0 || check_losses(watched, totals, settled, settled as f64).is_ok(), "the losses so far")?;
        ensure((0.0..=reported as f64 * player.played().len() as f64).contains(&own_loss), "the own loss so far")?;
        let given = player.setting().space().round();
        ensure(given.context().is_none_or(|context| context < contexts.len()), "the round's context")?;
        ensure(given.idle() <= round, "the idle rounds")?;
        Ok(Self { player, position, contexts, gathered: Vec::new() })
    }

    /// Gives this round's graph, in a game [whose graph changes](crate::ActionSpace::with_changing_graphs): before
    /// [`act`](Self::act) if the learner is informed, and otherwise at any time before [`report`](Self::report). An
    /// uninformed learner does not see it until it has played.
    ///
    /// ```
    /// use sidelong_algorithms::{ActionSpace, Live, Setting, baselines::Exp3Ix};
    /// use sidelong_graphs::generate;
    ///
    /// let space = ActionSpace::from(&generate::complete(5)?).with_changing_graphs(false)?;
    /// let mut live = Live::new(Setting::new(space), 7, Exp3Ix::new)?;
    /// for round in 0..1_000 {
    ///     live.act()?; // play the turn's `action()`, and find out what it showed
    ///     live.show_graph(generate::erdos_renyi(5, 0.3, round)?)?;
    ///     live.report_with(|action| [0.9, 0.6, 0.2, 0.5, 0.7][action])?;
    /// }
    /// assert_eq!(live.leader(), Some(vec![2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn show_graph(&mut self, graph: Graph) -> Result<(), PlayError> {
        // Until the round is started nothing has been played on an earlier one, even in the middle of a stretch.
        if self.position.open { self.player.show_graph(graph) } else { self.player.replace_graph(graph) }
    }

    /// Whether the next call, of [`act`](Self::act) or of [`report`](Self::report), waits for this round's graph.
    /// Most rounds of a learner that holds its action need none.
    pub fn needs_graph(&self) -> bool {
        let is_asked = if self.position.open { self.player.is_due() } else { self.position.remaining == 0 };
        is_asked && self.player.needs_graph()
    }

    /// Gives the actions that can be played in this round, in a game with
    /// [availability](crate::ActionSpace::with_availability), before [`act`](Self::act). If they make no decision it
    /// returns `false`: that round is then over, and has cost nothing.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use sidelong_algorithms::{ActionSpace, CombScout, Live, Setting, decisions::TopM};
    ///
    /// let space = ActionSpace::semi_bandit(Arc::new(TopM::new(4, 2)?))?.with_availability(false)?;
    /// let mut live = Live::new(Setting::new(space), 7, CombScout::new)?;
    /// assert!(!live.offer([2])?);
    /// assert!(live.offer([1, 3])?);
    /// assert_eq!(live.act()?.decision(), [1, 3]);
    /// live.report(&[0.2, 0.7])?;
    /// assert_eq!(live.round(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn offer(&mut self, available: impl IntoIterator<Item = usize>) -> Result<bool, PlayError> {
        self.check_can_start()?;
        let is_playable = self.player.offer(available)?;
        self.position.round += u64::from(!is_playable);
        Ok(is_playable)
    }

    #[inline(always)]
    fn check_can_start(&self) -> Result<(), PlayError> {
        match self.position {
            Position { open: true, .. } => Err(PlayError::ReportDue),
            Position { round, .. } if round == self.player.setting().horizon().unwrap_or(MAX_HORIZON) => {
                Err(PlayError::HorizonReached(round))
            }
            _ => Ok(()),
        }
    }

    /// Starts a round: says what to play, and which losses to report.
    #[inline]
    pub fn act(&mut self) -> Result<Turn<'_, L>, PlayError> {
        self.check_can_start()?;
        self.open_round(None)
    }

    /// [`act`](Self::act), in a round that has a context: any name for what is known before the play, such as the hour.
    ///
    /// A learner that [follows](Feature::Contexts) contexts is asked afresh whenever the context changes, and the other
    /// built-in ones play as they would with none. A new name is refused once there are
    /// [`MAX_CONTEXTS`](crate::MAX_CONTEXTS). [`Round`](crate::Round) has an example.
    pub fn act_in(&mut self, context: &str) -> Result<Turn<'_, L>, PlayError> {
        self.check_can_start()?;
        // Comparing costs less than hashing, and a context often lasts.
        let last = self.setting().space().round().context().filter(|&last| self.contexts.name(last) == Some(context));
        let number = last.map_or_else(|| self.contexts.number(context), Ok)?;
        self.open_round(Some(number))
    }

    /// Gives the player a new context, unless it is in a stretch that it may finish in the old one.
    #[inline(never)]
    fn change_context(&mut self, context: Option<usize>) -> Result<(), PlayError> {
        if self.position.remaining > 0 {
            if !self.learner().supports(Feature::Contexts) {
                return Ok(());
            }
            if self.player.is_due() {
                self.position.elapsed = 0;
            }
            self.player.cut(self.player.state.rounds - std::mem::take(&mut self.position.remaining));
            if self.player.is_due() {
                self.hand_over()?;
            }
        }
        self.player.set_context(context)
    }

    #[inline(always)]
    fn open_round(&mut self, context: Option<usize>) -> Result<Turn<'_, L>, PlayError> {
        if context != self.setting().space().round().context() {
            self.change_context(context)?;
        }
        let position = &mut self.position;
        if position.remaining == 0 {
            position.remaining = self.player.start()?.rounds();
            let fresh = self.player.setting().warm_up();
            position.unsettled = if self.player.switched() { fresh } else { position.unsettled };
        }
        position.open = true;
        Ok(Turn { live: self })
    }

    /// The round that has been started and not yet reported, if there is one.
    pub fn turn(&self) -> Option<Turn<'_, L>> {
        self.position.open.then_some(Turn { live: self })
    }

    /// Ends the round, with one loss in [0, 1] for each action in [`Turn::needed`], in that order.
    #[inline(always)]
    pub fn report(&mut self, losses: &[f64]) -> Result<(), PlayError> {
        if !self.position.open {
            return Err(PlayError::NothingDue);
        }
        if !self.setting().space().is_plain() && self.needs_graph() {
            return Err(PlayError::GraphDue);
        }
        let (own_loss, watched) = (self.own_loss(losses)?, self.player.is_due());
        let is_whole = self.player.state.rounds == 1 && self.position.unsettled == 0;
        let taught = if !watched {
            self.player.end_round();
            Ok(())
        } else if is_whole || self.setting().space().graphs_change() {
            self.player.teach(own_loss, 1, losses)
        } else {
            self.accumulate(own_loss, losses)
        };
        let position = &mut self.position;
        position.open = false;
        position.round += 1;
        position.remaining -= 1;
        position.unsettled = position.unsettled.saturating_sub(1);
        position.elapsed = if watched && position.remaining == 0 { 0 } else { position.elapsed + 1 };
        taught
    }

    /// Checks a round's losses, and finds the player's own among them.
    #[inline(always)]
    fn own_loss(&self, losses: &[f64]) -> Result<f64, PlayError> {
        let needed = self.needed();
        check_losses(needed, losses, 1, 1.0)?;
        Ok(match (losses, self.player.played()) {
            (&[loss], _) => loss,
            (_, &[action]) => needed.iter().position(|&seen| seen == action).map_or(0.0, |own| losses[own]),
            _ => losses.iter().sum(),
        })
    }

    /// Ends the round as [`report`](Self::report) does, asking `loss_of` for each loss that is needed.
    #[inline]
    pub fn report_with(&mut self, mut loss_of: impl FnMut(usize) -> f64) -> Result<(), PlayError> {
        // The two short cases compile to straight code, and are most rounds of most learners.
        match *self.needed() {
            _ if !self.position.open => Err(PlayError::NothingDue),
            [] => self.report(&[]),
            [action] => self.report(&[loss_of(action)]),
            _ => {
                let mut losses = std::mem::take(&mut self.gathered);
                losses.clear();
                losses.extend(self.needed().iter().map(|&action| loss_of(action)));
                let outcome = self.report(&losses);
                self.gathered = losses;
                outcome
            }
        }
    }

    /// Adds a round of a watched stretch to its totals, and hands them over if it is the last.
    fn accumulate(&mut self, own_loss: f64, losses: &[f64]) -> Result<(), PlayError> {
        let Position { remaining, unsettled, own_loss: own_total, settled, totals, .. } = &mut self.position;
        *own_total += own_loss;
        if *unsettled == 0 {
            *settled += 1;
            totals.resize(losses.len(), 0.0);
            totals.iter_mut().zip(losses).for_each(|(total, loss)| *total += loss);
        }
        if *remaining > 1 { Ok(()) } else { self.hand_over() }
    }

    /// Teaches the learner the totals of a watched stretch that has ended.
    #[inline]
    fn hand_over(&mut self) -> Result<(), PlayError> {
        let Position { own_loss: own_total, settled, totals, .. } = &mut self.position;
        totals.resize(self.player.watched().len(), 0.0);
        let taught = self.player.teach(std::mem::take(own_total), std::mem::take(settled), totals);
        totals.clear();
        taught
    }

    #[inline(always)]
    fn needed(&self) -> &[usize] {
        let watched = self.player.watched();
        match self.player.played() {
            _ if self.position.unsettled == 0 || watched.is_empty() => watched,
            &[action] if self.setting().space().graph().is_blind(action) => &[],
            played => played,
        }
    }

    /// Restarts the generator. The stretch being played goes on.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.player.state.random = Random::new(seed);
    }

    /// How many rounds have been reported.
    pub fn round(&self) -> u64 {
        self.position.round
    }

    /// The contexts that have been met. They are saved with the learner.
    pub fn contexts(&self) -> &Contexts {
        &self.contexts
    }

    /// How much the learner favours each action, before it adds any exploration.
    ///
    /// In the graph game the weights sum to 1. In the semi-bandit game each is the chance that the decision includes
    /// that action. It is `None` only for a learner of your own that does not say.
    pub fn weights(&self) -> Option<Vec<f64>> {
        self.player.learner().weights(self.setting().space())
    }

    /// The action that the learner thinks best, or the actions of the decision that it does.
    pub fn leader(&self) -> Option<Vec<usize>> {
        self.player.learner().leader(self.setting().space())
    }

    /// The learner.
    pub fn learner(&self) -> &L {
        self.player.learner()
    }

    /// The setting, whose graph names the actions.
    pub fn setting(&self) -> &Setting {
        self.player.setting()
    }
}

/// One round's move. It borrows the [`Live`], so take what you want to log before reporting.
pub struct Turn<'a, L> {
    live: &'a Live<L>,
}

impl<L: Learner> std::fmt::Debug for Turn<'_, L> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Turn").field("decision", &self.decision()).field("needed", &self.needed()).finish()
    }
}

impl<'a, L: Learner> Turn<'a, L> {
    /// The action to play. In the semi-bandit game it is only the first: use [`decision`](Self::decision).
    #[inline]
    pub fn action(&self) -> usize {
        self.decision()[0]
    }

    /// All the actions to play, in rising order: just one in the graph game.
    #[inline]
    pub fn decision(&self) -> &'a [usize] {
        self.live.player.played()
    }

    /// The actions whose losses must be reported. It is often empty, and the round must be reported even so. It never
    /// lists a blind action that is being played. Where graphs change, it is empty until the round's has been shown.
    #[inline]
    pub fn needed(&self) -> &'a [usize] {
        self.live.needed()
    }

    /// The probability that this round would play this action, given the losses that the learner has learnt from, and
    /// not given which action it was already holding.
    ///
    /// A held round therefore has the probability of the draw behind it, not 1, and a probe has the chance that this
    /// round falls to that hub. In every round, dividing a loss by it estimates without bias the loss of any
    /// action that has a chance in that round.
    ///
    /// [`PrintedBatch`](crate::PrintedBatch) has no such number, and documents its own. It is `None` for the
    /// learners that perturb or sample their losses, whose probabilities have no closed form, and for those that
    /// choose by a fixed rule.
    pub fn probability(&self) -> Option<f64> {
        let Live { player, position, .. } = self.live;
        player.learner().probability(player.setting().space(), self.action(), position.elapsed)
    }
}
