//! How a reader's options are set by name. Flags, an experiment's keys and Python's keywords are all made from these.

use std::fmt::Display;
use std::str::FromStr;

/// One option among a reader's options `O`.
pub struct Key<O> {
    /// What it is called.
    pub name: &'static str,
    /// What it means, for `--help` and `sidelong list`.
    pub about: &'static str,
    /// Its type, and what sets it.
    pub takes: Takes<O>,
}

impl<O> Key<O> {
    /// The key for a [`Separator`](crate::Separator).
    pub const fn separator(set: fn(&mut O, &str) -> Result<(), String>) -> Self {
        let about = "what separates the cells: one mark, or comma, semicolon, bar, tab or space; recognised by default";
        Self { name: "separator", about, takes: Takes::Word("S", set) }
    }

    /// The key for a [`Header`](crate::Header).
    pub const fn header(set: fn(&mut O, &str) -> Result<(), String>) -> Self {
        let about = "whether there is a header: yes, no, or its line's number; recognised by default";
        Self { name: "header", about, takes: Takes::Word("H", set) }
    }
}

/// The type of an option's value, and what sets it or says what is wrong. The text stands for the value in `--help`.
pub enum Takes<O> {
    /// True or false.
    Switch(fn(&mut O, bool)),
    /// A whole number.
    Count(fn(&mut O, usize)),
    /// A word, a name or a number, as it would be typed.
    Word(&'static str, fn(&mut O, &str) -> Result<(), String>),
    /// Columns, each by its heading or by its number from 1.
    Columns(&'static str, fn(&mut O, Vec<String>) -> Result<(), String>),
}

/// Sets an option from a word.
pub fn set_parsed<T: FromStr<Err: Display>>(option: &mut Option<T>, word: &str) -> Result<(), String> {
    word.parse().map(|value| *option = Some(value)).map_err(|cause: T::Err| cause.to_string())
}

/// Sets an option from one of these words.
pub fn set_chosen<T: Copy>(option: &mut Option<T>, word: &str, choices: &[(&str, T)]) -> Result<(), String> {
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word));
    let words = || choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
    chosen.map(|choice| *option = Some(choice.1)).ok_or_else(|| format!("it must be one of {}", words()))
}

/// Sets an option from a list of columns, if it has as many as it should.
pub fn set_columns<const N: usize>(option: &mut Option<[String; N]>, columns: Vec<String>) -> Result<(), String> {
    let miscounted = |_| format!("give {N} columns, by heading or by number from 1");
    columns.try_into().map(|columns| *option = Some(columns)).map_err(miscounted)
}
