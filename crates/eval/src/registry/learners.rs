//! The kinds for `[[learners]]`, which are those of the learners' own catalogue.

use sidelong_algorithms::LearnerError;
use sidelong_algorithms::catalogue::{self, Constructor, Options, Plain, Visitor};
use toml::Value;

use crate::{BuildError, Kind, Parameters, Registry};

pub(super) fn add(registry: Registry) -> Registry {
    let mut adding = Adding(registry);
    catalogue::visit(&mut adding);
    adding.0
}

struct Adding(Registry);

impl Visitor for Adding {
    fn kind<L: Plain>(&mut self, kind: Kind, build: Constructor<L>) {
        let keys: Vec<String> = kind.parameters().map(|(key, _)| key).chain(["batch"]).map(String::from).collect();
        self.0.add_learner(kind, move |parameters, setting| {
            build(&options(parameters, &keys)?, setting).map_err(|error| match error {
                LearnerError::Key { ref key, .. } => parameters.error(&key.clone(), error).into(),
                _ => error.into(),
            })
        });
    }
}

fn options(parameters: &Parameters<'_>, keys: &[String]) -> Result<Options, BuildError> {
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
