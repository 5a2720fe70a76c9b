//! What a cell holds, and how it is shown.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Whether a cell is a whole number with no sign.
#[inline]
pub fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// A finite number, written with a decimal point or comma.
pub fn decimal(cell: &str) -> Option<f64> {
    let with_comma = || cell.replacen(',', ".", 1).parse().ok().filter(|_| cell.trim_matches(',') == cell);
    cell.parse().ok().or_else(with_comma).filter(|value: &f64| value.is_finite())
}

/// A number other than NaN. It may have a decimal comma, a typeset minus or a per cent sign, or be true or false.
#[inline]
pub fn number(cell: &str) -> Option<f64> {
    let respelt = || {
        let truth = ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word));
        truth.map(|truth| truth as f64).or_else(|| {
            let plain = cell.replace('\u{2212}', "-");
            decimal(&plain.strip_suffix('%').map(|hundredths| format!("{}e-2", hundredths.trim_end())).unwrap_or(plain))
        })
    };
    cell.parse().ok().or_else(respelt).filter(|value: &f64| !value.is_nan())
}

/// Whether a cell is text, and not a [`number`] or one of the usual ways to say that one is missing.
pub fn is_word(cell: &str) -> bool {
    const MISSING: [&str; 13] =
        ["", "-", "none", "#ref!", "?", "na", "n/a", "nan", "<na>", "null", "#n/a", "#div/0!", "#value!"];
    number(cell).is_none() && !MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

/// Whether a terminal would obey a character, or let it reorder the line.
fn is_control(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character shows as nothing: a soft hyphen, a joiner, a selector, a byte-order mark.
fn is_invisible(letter: char) -> bool {
    matches!(letter as u32, 0xad | 0x34f | 0x180e | 0x200b..=0x200d | 0x2060..=0x2064 | 0xfe00..=0xfe0f | 0xfeff)
}

fn escaped(text: &str, is_hidden: impl Fn(char) -> bool) -> String {
    let show = |letter: char| if is_hidden(letter) { letter.escape_default().to_string() } else { letter.into() };
    if text.contains(&is_hidden) { text.chars().map(show).collect() } else { text.into() }
}

/// The text on one line, with an escape such as `\u{1b}` for each control character and each mark of direction.
pub fn printable(text: &str) -> String {
    escaped(text, is_control)
}

/// A piece of a file for a message: short, in backticks, with an escape for each character that cannot be seen.
pub fn quote(text: &str) -> String {
    let end = text.char_indices().nth(60).map_or(text.len(), |(end, _)| end);
    let is_hidden =
        |letter: char| is_control(letter) || is_invisible(letter) || letter.is_whitespace() && letter != ' ';
    format!("`{}{}`", escaped(&text[..end].replace('\t', " "), is_hidden), if end < text.len() { "…" } else { "" })
}

/// Returns what finds the place of the one name among `names` that is spelt like a given one. Both are [`folded`], and a
/// space stands for an underscore.
pub fn finder<S: AsRef<str>, I: IntoIterator<Item = S>>(names: I) -> impl Fn(&str) -> Option<usize> + use<S, I> {
    let (loosely, mut places) = (|name: &str| folded(name).replace(' ', "_"), HashMap::new());
    for (place, name) in names.into_iter().enumerate() {
        places.entry(loosely(name.as_ref())).and_modify(|found| *found = None).or_insert(Some(place));
    }
    move |name| *places.get(&loosely(name))?
}

/// A name without what a reader would overlook: letter case, Unicode form, invisible characters, the kind of space,
/// and a full stop at the end or before a comma.
pub fn folded(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.trim_end_matches('.').to_ascii_lowercase();
    }
    let is_seen = |&letter: &char| letter.is_whitespace() || !is_invisible(letter) && !is_control(letter);
    let name = name.chars().filter(is_seen).nfkc().collect::<String>().to_lowercase();
    name.trim_end_matches('.').replace("., ", ", ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A remark on the first two of these distinct names that are the same once [`folded`], with a count of the others.
pub fn look_alikes<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut seen = HashMap::new();
    let mut pairs = names.into_iter().filter_map(|name| Some((seen.insert(folded(name), name)?, name)));
    let ((one, other), more) = (pairs.next()?, pairs.count());
    let how = if one.nfc().eq(other.nfc()) { " (in two Unicode forms)" } else { "" };
    let more = if more > 0 { format!(", as are {more} more pairs") } else { String::new() };
    Some(format!("{} and {} are spelt differently{how}{more}", quote(one), quote(other)))
}
