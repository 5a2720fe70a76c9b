//! The kinds for `[[learners]]`, which are those of the learners' own catalogue.

use std::sync::Arc;

use sidelong_algorithms::catalogue::{self, Constructor, Options, Plain, Visitor};
use sidelong_algorithms::{LearnerError, Setting};
use toml::Value;

use super::{Built, Layer, StartGame};
use crate::{Kind, Parameters, Registry};

pub(super) fn add(mut registry: Registry) -> Registry {
    catalogue::visit(&mut registry.learners);
    registry
}

impl Visitor for Layer<StartGame> {
    fn kind<L: Plain>(&mut self, kind: Kind, build: Constructor<L>) {
        let keys: Vec<String> = kind.parameters().map(|(key, _)| key).chain(["batch"]).map(String::from).collect();
        let learner = move |parameters: &Parameters<'_>, setting: &Setting| {
            build(&options(parameters, &keys)?, setting).map_err(|error| match error {
                LearnerError::Key { ref key, .. } => parameters.error(&key.clone(), error).into(),
                _ => error.into(),
            })
        };
        self.put(kind, Arc::new(move |given, entry| entry.start(&|setting| learner(given, setting))));
    }
}

fn options(parameters: &Parameters<'_>, keys: &[String]) -> Built<Options> {
    keys.iter().try_fold(Options::new(), |options, key| {
        Ok(match parameters.optional(key)? {
            None => options,
            Some(Value::Boolean(flag)) => options.with(key, flag),
            Some(Value::Integer(number)) => options.with(key, number as f64),
            Some(Value::Float(number)) => options.with(key, number),
            Some(Value::String(text)) => options.with(key, text.as_str()),
            Some(other) => Err(parameters.error(key, format!("`{key}` takes one value, not {other}")))?,
        })
    })
}
