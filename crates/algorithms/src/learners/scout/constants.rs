//! Every constant of the rule. `docs/scout.md` says what each is worth.
//!
//! t is the age, K the number of actions, c the cost of a switch, and S the scale of the losses.

// Levels.

/// How many batches the noise of all actions counts for, in the noise of each.
pub(super) const POOLED: f64 = 4.0;
/// The noise that is added for rare losses not yet seen, in S² over the rounds seen.
pub(super) const RARE: f64 = 0.12;
/// The weight of the assumption that an action's loss moves one for one with the leader's.
pub(super) const RIDGE: f64 = 0.01;
/// The share of the prior's variance that comes from the actions on the same side of the average.
pub(super) const SIDED: f64 = 0.8;
/// The least that the actions' squared deviations are taken to sum to, in S².
pub(super) const SPREAD: f64 = 0.05;
/// What the best estimate adds to it, as a share of its squared deviation: where one stands out, others may.
pub(super) const LEAD: f64 = 0.2;
/// S² is this many times the variance of a round...
pub(super) const SCALE_NOISE: f64 = 10.0;
/// ...and this many times the squared distance from the least level to the median.
pub(super) const SCALE_LEVELS: f64 = 2.5;
/// The standard deviations above its forecast at which a loss is wild.
pub(super) const WILD: f64 = 7.0;
/// How many wild losses the rate of all actions counts for, in the rate of each.
pub(super) const TAILS: f64 = 4.0;
/// The lead that takes over from a leader in play, in switches over t.
pub(super) const INERTIA: f64 = 3.0;

// Trips.

/// The rounds that what is learnt will be of use for, as a multiple of t.
pub(super) const FORESIGHT: f64 = 0.9;
/// The rounds that are added to t in that, for each unit of 1 + c/S.
pub(super) const HEAD_START: f64 = 100.0;
/// How much more a trip is worth if it only goes on, since coming back for it would cost switches.
pub(super) const STAYING: f64 = 3.5;
/// The share of the best prospect among the actions that the leader shows, which a hidden one must beat as well.
pub(super) const FREE: f64 = 0.25;
/// The share of its gap that is overlooked for an action whose losses have never varied, where the leader's do.
pub(super) const QUIET: f64 = 0.5;
/// The longest trip that is considered, as a share of t.
pub(super) const LONGEST: f64 = 0.07;
/// The same in rounds, for each unit of 1 + c/S, while that is more.
pub(super) const LONGEST_EARLY: f64 = 20.0;
/// The share of a trip that is played before planning again.
pub(super) const PIECE: f64 = 0.07;
/// The least rounds that a switch buys, for each unit of c/S.
pub(super) const SHORTEST: f64 = 1.2;
/// The share of a switch's price that the rounds after it should cost, where the whole trip is that long.
pub(super) const BALANCE: f64 = 0.3;
/// The share of a service's delay that is played at once, since no news would come sooner.
pub(super) const DELAYED: f64 = 0.4;
/// The rounds from one plan to the next while no trip is worth its price, as a share of t.
pub(super) const HOLD: f64 = 0.02;

// Changes.

/// The stake of an alarm's bet, for each standard deviation of surprise.
pub(super) const BET: f64 = 0.7;
/// The winnings that sound an alarm, for each round on record.
pub(super) const ALARM: f64 = 2000.0;
/// The most that one bet pays, so that no alarm rests on one loss.
pub(super) const STEP: f64 = 90.0;
/// How often some action is expected to turn good unseen, while t grows by a factor of e.
pub(super) const HAZARD: f64 = 0.009;
/// The same for an action that has fallen, and the time since it fell.
pub(super) const RECOVERY: f64 = 0.5;
/// The odds that an action has turned good since a log was written.
pub(super) const OUTDATED: f64 = 0.1;
/// What a log of n rounds is worth, in √n: if its losses swung...
pub(super) const LOGGED: f64 = 0.5;
/// ...and if they did not.
pub(super) const LOGGED_STILL: f64 = 30.0;
/// How far an action that turns good is expected to pass the leader, in S...
pub(super) const PRIZE: f64 = 0.12;
/// ...and in distances from the least level to the median.
pub(super) const PRIZE_LEVELS: f64 = 1.0;
/// The squared standard errors of such a change at which a look has half its worth.
pub(super) const DETECT: f64 = 6.0;

// Swings.

/// The step by which the memories' shares are learnt, as a multiple of Fisher's.
pub(super) const RATE: f64 = 1.0;
/// The information that they start with, about a share of 0.
pub(super) const CAUTION: f64 = 40.0;
/// The observations that their estimates rest on, at most.
pub(super) const RECALL: f64 = 5000.0;
/// The standard errors from 0 at which a memory starts to count.
pub(super) const PROOF: f64 = 2.2;
/// A memory is learnt from an action once that has been seen for this many times as long.
pub(super) const SEASONED: f64 = 2.2;
/// How many separate looks the scatter of all actions counts for, in the scatter of each.
pub(super) const SCATTER: f64 = 7.0;
/// The optimism about a swing that has not been seen lately, in its standard deviations.
pub(super) const STALE: f64 = 0.25;
/// What is counted on of a swing of 8 rounds. That memory also stands in for short cycles and runs, which end sooner.
pub(super) const BRIEF: f64 = 0.5;
/// The width of the band within which it stays, in cube roots of c times the variance of a forecast's step.
pub(super) const BAND: f64 = 2.0;
/// The switches' worth of forecast loss over which staying closes that band.
pub(super) const PATIENCE: f64 = 4.0;
/// The most that a forecast may turn over between two decisions.
pub(super) const TURNOVER: f64 = 0.07;

// Contexts.

/// The standard errors from 0 at which their share of the variance starts to count.
pub(super) const CONTEXT_PROOF: f64 = 1.7;
/// The standard errors from its level past which an action's mean in a context is believed on its own.
pub(super) const STANDOUT: f64 = 3.0;
/// The share of a switch that their usual effect must be worth while one lasts, for contexts to be followed.
pub(super) const WORTHWHILE: f64 = 0.035;
/// The optimism about an action in a context, in standard errors times the root of the logarithm of its visits.
pub(super) const CURIOSITY: f64 = 0.4;
/// The odds that an action is best in a context where it has not been tried...
pub(super) const NICHE: f64 = 0.16;
/// ...and the vain try-outs after which they are a quarter of that.
pub(super) const TRIES: f64 = 10.0;
/// The least price of a try-out, as a share of its prize.
pub(super) const TRY_PRICE: f64 = 0.1;
/// The rounds in a context before which an action's surprises there may be the context's doing, and no change.
pub(super) const FAMILIAR: f64 = 16.0;
/// The visits over which what follows a context is averaged.
pub(super) const AHEAD: f64 = 16.0;
/// The standard errors by which an action's latest losses in a context must lean one way, for its mean to have drifted.
pub(super) const DRIFTED: f64 = 4.4;
/// The share of each mean that fades at a visit to its context, times the root of the visits so far...
pub(super) const FADING: f64 = 0.005;
/// ...and the most that is added to that while means drift.
pub(super) const FADING_ADRIFT: f64 = 0.1;
