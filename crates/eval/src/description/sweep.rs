//! Turns `[sweep]` into one variant of the experiment for each combination.

use toml::{Table, Value};

use super::error::unknown;
use crate::{ExperimentError, ExperimentFile};

/// The most combinations in a sweep.
const MAX_POINTS: usize = 100_000;

/// The keys that a kind of learner takes, if the kind is known.
type KeysOf<'a> = &'a dyn Fn(&str) -> Option<Vec<String>>;

/// The experiment at one point of its sweep.
#[derive(Debug, Clone)]
pub(crate) struct Variant {
    pub(crate) table: Table,
    /// Each swept key with its value here, as results show them.
    pub(crate) swept: Vec<(String, String)>,
    /// The path of each value that the sweep set, with the path of the key that set it.
    origins: Vec<(String, String)>,
}

impl Variant {
    /// The path in the file that the value at `path` came from.
    pub(crate) fn origin<'a>(&'a self, path: &'a str) -> &'a str {
        let covers = |set: &str| path.strip_prefix(set).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.origins.iter().rev().find(|(set, _)| covers(set)).map_or(path, |(_, origin)| origin)
    }
}

/// Every combination, with the last key in the file changing fastest. With no sweep there is one.
pub(crate) fn variants(file: &ExperimentFile, keys_of: KeysOf<'_>) -> Result<Vec<Variant>, ExperimentError> {
    let mut table = file.table.clone();
    let mut lists = Vec::new();
    match table.remove("sweep") {
        Some(Value::Table(sweep)) => flatten(sweep, "", &mut lists),
        Some(_) => return Err(file.error("sweep", "`sweep` must be a table of lists")),
        None => {}
    }
    lists.sort_by_key(|(key, _)| file.offset(&format!("sweep.{key}")));
    let count = |(_, list): &(String, Value)| list.as_array().map_or(1, Vec::len);
    if lists.iter().map(count).fold(1, usize::saturating_mul) > MAX_POINTS {
        return Err(file.error("sweep", format!("the sweep has more than the limit of {MAX_POINTS} combinations")));
    }
    let mut variants = vec![Variant { table, swept: Vec::new(), origins: Vec::new() }];
    for (key, list) in lists {
        let origin = format!("sweep.{key}");
        let refuse = |cause: String| file.error(&origin, format!("sweeping `{key}`: {cause}"));
        let values = checked_values(&key, &list, file).map_err(refuse)?;
        let mut widened = Vec::with_capacity(variants.len() * values.len());
        for variant in &variants {
            if variant.swept.iter().any(|(earlier, _)| *earlier == key || earlier.starts_with(&format!("{key}."))) {
                return Err(refuse("it would undo an earlier key of the sweep".into()));
            }
            for (value, shown) in &values {
                let mut variant = variant.clone();
                let paths = set(&mut variant.table, &key, value, keys_of).map_err(refuse)?;
                variant.origins.extend(paths.into_iter().map(|path| (path, origin.clone())));
                variant.swept.push((key.clone(), shown.clone()));
                widened.push(variant);
            }
        }
        variants = widened;
    }
    Ok(variants)
}

/// `graph.leaves = […]` without quotes is a nested table, and means the same as with them.
fn flatten(table: Table, prefix: &str, lists: &mut Vec<(String, Value)>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => flatten(inner, &format!("{prefix}{key}."), lists),
            list => lists.push((format!("{prefix}{key}"), list)),
        }
    }
}

/// A key's values, each with its text.
fn checked_values<'a>(key: &str, list: &'a Value, file: &ExperimentFile) -> Result<Vec<(&'a Value, String)>, String> {
    match key {
        "horizons" => return Err("it is a list already, and every horizon runs".into()),
        "repeats" | "version" | "learners" => return Err("it must be the same at every point".into()),
        "seed" if file.seed.is_some() => return Err("another seed was given in its place".into()),
        _ if key.split('.').count() > 16 => return Err("no parameter is nested so deeply".into()),
        _ => {}
    }
    let values = list.as_array().filter(|values| !values.is_empty()).ok_or("give a list of one value or more")?;
    let shown: Vec<String> = values.iter().map(|value| value.as_str().map_or(value.to_string(), Into::into)).collect();
    match super::first_repeat(&shown) {
        Some(repeated) => Err(format!("{repeated} is listed twice")),
        None => Ok(values.iter().zip(shown).collect()),
    }
}

/// Sets a dotted key, and returns the paths that were set.
fn set(top: &mut Table, key: &str, value: &Value, keys_of: KeysOf<'_>) -> Result<Vec<String>, String> {
    if let Some(rest) = key.strip_prefix("learners.") {
        return set_in_learners(top, rest, value, keys_of);
    }
    let (mut table, mut rest) = (top, key);
    while let Some((outer, inner)) = rest.split_once('.') {
        let entry = table.entry(outer).or_insert_with(|| Table::new().into());
        (table, rest) = (entry.as_table_mut().ok_or_else(|| format!("`{outer}` is not a table"))?, inner);
    }
    table.insert(rest.into(), value.clone());
    Ok(vec![key.into()])
}

/// `LABEL.PARAMETER` sets one learner's parameter, and `PARAMETER` that of every learner whose kind has it.
fn set_in_learners(top: &mut Table, key: &str, value: &Value, keys_of: KeysOf<'_>) -> Result<Vec<String>, String> {
    let (label, parameter) = key.rsplit_once('.').map_or((None, key), |(label, parameter)| (Some(label), parameter));
    let (mut paths, mut valid) = (Vec::new(), Vec::new());
    let learners = top.get_mut("learners").and_then(Value::as_array_mut).into_iter().flatten();
    for (index, learner) in learners.enumerate().filter_map(|(index, item)| Some((index, item.as_table_mut()?))) {
        let text = |key| learner.get(key).and_then(Value::as_str).map(String::from);
        let kind = text("kind").unwrap_or_default();
        let (wanted, offered) = match label {
            Some(label) => (label, vec![text("label").unwrap_or(kind)]),
            // An unknown kind takes the key, and is refused for its own fault later.
            None => (parameter, keys_of(&kind).unwrap_or_else(|| vec![parameter.into()])),
        };
        if offered.iter().any(|offered| offered == wanted) {
            learner.insert(parameter.into(), value.clone());
            paths.push(format!("learners.{index}.{parameter}"));
        }
        valid.extend(offered);
    }
    valid.sort();
    valid.dedup();
    let what = if label.is_some() { "learner" } else { "parameter" };
    if paths.is_empty() {
        Err(unknown(what, label.unwrap_or(parameter), valid.iter().map(String::as_str)))
    } else {
        Ok(paths)
    }
}
