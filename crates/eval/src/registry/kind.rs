//! The list that a kind is looked up in.

use std::sync::Arc;

use crate::description::{first_repeat, unknown};
use crate::{ExperimentError, Kind, Parameters};

/// The kinds of one layer, with constructors of type `F`.
pub(super) struct Constructors<F: ?Sized> {
    layer: &'static str,
    /// Keys that every kind here takes.
    common: &'static [&'static str],
    /// A key that every kind takes too, unless the kind declares it for a meaning of its own.
    spare: Option<&'static str>,
    entries: Vec<(Kind, Arc<F>)>,
}

impl<F: ?Sized> Constructors<F> {
    pub(super) fn new(layer: &'static str, common: &'static [&'static str]) -> Self {
        Self { layer, common, spare: None, entries: Vec::new() }
    }

    pub(super) fn with_spare_key(self, key: &'static str) -> Self {
        Self { spare: Some(key), ..self }
    }

    pub(super) fn put(&mut self, kind: Kind, build: Arc<F>) {
        self.entries.retain(|(taken, _)| taken.name() != kind.name());
        self.entries.push((kind, build));
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.entries.iter().map(|(kind, _)| kind)
    }

    pub(super) fn keys<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = &'a str> + Clone {
        let spare = self.spare.filter(|spare| !declares(kind, spare));
        ["kind"]
            .into_iter()
            .chain(kind.parameters().map(|(key, _)| key))
            .chain(self.common.iter().copied())
            .chain(spare)
    }

    /// The kind that a table names, its constructor, and the table as that may read it.
    pub(super) fn find<'a>(&self, parameters: &Parameters<'a>) -> Result<(&Kind, &F, Parameters<'a>), ExperimentError> {
        let names = || self.kinds().map(Kind::name);
        let Some(name) = parameters.optional::<String>("kind")? else {
            let valid = names().collect::<Vec<_>>().join(", ");
            return Err(parameters.error("kind", format!("`kind` is missing; the valid ones are {valid}")));
        };
        let found = self.entries.iter().find(|(kind, _)| kind.name() == name);
        let (kind, build) = found.ok_or_else(|| parameters.error("kind", unknown(self.layer, &name, names())))?;
        if let Some(key) = first_repeat(&self.keys(kind).collect::<Vec<_>>()) {
            let clash =
                format!("the kind `{name}` declares `{key}` twice, or every {} has that key already", self.layer);
            return Err(parameters.error("kind", clash));
        }
        Ok((kind, build, parameters.declaring(self.keys(kind))?))
    }
}

pub(super) fn declares(kind: &Kind, key: &str) -> bool {
    kind.parameters().any(|(declared, _)| declared == key)
}

impl<F: ?Sized> Clone for Constructors<F> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), ..*self }
    }
}

impl<F: ?Sized> std::fmt::Debug for Constructors<F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.kinds().map(Kind::name)).finish()
    }
}
