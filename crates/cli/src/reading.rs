//! The flags that say how a file is read: one for each of its reader's keys.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use sidelong_adversaries::TableOptions;
use sidelong_graphs::read::ReadOptions;
use sidelong_text::{Key, Takes};
use toml::{Table, Value};

/// The options of a file's reader.
pub(crate) trait Reading: Default + 'static {
    const KEYS: &'static [Key<Self>];
    /// The argument that names the file.
    const FILE: &'static str;

    fn flag(key: &'static str) -> &'static str {
        key
    }
}

impl Reading for TableOptions {
    const KEYS: &'static [Key<Self>] = Self::KEYS;
    const FILE: &'static str = "losses";
}

impl Reading for ReadOptions {
    const KEYS: &'static [Key<Self>] = Self::KEYS;
    const FILE: &'static str = "graph";

    /// The table has the plain names.
    fn flag(key: &'static str) -> &'static str {
        match key {
            "separator" => "graph-separator",
            "header" => "graph-header",
            _ => key,
        }
    }
}

/// The flags that were given, as an experiment's keys. They keep their spelling, which run folders digest.
pub(crate) struct Flags<O>(Table, PhantomData<O>);

/// The flags for a loss table's file.
pub(crate) type TableFlags = Flags<TableOptions>;

impl<O> Flags<O> {
    pub(crate) fn keys(&self) -> Table {
        self.0.clone()
    }
}

/// A flag's value, once the reader has accepted it.
fn value<O: Default>(takes: &Takes<O>, word: &str) -> Result<Value, String> {
    match takes {
        Takes::Switch(_) => Ok((word == "true").into()),
        Takes::Count(_) => word.parse::<u32>().map(Value::from).map_err(|_| "give a whole number".into()),
        Takes::Word(_, set) => set(&mut O::default(), word).map(|()| word.into()),
        Takes::Columns(_, set) => {
            let columns = word.split(',').filter(|_| word != "none").map(|column| column.trim().into());
            let columns: Vec<String> = columns.collect();
            set(&mut O::default(), columns.clone()).map(|()| columns.into())
        }
    }
}

impl<O: Reading> Args for Flags<O> {
    fn augment_args(command: Command) -> Command {
        command.args(O::KEYS.iter().map(|key| {
            let (name, help) = (O::flag(key.name), key.about[..1].to_uppercase() + &key.about[1..]);
            let flag = Arg::new(name).long(name).help(help).requires(O::FILE);
            let flag = flag.value_parser(|word: &str| value(&key.takes, word));
            match key.takes {
                Takes::Switch(_) => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
                Takes::Count(_) => flag.value_name("N"),
                Takes::Word(name, _) => flag.value_name(name),
                Takes::Columns(name, _) if name.ends_with("...") => flag.value_name(name).action(ArgAction::Append),
                Takes::Columns(name, _) => flag.value_name(name),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<O: Reading> FromArgMatches for Flags<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        // Only a list of columns can be given twice.
        let join = |one: Value, other| Vec::from_iter([one, other].iter().flat_map(Value::as_array).flatten().cloned());
        let given = |key: &Key<O>| {
            let values = matches.get_many::<Value>(O::flag(key.name))?.cloned();
            Some((key.name.into(), values.reduce(|one, other| join(one, other).into())?))
        };
        Ok(Self(O::KEYS.iter().filter_map(given).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| self.0.extend(flags.0))
    }
}

/// The flags for a graph's file. Each command has a `graph` argument that names it.
#[derive(Args)]
pub(crate) struct GraphFlags {
    #[command(flatten)]
    reading: Flags<ReadOptions>,
    /// The vertices that do not show their own loss: `unlisted` takes the loops as the file lists them [default: none]
    #[arg(long, value_name = "WHICH", value_parser = ["unlisted", "all"], requires = "graph")]
    pub(crate) blind: Option<String>,
}

impl GraphFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        sidelong_eval::options_from(ReadOptions::KEYS, &self.reading.0).expect("the reader accepted each flag")
    }

    /// As keys of `[graph]`.
    pub(crate) fn keys(&self) -> Table {
        self.reading.keys().into_iter().chain(self.blind.clone().map(|which| ("blind".into(), which.into()))).collect()
    }
}
