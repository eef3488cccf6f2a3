//! The protocol's names for places: URIs, and lines with columns in the units that were agreed.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, TextEdit as Edit, Uri};
use percent_encoding::percent_decode_str;

use crate::diagnostic::TextEdit;
use crate::source::paths;
use crate::source::{Source, Span, floor_boundary, lines};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Units {
    #[default]
    Utf16,
    Utf8,
}

impl Units {
    fn of(self, c: char) -> usize {
        match self {
            Self::Utf16 => c.len_utf16(),
            Self::Utf8 => c.len_utf8(),
        }
    }

    pub fn range(self, source: &Source, span: Span) -> Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let offset = floor_boundary(&source.text, offset);
            let place = source.position(offset);
            let before = &source.text[source.line(place.line).start..offset];
            // A minified line may be long, and then it is nearly always ASCII.
            let is_ascii = before.len() + 1 == place.column;
            let character = if is_ascii {
                before.len()
            } else {
                before.chars().map(|c| self.of(c)).sum()
            };
            Position {
                line: (place.line - 1) as u32,
                character: character as u32,
            }
        });
        Range { start, end }
    }

    /// A place past the end of a line or of the text is that end.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let Some(line) = lines(text).nth(position.line as usize) else {
            return text.len();
        };
        let mut passed = 0;
        let found = line.char_indices().find(|&(_, c)| {
            passed += self.of(c);
            passed > position.character as usize
        });
        Span::of(line, text).start + found.map_or(line.len(), |(at, _)| at)
    }

    pub fn edit(self, TextEdit { source, span, text }: &TextEdit) -> Edit {
        // No position lies between a CR and its LF.
        let splits_break =
            |at: usize| source.text[..at].ends_with('\r') && source.text[at..].starts_with('\n');
        let before = if splits_break(span.start) { "\r" } else { "" };
        let after = if splits_break(span.end) { "\n" } else { "" };
        Edit {
            range: self.range(
                source,
                Span::new(span.start - before.len(), span.end + after.len()),
            ),
            new_text: [before, text, after].concat(),
        }
    }
}

/// Nothing for a buffer that is no file.
pub fn path_of(Uri(uri): &Uri) -> Option<PathBuf> {
    let after_scheme = uri.strip_prefix("file:")?;
    let path = percent_decode_str(after_scheme.strip_prefix("//").unwrap_or(after_scheme))
        .decode_utf8()
        .ok()?;
    let path = path.strip_prefix("localhost").unwrap_or(&path);
    match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => Some(path[1..].into()),
        [b'/', ..] => Some(path.into()),
        _ => cfg!(windows).then(|| format!("//{path}").into()),
    }
}

pub fn uri_of(file: &Path) -> Uri {
    let mut path = file.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace('\\', "/");
    }
    let path = match path.strip_prefix("//") {
        Some(share) => share.to_owned(),
        None => format!("/{}", path.trim_start_matches('/')),
    };
    Uri(format!("file://{}", paths::percent_encode(&path)))
}
