//! Text from anywhere, made safe for markup and fitted to a space.

/// The text with nothing in it that HTML or XML would act on or refuse.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The text with U+FFFD for each character that XML forbids or a terminal would obey, tabs and line feeds apart.
fn printable(text: &str) -> String {
    let forbidden = |character: char| match character {
        '\n' | '\t' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    };
    text.replace(forbidden, "\u{fffd}")
}

/// A generous guess at the text's width in a sans-serif font of this size: the reader's browser picks the font.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let ems = |character| match character {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' => 0.38,
        'm' | 'w' | 'A'..='Z' => 0.85,
        '\u{2e80}'.. => 1.05,
        _ => 0.62,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// A user's name for something, fit for one line of a page or a terminal.
pub(super) fn name(text: &str) -> String {
    one_line(&shortened(text, 1.0, 60.0))
}

/// A paragraph in lines for a terminal, each with its line feed.
pub(super) fn wrapped(paragraph: &str) -> String {
    const COLUMNS: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n") + "\n"
}

/// Printable text with no tab or line feed.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// The text, less its middle if it is wider than `room`. Names that differ tend to do so at one end.
pub(super) fn shortened(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let half = |characters: &mut dyn Iterator<Item = char>| {
        let mut left = (room - size) / 2.0;
        let fits = |character: &char| {
            left -= width(character.encode_utf8(&mut [0; 4]), size);
            left >= 0.0
        };
        characters.take_while(fits).collect::<Vec<char>>()
    };
    let (start, end) = (half(&mut text.chars()), half(&mut text.chars().rev()));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}
