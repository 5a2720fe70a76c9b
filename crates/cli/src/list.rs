//! `sidelong list`.

use sidelong_eval::{Kind, Registry};

const LEGEND: &str = "\
Every learner also takes `label`, `batch` (a number of rounds, or \"auto\") and `cover` (\"best\" or \"greedy\").
Every fixed graph also takes `blind`: \"all\", or a list of the actions that do not show their own loss.
For a file it may be \"unlisted\": the vertices to which the file gives no loop.
K actions, T rounds, switching cost c, memory m, hubs R, independence number α, and P = 1 + 2c + 2(m − 1).
Bounds are on the mean over runs. Loss regret leaves out the switching costs.
‡ derived for this project, with no peer review. † not checked against its paper.
";

pub(crate) fn list(registry: &Registry) -> String {
    registry.kinds().map(|(key, kinds)| section(key, kinds)).join("\n") + "\n" + LEGEND
}

fn section(key: &str, kinds: &[Kind]) -> String {
    let mut text = match key {
        "learners" => format!("[[{key}]]\n"),
        "switching_cost" => format!("{key} = {{ kind = … }}\n"),
        _ => format!("[{key}]\n"),
    };
    for kind in kinds {
        text += &format!("  {:<24} {}\n", kind.name(), kind.about());
        text.extend(kind.parameters().map(|(key, about)| format!("      {key:<22} {about}\n")));
    }
    text
}
