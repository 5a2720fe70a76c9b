//! A kind's name and parameters.

/// What `kind = "…"` names, with the words that `sidelong list` prints. A key that it does not declare is an error.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kind {
    name: String,
    about: String,
    parameters: Vec<(String, String)>,
    version: Option<String>,
}

impl Kind {
    /// A kind with no parameters. `about` is a line on what it is and, for a learner, what it guarantees.
    pub fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self { name: name.into(), about: about.into(), parameters: Vec::new(), version: None }
    }

    /// Declares a key, with a few words on its meaning and its default.
    pub fn with_parameter(mut self, key: impl Into<String>, about: impl Into<String>) -> Self {
        self.parameters.push((key.into(), about.into()));
        self
    }

    /// Declares the version of its code. Change it when the kind's results change, and a run folder will not mix the
    /// earlier runs with the new.
    pub fn with_version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// The version that it declares.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Each key, with its meaning.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.parameters.iter().map(|(key, about)| (key.as_str(), about.as_str()))
    }
}
