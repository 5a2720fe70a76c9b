//! The flags that say how a file is read.

use std::str::FromStr;

use sidelong_graphs::read::{Format, Header, ReadOptions, Separator};
use toml::{Table, Value};

/// A flag's value, with its spelling for an experiment's text.
#[derive(Clone)]
pub(crate) struct Spelt<T>(T, String);

impl<T: FromStr> FromStr for Spelt<T> {
    type Err = T::Err;

    fn from_str(word: &str) -> Result<Self, T::Err> {
        Ok(Self(word.parse()?, word.into()))
    }
}

fn spelling<T>(flag: &Option<Spelt<T>>) -> Option<Value> {
    flag.as_ref().map(|flag| flag.1.clone().into())
}

fn columns<const N: usize>(text: &str) -> Result<[String; N], String> {
    let names: Vec<String> = text.split(',').map(|name| name.trim().into()).collect();
    names.try_into().map_err(|_| format!("give {N} headings or numbers, with commas between them"))
}

fn given<const N: usize>(keys: [(&str, Option<Value>); N]) -> Table {
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// The flags for a graph's file. Each command has a `graph` argument that names it.
#[derive(clap::Args)]
#[group(id = "graph-flags", requires = "graph")]
pub(crate) struct GraphFlags {
    /// Read a pair `u v` as "u shows v" only
    #[arg(long)]
    directed: bool,
    /// edges, adjlist, matrix, dimacs, pace, metis, mtx, graphml or gml [default: recognised from the contents]
    #[arg(long, value_name = "F")]
    format: Option<Spelt<Format>>,
    /// What separates the graph's cells: one mark, or comma, semicolon, bar, tab or space [default: recognised]
    #[arg(long, value_name = "S")]
    graph_separator: Option<Spelt<Separator>>,
    /// Whether the graph's file has a header: yes, no, or its line's number [default: recognised]
    #[arg(long, value_name = "H")]
    graph_header: Option<Spelt<Header>>,
    /// The columns of an edge's ends, by heading or by number from 1 [default: recognised]
    #[arg(long, value_name = "FROM,TO", value_parser = columns::<2>)]
    ends: Option<[String; 2]>,
    /// A column in which 0 means that the row is no edge
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The attribute that names the vertices in GraphML or GML, such as id or label
    #[arg(long, value_name = "ATTRIBUTE")]
    names: Option<String>,
    /// The vertices that do not show their own loss: `unlisted` takes the loops as the file lists them [default: none]
    #[arg(long, value_name = "WHICH", value_parser = ["unlisted", "all"])]
    pub(crate) blind: Option<String>,
}

impl GraphFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        let options = ReadOptions::new().with_directed(self.directed).with_format(self.format.as_ref().map(|it| it.0));
        let options = self.graph_separator.iter().fold(options, |options, flag| options.with_separator(flag.0));
        let options = self.graph_header.iter().fold(options, |options, flag| options.with_header(flag.0));
        let options = self.ends.iter().fold(options, |options, [from, to]| options.with_ends(from, to));
        self.names.iter().fold(self.weight.iter().fold(options, ReadOptions::with_weight), ReadOptions::with_names)
    }

    /// The same as keys of `[graph]`.
    pub(crate) fn keys(&self) -> Table {
        given([
            ("directed", self.directed.then_some(true.into())),
            ("format", spelling(&self.format)),
            ("separator", spelling(&self.graph_separator)),
            ("header", spelling(&self.graph_header)),
            ("ends", self.ends.as_ref().map(|ends| ends.to_vec().into())),
            ("weight", self.weight.clone().map(Value::from)),
            ("names", self.names.clone().map(Value::from)),
            ("blind", self.blind.clone().map(Value::from)),
        ])
    }
}

/// The flags for a loss table's file.
#[derive(clap::Args)]
#[group(id = "table-flags", requires = "losses")]
pub(crate) struct TableFlags {
    /// What separates the table's cells: one mark, or comma, semicolon, bar, tab or space [default: recognised]
    #[arg(long, value_name = "S")]
    separator: Option<Spelt<Separator>>,
    /// Whether the table has a header: yes, no, or its line's number [default: recognised]
    #[arg(long, value_name = "H")]
    header: Option<Spelt<Header>>,
    /// The decimal mark; the other may then separate thousands [default: recognised]
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
    /// The columns that are no actions, by heading or by number from 1, or `none` [default: recognised]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    labels: Option<Vec<String>>,
    /// The table has a row for each round and action, with these three columns [default: recognised]
    #[arg(long, value_name = "ROUND,ACTION,LOSS", value_parser = columns::<3>, conflicts_with_all = ["wide", "labels"])]
    long: Option<[String; 3]>,
    /// The table has a row for each round, even if it looks like long form or a log
    #[arg(long)]
    wide: bool,
    /// Read this many rows below the header, and leave out the rest [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rows: Option<u32>,
}

impl TableFlags {
    /// As keys of `[adversary]`.
    pub(crate) fn keys(&self) -> Table {
        let labels = self.labels.as_deref().map(|labels| match labels {
            [only] if only == "none" => Vec::new(),
            _ => labels.iter().map(|label| label.trim()).collect(),
        });
        given([
            ("separator", spelling(&self.separator)),
            ("header", spelling(&self.header)),
            ("decimal", self.decimal.clone().map(Value::from)),
            ("labels", labels.map(Value::from)),
            ("long", self.long.as_ref().map(|long| long.to_vec().into())),
            ("wide", self.wide.then_some(true.into())),
            ("rows", self.rows.map(Value::from)),
        ])
    }
}
