//! The `sidelong` command, as a library function.
//!
//! Call [`main`] with a [`Registry`] that holds your own learners, adversaries, graphs or decision sets, and your
//! program is `sidelong` with those added: experiment files, sweeps, reports, resume and shards. The four layers are
//! re-exported, so this is the only Sidelong crate that such a program needs.
//!
//! ```
//! use sidelong::eval::{Kind, Registry};
//! use sidelong::graphs::generate;
//!
//! let triangle = Kind::new("triangle", "Three actions that show each other");
//! let registry = Registry::standard().with_graph(triangle, |_, _| Ok(generate::cycle(3)?));
//! // A program ends with `sidelong::main(&registry)`, which reads the process's own arguments.
//! let status = sidelong::main_with(&registry, ["sidelong", "list"]);
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

// The floors, from the ground up. Each imports only from those listed before it, as xtask/tests/layers.rs checks.

mod failure;

mod reading;

mod graph;

mod list;

mod table_experiment;

mod ranking;

mod run;

mod merge;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use failure::Failure;
pub use sidelong_adversaries as adversaries;
pub use sidelong_algorithms as algorithms;
pub use sidelong_eval as eval;
use sidelong_eval::Registry;
pub use sidelong_graphs as graphs;

/// Bandits with feedback graphs and switching costs, and combinatorial semi-bandits.
#[derive(Parser)]
#[command(name = "sidelong", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an experiment file, a loss table, or with neither a built-in example
    Run(Box<run::Arguments>),
    /// Join shards into what one run would have written
    Merge(merge::Arguments),
    /// Find a graph's domination number γ and independence number α, and what they guarantee a learner
    Graph(Box<graph::Arguments>),
    /// List every kind that an experiment can name, with its parameters and its guarantee
    List,
}

/// Runs the command on the process's arguments. The status is 0 on success, 2 for bad usage or input, and otherwise 1.
pub fn main(registry: &Registry) -> ExitCode {
    main_with(registry, std::env::args_os())
}

/// Runs the command on these arguments, the first of which is the program's name.
pub fn main_with(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let command = match Arguments::try_parse_from(arguments.into_iter().map(Into::into)) {
        Ok(arguments) => arguments.command,
        Err(usage) => {
            usage.print().ok();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    let output = match command {
        Command::Run(arguments) => run::run(&arguments, registry),
        Command::Merge(arguments) => merge::merge(&arguments),
        Command::Graph(arguments) => graph::graph(&arguments),
        Command::List => Ok(list::list(registry)),
    };
    match output.and_then(|output| print(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

/// Parses a length of time. One too long to hold, such as `inf`, never runs out.
fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("expected a number of seconds, at least 0"),
    }
}

/// Writes a command's result. A reader that has gone away, as `head` does, is no failure.
fn print(output: &str) -> Result<(), Failure> {
    // Names from a file or an experiment must not steer the terminal.
    let output = output.split('\n').map(sidelong_text::printable).collect::<Vec<_>>().join("\n");
    match io::stdout().write_all(output.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::other(error)),
        _ => Ok(()),
    }
}

/// Writes to standard error, if that can be done. The text may quote a file, so control characters are escaped.
fn tell(text: &str) {
    for line in text.split('\n') {
        writeln!(io::stderr(), "{}", sidelong_text::printable(line)).ok();
    }
}
