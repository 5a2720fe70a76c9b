//! The parameters that a kind is built with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{BATCH_SCALE, BEST_LOSS, CAP, IMPLICIT_EXPLORATION, LEARNING_RATE};
use crate::{Batch, LearnerError};

/// The value of one option.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Such as `tracking = true`.
    Flag(bool),
    /// Such as `eta = 0.1`.
    Number(f64),
    /// Such as `tuning = "printed"`.
    Text(String),
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// A learner's parameters, under the keys that its [`Kind`](super::Kind) declares. Every kind also takes `batch`: a
/// number of rounds, or `"auto"`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options(BTreeMap<String, Value>);

impl Options {
    /// No options, so every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets one.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    /// Refuses any key but these.
    pub(super) fn allow<'a>(&self, valid: impl Iterator<Item = &'a str>) -> Result<(), LearnerError> {
        let valid: Vec<&str> = valid.collect();
        match self.0.keys().find(|key| !valid.contains(&key.as_str())) {
            Some(key) => Err(refusal(key, format!("unknown key; the valid ones are {}", valid.join(", ")))),
            None => Ok(()),
        }
    }

    pub(crate) fn number(&self, key: &str) -> Result<Option<f64>, LearnerError> {
        match self.0.get(key) {
            None => Ok(None),
            Some(&Value::Number(number)) => Ok(Some(number)),
            Some(_) => Err(refusal(key, "expected a number".into())),
        }
    }

    pub(crate) fn count(&self, key: &str) -> Result<Option<u64>, LearnerError> {
        match self.number(key)? {
            Some(number) if number < 0.0 || number.fract() != 0.0 => {
                Err(refusal(key, "expected a whole number".into()))
            }
            number => Ok(number.map(|number| number as u64)),
        }
    }

    /// An action's name, which may be written as a number.
    pub(crate) fn name(&self, key: &str) -> Result<Option<String>, LearnerError> {
        match self.0.get(key) {
            Some(Value::Text(name)) => Ok(Some(name.clone())),
            _ => Ok(self.number(key)?.map(|number| number.to_string())),
        }
    }

    pub(crate) fn flag(&self, key: &str, default: bool) -> Result<bool, LearnerError> {
        match self.0.get(key) {
            None => Ok(default),
            Some(&Value::Flag(flag)) => Ok(flag),
            Some(_) => Err(refusal(key, "expected true or false".into())),
        }
    }

    /// The choice that `key` names, or the first if it is absent.
    pub(crate) fn one_of<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T, LearnerError> {
        let given = self.0.get(key);
        let chosen = choices.iter().find(|&&(name, _)| given.is_none_or(|given| *given == name.into()));
        chosen.map(|choice| choice.1).ok_or_else(|| {
            let valid = choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
            let given = if let Some(Value::Text(text)) = given { format!("`{text}`") } else { "value".into() };
            refusal(key, format!("unknown {key} {given}; the valid ones are {valid}"))
        })
    }

    pub(crate) fn batch(&self) -> Result<Option<Batch>, LearnerError> {
        match self.0.get("batch") {
            None => Ok(None),
            Some(&Value::Number(rounds)) if rounds >= 0.0 && rounds.fract() == 0.0 => {
                Ok(Some(Batch::Rounds(rounds as u64)))
            }
            Some(Value::Text(word)) if word == "auto" => Ok(Some(Batch::Auto)),
            Some(_) => Err(refusal("batch", "expected a whole number of rounds, or \"auto\"".into())),
        }
    }
}

fn refusal(key: &str, reason: String) -> LearnerError {
    LearnerError::Key { key: key.into(), cause: Box::new(LearnerError::Unfit(reason)) }
}

/// Points a number that is out of range at the key that sets it.
pub(super) fn at_its_key(error: LearnerError) -> LearnerError {
    let key = match error {
        LearnerError::Parameter { name: LEARNING_RATE, .. } => "eta",
        LearnerError::Parameter { name: BATCH_SCALE, .. } => "tau",
        LearnerError::Parameter { name: BEST_LOSS, .. } => "best_loss",
        LearnerError::Parameter { name: IMPLICIT_EXPLORATION, .. } => "gamma",
        LearnerError::Parameter { name: CAP, .. } => "cap",
        _ => return error,
    };
    LearnerError::Key { key: key.into(), cause: Box::new(error) }
}
