//! Numbers as people read them.

/// Four significant figures, or the nearest whole number if that has more, with no trailing zeros.
pub(crate) fn rounded(value: f64) -> String {
    let text = to_places(value, places(value, 4));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// The nearest number of 12 figures, if only the rounding of a product or a quotient parts it from this one.
pub(crate) fn tidied(value: f64) -> f64 {
    let short: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    if (short - value).abs() <= 2.0 * f64::EPSILON * value.abs() { short } else { value }
}

/// "1 round", or "1,000 rounds".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", fixed(count as f64, 0), if count == 1 { "" } else { "s" })
}

/// A value ± its error, both to the error's second significant figure.
pub(crate) fn with_error(value: f64, error: f64) -> String {
    // An error this small is the rounding of the sums.
    if error <= value.abs() * 1e-9 {
        return format!("{} ± 0", rounded(value));
    }
    let places = places(error, 2);
    format!("{} ± {}", to_places(value, places), to_places(error, places))
}

/// A set number of decimal places, with the thousands marked.
pub(crate) fn fixed(value: f64, places: usize) -> String {
    if !value.is_finite() {
        return value.to_string();
    }
    let mut text = format!("{:.places$}", value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    (1..whole).rev().filter(|digit| (whole - digit).is_multiple_of(3)).for_each(|digit| text.insert(digit, ','));
    if value < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit)) {
        text.insert(0, '-');
    }
    text
}

/// The decimal places that show this many significant figures.
fn places(value: f64, figures: i32) -> usize {
    if value.is_normal() { (figures - 1 - libm::log10(value.abs()).floor() as i32).max(0) as usize } else { 0 }
}

fn to_places(value: f64, places: usize) -> String {
    if value.abs() >= 1e15 || places > 9 { format!("{value:.3e}") } else { fixed(value, places) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_figures_that_matter() {
        let values = [0.0, 100.0, 0.061_538, -1_234_567.8, 999.99, 2e20, 1e-10, f64::NAN];
        assert_eq!(values.map(rounded), ["0", "100", "0.06154", "-1,234,568", "1,000", "2.000e20", "1.000e-10", "NaN"]);
        assert_eq!(with_error(7_613.27, 63.4), "7,613 ± 63");
        assert_eq!(with_error(-0.000_1, 0.25), "0.00 ± 0.25");
        assert_eq!(with_error(200_001.0, 1e-11), "200,001 ± 0");
    }
}
