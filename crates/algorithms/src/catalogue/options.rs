//! The parameters that a kind is built with.

use std::collections::BTreeMap;

use serde::de::{self, DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::keyed::{Keyed, whole};
use crate::LearnerError;
use crate::error::{BATCH_SCALE, BEST_LOSS, CAP, IMPLICIT_EXPLORATION, LEARNING_RATE};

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

    pub(crate) fn number(&self, key: &str) -> Result<Option<f64>, LearnerError> {
        self.optional(key)
    }

    /// An action's name, which may be written as a number.
    pub(crate) fn name(&self, key: &str) -> Result<Option<String>, LearnerError> {
        match self.0.get(key) {
            Some(Value::Text(name)) => Ok(Some(name.clone())),
            _ => Ok(self.number(key)?.map(|number| number.to_string())),
        }
    }

    pub(crate) fn flag(&self, key: &str, default: bool) -> Result<bool, LearnerError> {
        Ok(self.optional(key)?.unwrap_or(default))
    }
}

impl Keyed for Options {
    type Error = LearnerError;

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    fn decode<T: DeserializeOwned>(&self, key: &str) -> Option<Result<T, String>> {
        let decoded: Result<T, de::value::Error> = match self.0.get(key)? {
            Value::Flag(flag) => T::deserialize(flag.into_deserializer()),
            Value::Text(text) => T::deserialize(text.as_str().into_deserializer()),
            &Value::Number(number) => match whole(number) {
                Some(number) => T::deserialize(number.into_deserializer()),
                None => T::deserialize(number.into_deserializer()),
            },
        };
        Some(decoded.map_err(|error| error.to_string()))
    }

    fn refusal(&self, key: &str, reason: String) -> LearnerError {
        LearnerError::Key { key: key.into(), reason }
    }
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
    LearnerError::Key { key: key.into(), reason: format!("`{key}`: {error}") }
}
