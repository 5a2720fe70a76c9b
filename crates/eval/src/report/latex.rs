//! The ranking as LaTeX, which needs no package.

use super::{Ranking, text};
use crate::Results;

/// A `tabular` for each point of the sweep, with every learner.
pub(super) fn rankings(results: &Results) -> String {
    let mut latex = String::from("% Means over repeats, plus or minus one standard error, at the longest horizon.\n");
    for ranking in Ranking::all(results) {
        let figures = |series| ranking.figures(series).into_iter().map(|figure| format!(" & {}", in_maths(&figure)));
        let columns = ranking.columns();
        latex += &format!("\n% {}\n\\begin{{tabular}}{{l{}}}\n", ranking.title(), "r".repeat(columns.len()));
        latex += &format!("\\hline\nlearner & {} \\\\\n\\hline\n", columns.join(" & "));
        for &series in &ranking.ranked {
            // The braces keep a leading [ or * from being read as part of the \\ before it.
            latex += &format!("{{{}}}{} \\\\\n", escaped(series.label()), figures(series).collect::<String>());
        }
        latex += "\\hline\n\\end{tabular}\n";
    }
    latex
}

/// A figure such as `7,613 ± 63` or `2.000e20`.
fn in_maths(figure: &str) -> String {
    let number = |number: &str| match number.split_once('e') {
        Some((digits, power)) => format!("{digits} \\times 10^{{{power}}}"),
        None => number.replace(',', "{,}"),
    };
    let parts: Vec<String> = figure.split(" ± ").map(number).collect();
    if figure.is_empty() { String::new() } else { format!("${}$", parts.join(" \\pm ")) }
}

/// The text with nothing in it that TeX would act on, or would join into another character.
fn escaped(label: &str) -> String {
    let (mut latex, mut previous) = (String::new(), ' ');
    for character in text::one_line(label).chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            '\\' => latex += "\\textbackslash{}",
            '~' => latex += "\\textasciitilde{}",
            '^' => latex += "\\textasciicircum{}",
            '<' => latex += "\\textless{}",
            '>' => latex += "\\textgreater{}",
            '|' => latex += "\\textbar{}",
            '`' => latex += "\\textasciigrave{}",
            '"' => latex += "\\texttt{\\char34}",
            '-' | '\'' | ',' if previous == character => latex.extend(['{', '}', character]),
            _ => latex.push(character),
        }
        previous = character;
    }
    latex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_figures_are_mathematics() {
        assert_eq!(
            escaped("a_b & 5% $x^2$ \\input{#1}\n~--"),
            r"a\_b \& 5\% \$x\textasciicircum{}2\$ \textbackslash{}input\{\#1\} \textasciitilde{}-{}-"
        );
        assert_eq!(
            ["-7,613 ± 63", "2.000e20", ""].map(in_maths),
            [r"$-7{,}613 \pm 63$", r"$2.000 \times 10^{20}$", ""]
        );
    }
}
