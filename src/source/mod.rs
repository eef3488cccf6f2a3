//! A file as decoded text, with spans into it.

mod encoding;
mod lines;
mod parallel;
pub mod paths;
mod spec_id;
pub mod text;
pub mod time;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use encoding::Encoding;
use lines::LineIndex;
pub use lines::{Position, lines};
pub use parallel::{in_parallel, lock};
pub use spec_id::SpecId;

pub const SIZE_LIMIT: u64 = 16 << 20;
pub const TASK_LIMIT: usize = 100_000;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Where `part`, a slice of `text`, stands in it.
    pub fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        assert!(
            start <= text.len() && part.len() <= text.len() - start,
            "a span was asked for words from another text"
        );
        Self::new(start, start + part.len())
    }

    /// The character at `offset`, or nothing at the end of a line.
    pub fn of_char(text: &str, offset: usize) -> Self {
        let start = floor_boundary(text, offset);
        match text[start..].chars().next() {
            None | Some('\r' | '\n') => Self::new(start, start),
            Some(c) => Self::new(start, start + c.len_utf8()),
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The nearest character boundary at or before `offset`.
pub fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len()))
        .rfind(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

/// Why a file's bytes could not be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    /// The reason, worded to follow "cannot be read:".
    Unreadable(String),
    TooLarge,
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing => formatter.write_str("it does not exist"),
            Self::Unreadable(reason) => formatter.write_str(reason),
            Self::TooLarge => write!(
                formatter,
                "it is over the limit of {} MiB",
                SIZE_LIMIT >> 20
            ),
        }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{NotADirectory, NotFound};
        match error.kind() {
            NotFound | NotADirectory => Self::Missing,
            _ => Self::Unreadable(io_reason(&error)),
        }
    }
}

/// The system's words for an error, without its number.
pub fn io_reason(error: &std::io::Error) -> String {
    let message = error.to_string();
    match message.split_once(" (os error") {
        Some((words, _)) => text::as_clause(words),
        None => text::as_clause(&message),
    }
}

/// Why a file's text cannot be trusted.
#[derive(Clone, Debug)]
pub enum SourceError {
    Read(ReadError),
    /// An invalid byte or a NUL. The first stands at `offset` in [`Source::text`].
    Encoding {
        offset: usize,
    },
}

#[derive(Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
    pub encoding: Encoding,
    pub error: Option<SourceError>,
    index: OnceLock<LineIndex>,
}

impl Source {
    pub fn new(path: String, content: Result<Vec<u8>, ReadError>) -> Arc<Self> {
        let mut source = Self {
            path,
            text: String::new(),
            encoding: Encoding::default(),
            error: None,
            index: OnceLock::new(),
        };
        match content {
            Ok(bytes) => {
                let decoded = encoding::decode(&bytes);
                source.text = decoded.text;
                source.encoding = decoded.encoding;
                source.error = decoded
                    .bad_offset
                    .map(|offset| SourceError::Encoding { offset });
            }
            Err(error) => source.error = Some(SourceError::Read(error)),
        }
        Arc::new(source)
    }

    /// The one that new lines are to end with.
    pub fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") {
            "\r\n"
        } else if self.text.contains('\r') && !self.text.contains('\n') {
            "\r"
        } else {
            "\n"
        }
    }

    /// The same file after an edit.
    pub fn with_text(&self, text: String) -> Arc<Self> {
        Arc::new(Self {
            path: self.path.clone(),
            text,
            encoding: self.encoding,
            error: None,
            index: OnceLock::new(),
        })
    }

    /// Whether a JSON key stands in a text that does not parse. UTF-16 with no byte order mark has a
    /// NUL between its letters.
    pub fn mentions_key(&self, key: &str) -> bool {
        self.text.replace('\0', "").contains(&format!("\"{key}\""))
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    pub fn position(&self, offset: usize) -> Position {
        self.index().position(&self.text, offset)
    }

    /// A line, counted from 1, without its ending.
    pub fn line(&self, line: usize) -> Span {
        let range = self.index().line(&self.text, line);
        Span::new(range.start, range.end)
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::new(&self.text))
    }
}

/// `text` with each span replaced. The spans must not overlap.
pub fn splice(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort_by_key(|(span, _)| *span);
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        spliced.push_str(&text[copied..span.start]);
        spliced.push_str(&replacement);
        copied = span.end;
    }
    spliced + &text[copied..]
}

/// Whether the line opens or closes one of git's conflict hunks.
pub fn is_conflict_marker(line: &str) -> bool {
    let rest = line.trim_start_matches('<');
    let opens = line.len() - rest.len() >= 7 && (rest.is_empty() || rest.starts_with(' '));
    opens || line.starts_with(">>>>>>> ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_and_columns_are_characters() {
        let source = Source::new(String::new(), Ok("a\r\nb\rçé!\n".into()));
        assert_eq!(
            source.position(source.text.find('!').unwrap()),
            Position { line: 3, column: 3 }
        );
        assert_eq!(lines(&source.text).collect::<Vec<_>>(), ["a", "b", "çé!"]);
        assert_eq!(&source.text[source.line(1).range()], "a");
    }

    #[test]
    fn each_encoding_is_written_back_as_it_was_read() {
        for encoding in [
            Encoding::Utf8,
            Encoding::Utf8WithBom,
            Encoding::Utf16Le,
            Encoding::Utf16Be,
        ] {
            let bytes = encoding.encode("- [ ] 1. Café 🚀\n");
            let source = Source::new(String::new(), Ok(bytes.clone()));
            assert_eq!(
                (source.text.as_str(), source.bytes()),
                ("- [ ] 1. Café 🚀\n", bytes)
            );
        }
    }
}
