//! Turns `[sweep]` into one variant of the experiment for each combination.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use toml::{Table, Value};

use super::{Digest, unknown, word};
use crate::{ExperimentError, ExperimentFile};

/// The most combinations in a sweep.
const MAX_POINTS: usize = 100_000;

/// The most keys in a sweep.
const MAX_KEYS: usize = 10_000;

/// The keys that a kind of learner takes, if the kind is known.
pub(crate) type KeysOf<'a> = &'a dyn Fn(&str) -> Option<Vec<String>>;

/// The experiment at one point of its sweep.
#[derive(Debug)]
pub(crate) struct Variant {
    pub(crate) table: Table,
    /// Each swept key with its value here, as results show them.
    pub(crate) swept: Vec<(String, String)>,
    /// The path of each value that the sweep set, with the path of the key that set it.
    origins: Vec<(String, String)>,
    /// The digests that have been asked for, by their tables' paths.
    digests: Mutex<HashMap<String, Digest>>,
}

impl Variant {
    /// The path in the file that the value at `path` came from.
    pub(crate) fn origin<'a>(&'a self, path: &'a str) -> &'a str {
        let covers = |set: &str| path.strip_prefix(set).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.origins.iter().rev().find(|(set, _)| covers(set)).map_or(path, |(_, origin)| origin)
    }

    /// Says which point of the sweep an error is at.
    pub(crate) fn name_in(&self, error: ExperimentError) -> ExperimentError {
        let pairs = Vec::from_iter(self.swept.iter().map(|(key, value)| format!("{key} = {value}")));
        if pairs.is_empty() { error } else { error.in_part(format!("with {}", pairs.join(", "))) }
    }

    /// The digest of `table`, which is at `path`. It is worked out once.
    pub(super) fn digest(&self, path: &str, table: &Table) -> Digest {
        let mut digests = self.digests.lock().unwrap_or_else(PoisonError::into_inner);
        *digests.entry(path.into()).or_insert_with(|| Digest::of(table, &[]))
    }
}

/// The points of a sweep, any of which can be made from its number. With no `[sweep]` there is one.
#[derive(Debug)]
pub(crate) struct Sweep {
    /// In the file's order.
    keys: Vec<SweptKey>,
    pub(crate) points: usize,
    /// The places of the keys that `worst_over` names, and of those that move with them.
    pub(crate) worst_over: Vec<usize>,
}

#[derive(Debug)]
struct SweptKey {
    name: String,
    /// Each value, with its text.
    values: Vec<(Value, String)>,
    /// The first of the keys that move together with it, which may be itself.
    axis: usize,
    /// How many points pass before it takes its next value.
    stride: usize,
}

impl Sweep {
    pub(crate) fn new(file: &ExperimentFile) -> Result<Self, ExperimentError> {
        let mut table = match file.table.get("sweep") {
            Some(Value::Table(sweep)) => sweep.clone(),
            Some(_) => return Err(file.error("sweep", "`sweep` must be a table of lists")),
            None => Table::new(),
        };
        let (together, worst_over, mut lists) = (table.remove("together"), table.remove("worst_over"), Vec::new());
        flatten(table, "", &mut lists);
        lists.sort_by_key(|(key, _)| file.offset(&format!("sweep.{key}")));
        if lists.len() > MAX_KEYS {
            return Err(file.error("sweep", format!("the sweep has more than the limit of {MAX_KEYS} keys")));
        }
        let mut keys: Vec<SweptKey> = Vec::new();
        for (name, list) in lists {
            let values = checked_values(&name, list, file).map_err(|cause| refusal(file, &name, cause))?;
            let inside = format!("{name}.");
            if keys.iter().any(|earlier| earlier.name == name || earlier.name.starts_with(&inside)) {
                return Err(refusal(file, &name, "it would undo an earlier key of the sweep".into()));
            }
            keys.push(SweptKey { name, values, axis: keys.len(), stride: 0 });
        }
        if let Some(together) = together {
            link(&mut keys, together).map_err(|cause| file.error("sweep.together", cause))?;
        }
        let mut points = 1usize;
        for axis in (0..keys.len()).rev() {
            let mut linked: Vec<&mut SweptKey> = keys.iter_mut().filter(|key| key.axis == axis).collect();
            let Some(steps) = linked.first().map(|key| key.values.len()) else { continue };
            let shown = |step: usize| linked.iter().map(|key| &*key.values[step].1).collect::<Vec<_>>();
            if let Some(repeated) = super::first_repeat(&Vec::from_iter((0..steps).map(shown))) {
                return Err(refusal(file, &linked[0].name, format!("{} is listed twice", repeated.join(" with "))));
            }
            linked.iter_mut().for_each(|key| key.stride = points);
            points = points.saturating_mul(steps);
        }
        if points > MAX_POINTS {
            return Err(file.error("sweep", format!("the sweep has more than the limit of {MAX_POINTS} combinations")));
        }
        let worst_over = worst_over.map(|names| moving_with(&keys, names)).transpose();
        let worst_over = worst_over.map_err(|cause| file.error("sweep.worst_over", cause))?.unwrap_or_default();
        Ok(Self { keys, points, worst_over })
    }

    /// A number for each swept key, which is the same for keys that move together.
    pub(crate) fn axes(&self) -> Vec<usize> {
        self.keys.iter().map(|key| key.axis).collect()
    }

    /// The experiment at one point. From point to point, the last key in the file changes fastest.
    pub(crate) fn variant(
        &self,
        file: &ExperimentFile,
        point: usize,
        keys_of: KeysOf<'_>,
    ) -> Result<Variant, ExperimentError> {
        let unswept = file.table.iter().filter(|(key, _)| *key != "sweep");
        let mut table = unswept.map(|(key, value)| (key.clone(), value.clone())).collect();
        let (mut swept, mut origins) = (Vec::new(), Vec::new());
        for SweptKey { name, values, stride, .. } in &self.keys {
            let (value, shown) = &values[point / stride % values.len()];
            let paths = set(&mut table, name, value, keys_of).map_err(|cause| refusal(file, name, cause))?;
            origins.extend(paths.into_iter().map(|path| (path, format!("sweep.{name}"))));
            swept.push((name.clone(), shown.clone()));
        }
        Ok(Variant { table, swept, origins, digests: Mutex::default() })
    }
}

fn refusal(file: &ExperimentFile, key: &str, cause: String) -> ExperimentError {
    file.error(&format!("sweep.{key}"), format!("sweeping `{key}`: {cause}"))
}

fn places_of(keys: &[SweptKey], names: &[String]) -> Result<Vec<usize>, String> {
    let known = || keys.iter().map(|key| key.name.as_str());
    let place =
        |name: &String| known().position(|known| known == name).ok_or_else(|| unknown("swept key", name, known()));
    names.iter().map(place).collect()
}

/// The places of the keys that are named, and of any that move together with one of them.
fn moving_with(keys: &[SweptKey], names: Value) -> Result<Vec<usize>, String> {
    let names: Vec<String> = names.clone().try_into().map(|name| vec![name]).or(names.try_into()).unwrap_or_default();
    if names.is_empty() {
        return Err("`worst_over` must be a list of swept keys in quotes".into());
    }
    let axes = Vec::from_iter(places_of(keys, &names)?.into_iter().map(|place| keys[place].axis));
    Ok((0..keys.len()).filter(|&place| axes.contains(&keys[place].axis)).collect())
}

/// Puts each group of keys in `together` on one axis.
fn link(keys: &mut [SweptKey], together: Value) -> Result<(), String> {
    let groups: Vec<Vec<String>> = (together.clone().try_into().map(|group| vec![group]).or(together.try_into()))
        .map_err(|_| "`together` must be a list of swept keys in quotes, or a list of such lists")?;
    if let Some(name) = super::first_repeat(&groups.concat()) {
        return Err(format!("`together` has `{name}` twice"));
    }
    for group in groups {
        let places = places_of(keys, &group)?;
        let Some(&axis) = places.iter().min() else { continue };
        for place in places {
            let [(first, needed), (name, given)] = [axis, place].map(|key| (&keys[key].name, keys[key].values.len()));
            if given != needed {
                return Err(format!("`{first}` has {needed} values and `{name}` has {given}, so they cannot pair off"));
            }
            keys[place].axis = axis;
        }
    }
    Ok(())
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
fn checked_values(key: &str, list: Value, file: &ExperimentFile) -> Result<Vec<(Value, String)>, String> {
    match key {
        "horizons" => return Err("it is a list already, and every horizon runs".into()),
        "repeats" | "version" | "learners" => return Err("it must be the same at every point".into()),
        _ if key.split('.').next() == Some("record") => return Err("it must be the same at every point".into()),
        "seed" if file.seed.is_some() => return Err("another seed was given in its place".into()),
        _ if key.split('.').count() > 16 => return Err("no parameter is nested so deeply".into()),
        _ => {}
    }
    match list {
        Value::Array(values) if !values.is_empty() => {
            Ok(values.iter().map(|value| (value.clone(), word(value))).collect())
        }
        _ => Err("give a list of one value or more".into()),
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
