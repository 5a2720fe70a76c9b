//! The numbering of contexts.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::PlayError;

/// The most distinct contexts in one game.
pub const MAX_CONTEXTS: usize = 250_000;

/// The contexts that have been met, numbered from 0 in that order. A learner is told only the number.
///
/// ```
/// let mut contexts = sidelong_algorithms::Contexts::default();
/// assert_eq!([contexts.number("night")?, contexts.number("day")?, contexts.number("night")?], [0, 1, 0]);
/// assert_eq!(contexts.name(1), Some("day"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contexts {
    names: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, usize>,
}

impl Contexts {
    /// The number of the context with this name, which is the next one if the name is new. A new name is refused once
    /// there are [`MAX_CONTEXTS`].
    pub fn number(&mut self, name: &str) -> Result<usize, PlayError> {
        if let Some(number) = self.find(name) {
            return Ok(number);
        }
        let (number, name) = (self.len(), Arc::<str>::from(name));
        if number == MAX_CONTEXTS {
            return Err(PlayError::TooManyContexts { limit: MAX_CONTEXTS });
        }
        self.names.push(name.clone());
        self.numbers.insert(name, number);
        Ok(number)
    }

    /// The number of a context, if it has been met.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The name of the context with this number.
    pub fn name(&self, number: usize) -> Option<&str> {
        self.names.get(number).map(|name| &**name)
    }

    /// How many have been met.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

// Names are stored as bytes. For a `String`, bincode fills as much memory as a file claims before it reads any.
impl Serialize for Contexts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names.iter().map(|name| name.as_bytes()))
    }
}

impl<'de> Deserialize<'de> for Contexts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut contexts = Self::default();
        for (place, name) in Vec::<Vec<u8>>::deserialize(deserializer)?.iter().enumerate() {
            if contexts.number(str::from_utf8(name).map_err(de::Error::custom)?) != Ok(place) {
                return Err(de::Error::custom("a context is listed twice, or there are too many"));
            }
        }
        Ok(contexts)
    }
}
