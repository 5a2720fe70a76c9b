//! What separates cells, and how that is told from a file's first lines.

use std::str::FromStr;

use crate::{Fault, ReadError, decimal};

/// What separates a row's cells. It is parsed from one mark of ASCII punctuation, or from `comma`, `semicolon`, `bar`,
/// `tab` or `space`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Separator(pub(crate) u8);

/// The separators that are looked for. Where a line fits several, it speaks for the earliest.
const USUAL: [(char, &str); 5] = [('\t', "tab"), (';', "semicolon"), ('|', "bar"), (',', "comma"), (' ', "space")];

impl Separator {
    /// `,`
    pub const COMMA: Self = Self(b',');
    /// `;`
    pub const SEMICOLON: Self = Self(b';');
    /// One tab.
    pub const TAB: Self = Self(b'\t');
    /// Any run of spaces and tabs.
    pub const SPACE: Self = Self(b' ');

    /// The mark itself.
    pub fn mark(self) -> char {
        self.0.into()
    }

    /// The separator that Excel's `sep=` line gives, or else that of a header, or else that of most lines.
    pub(crate) fn find(text: &str, is_header: impl Fn(&[&str]) -> bool) -> Result<Self, ReadError> {
        if let Some(Ok(given)) = text.lines().next().and_then(|line| Some(line.strip_prefix("sep=")?.parse())) {
            return Ok(given);
        }
        // What lies within quotation marks, or in the dictionary with which networkx ends a line, separates nothing.
        let bare = |line: &str| {
            let line = &line[..line.floor_char_boundary(1 << 12)];
            let (mut is_quoted, mut may_open) = (false, true);
            let hide = |letter: char| {
                // A mark within a cell, as in `6" pipe`, opens nothing.
                let is_mark = letter == '"' && (is_quoted || may_open);
                (is_quoted, may_open) = (is_quoted != is_mark, is_mark || is_usual(letter));
                (!is_mark).then_some(if is_quoted && is_usual(letter) { '_' } else { letter })
            };
            line.split(" {").next().unwrap_or_default().chars().filter_map(hide).collect()
        };
        let lines = text.lines().filter(|line| !line.trim_start_matches(is_usual).is_empty());
        let plain = lines.clone().filter(|line| !line.trim_start().starts_with(['#', '%']));
        let mut sample: Vec<String> = plain.take(50).map(bare).collect();
        if sample.is_empty() {
            sample = lines.take(50).map(bare).collect();
        }
        let mut votes = USUAL.map(|(mark, _)| (0, mark));
        for (place, line) in sample.iter().enumerate() {
            let cuts = USUAL.map(|(mark, _)| cut(line, mark));
            let clean = cuts.iter().position(|cells| cells.len() > 1 && cells[..2].iter().all(|cell| is_clean(cell)));
            // `a b 0,5` has no comma but a decimal one.
            let is_spaced = cuts[4].len() > 2 && cuts[4].iter().all(|cell| is_clean(cell));
            let clean = clean.map(|kind| if kind == 3 && is_spaced { 4 } else { kind });
            if let (Some(kind), Some(next)) = (clean, sample.get(place + 1))
                && cut(next, USUAL[kind].0).len() >= cuts[kind].len()
                && is_header(&cuts[kind])
            {
                return Ok(Self(USUAL[kind].0 as u8));
            }
            let speaks_for = |&kind: &usize| clean.map_or(kind < 4 && cuts[kind].len() > 1, |clean| clean == kind);
            (0..5).filter(speaks_for).for_each(|kind| votes[kind].0 += 2 * place.min(3) + 2);
        }
        // Titles come first, so the first lines have counted for less.
        votes.sort_by_key(|&(votes, _)| std::cmp::Reverse(votes));
        match votes {
            [(most, one), (next, other), ..] if most == next && most > 0 && one != '\t' && other != ' ' => {
                Err(Fault::Ambiguous.because(format!("the cells may be separated by `{one}` or by `{other}`")))
            }
            [(most, mark), ..] => Ok(if most > 0 { Self(mark as u8) } else { Self::SPACE }),
        }
    }
}

fn is_usual(mark: char) -> bool {
    USUAL.iter().any(|usual| usual.0 == mark)
}

fn cut(line: &str, mark: char) -> Vec<&str> {
    if mark == ' ' { line.split_whitespace().collect() } else { line.split(mark).map(str::trim).collect() }
}

/// Whether a cell shows no sign of being several. A comma may be a decimal mark or, before a space, part of a phrase.
fn is_clean(cell: &str) -> bool {
    let numbers = cell.split_whitespace().take(2).filter(|word| decimal(word.trim_end_matches(',')).is_some());
    let is_joined = cell.contains(['\t', ';', '|']) || cell.split(',').skip(1).any(|after| !after.starts_with(' '));
    decimal(cell.trim_end_matches('%')).is_some() || !is_joined && numbers.count() < 2
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let named = USUAL.iter().find(|usual| usual.1.eq_ignore_ascii_case(word));
        match (named, word.as_bytes()) {
            (Some(&(mark, _)), _) => Ok(Self(mark as u8)),
            (_, b"\\t") => Ok(Self::TAB),
            (_, &[mark]) if mark.is_ascii_punctuation() && mark != b'"' || is_usual(mark.into()) => Ok(Self(mark)),
            _ => Err("a separator is one mark of punctuation, or comma, semicolon, bar, tab or space"),
        }
    }
}
