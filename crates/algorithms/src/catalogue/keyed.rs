//! The one way in which parameters are read, whether a program gave them or an experiment's file.

use serde::de::DeserializeOwned;

use crate::Batch;

/// Values under keys. [`Options`](super::Options) and an experiment's `Parameters` both read theirs with this, so a
/// key means the same in both, and is refused in the same words.
pub trait Keyed {
    /// A refusal, with its place.
    type Error;

    /// The keys that were given.
    fn keys(&self) -> impl Iterator<Item = &str>;

    /// The value of `key`, if it is there, or serde's message on why it is no `T`. A whole number may be either an
    /// integer or a float.
    fn decode<T: DeserializeOwned>(&self, key: &str) -> Option<Result<T, String>>;

    /// Places a `reason`, which names the key, at that key.
    fn refusal(&self, key: &str, reason: String) -> Self::Error;

    /// The value of `key`, if it is there.
    fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Self::Error> {
        self.decode(key)
            .transpose()
            .map_err(|message| self.refusal(key, format!("`{key}`: {}", in_plain_words(&message))))
    }

    /// The choice that `key` names, or the first if it is absent.
    fn one_of<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T, Self::Error> {
        let given: Option<String> = self.optional(key)?;
        let chosen = choices.iter().find(|(name, _)| given.as_deref().is_none_or(|given| given == *name));
        let names = choices.iter().map(|choice| choice.0);
        chosen.map(|choice| choice.1).ok_or_else(|| self.refusal(key, unknown(key, &given.unwrap_or_default(), names)))
    }

    /// Refuses any key but these.
    fn allow<'k>(&self, valid: impl Iterator<Item = &'k str> + Clone) -> Result<(), Self::Error> {
        match self.keys().find(|&key| valid.clone().all(|valid| valid != key)) {
            Some(key) => Err(self.refusal(key, unknown("key", key, valid))),
            None => Ok(()),
        }
    }

    /// The key `batch`, which every learner takes.
    fn batch(&self) -> Result<Option<Batch>, Self::Error> {
        match (self.decode("batch"), self.decode::<String>("batch")) {
            (None, _) => Ok(None),
            (Some(Ok(rounds)), _) => Ok(Some(Batch::Rounds(rounds))),
            (_, Some(Ok(word))) if word == "auto" => Ok(Some(Batch::Auto)),
            _ => Err(self.refusal("batch", "`batch` must be a whole number of rounds, or \"auto\"".into())),
        }
    }
}

/// A number as an integer, if it is one. serde reads an integer as either, and a float only as a float.
pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 9e18).then_some(number as i64)
}

/// "unknown `what` `given`", with the nearest of the valid names if one is near, and all of them.
pub fn unknown<'a>(what: &str, given: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let lowered = given.to_lowercase();
    let scored = valid.iter().map(|name| (strsim::normalized_damerau_levenshtein(&lowered, name), name));
    let nearest = scored.filter(|(likeness, _)| *likeness >= 0.6).max_by(|one, other| one.0.total_cmp(&other.0));
    let hint = nearest.map_or(String::new(), |(_, name)| format!(" (did you mean `{name}`?)"));
    format!("unknown {what} `{given}`{hint}; the valid ones are {}", valid.join(", "))
}

/// serde's message, without Rust's names for types.
fn in_plain_words(message: &str) -> String {
    const WHOLE: &str = "a whole number, 0 or more";
    const NAMES: [(&str, &str); 5] = [
        ("u64", WHOLE),
        ("usize", WHOLE),
        ("f64", "a number"),
        ("a boolean", "true or false"),
        ("a sequence", "a list in [brackets]"),
    ];
    let plain = |(name, words)| Some(format!("{}{words}", message.trim().strip_suffix(name)?));
    NAMES.into_iter().find_map(plain).unwrap_or(message.trim().into())
}
