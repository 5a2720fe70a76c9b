//! Why text could not be read.

/// A fault, and the line where it lies.
#[derive(Debug)]
pub struct TextError {
    /// The line, from 1, if a single one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a file's text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It could not be opened, read or decompressed, or does not fit in memory.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is in another encoding.
    #[error("the file is not UTF-8 text: save it with that encoding")]
    NotUtf8,
    /// It is not text. This is what it is, and what to do.
    #[error("this is {0}, which is not read: {1}")]
    Binary(&'static str, &'static str),
    /// A line is longer than this many bytes.
    #[error("the line is longer than the limit of {} MiB", .0 >> 20)]
    LongLine(usize),
    /// A quotation mark opens a cell, and none ends it.
    #[error("a quotation mark opens here and is not closed")]
    OpenQuote,
    /// Either of two separators fits.
    #[error("the cells may be separated by `{0}` or by `{1}`")]
    TwoSeparators(char, char),
    /// The line given for the header is empty, or is not among the first.
    #[error("the header was said to be here, and this is not one of the file's first rows")]
    NoHeader,
}

impl Fault {
    pub(crate) fn on_line(self, line: usize) -> TextError {
        TextError { line: Some(line), fault: self }
    }
}

impl<F: Into<Fault>> From<F> for TextError {
    fn from(fault: F) -> Self {
        Self { line: None, fault: fault.into() }
    }
}
