//! Lines, whichever of LF, CRLF and CR ends them, and byte offsets as lines and columns.

/// Characters are counted ahead in blocks of this many bytes, so that a column on a minified line
/// is cheap.
const BLOCK: usize = 512;

/// Each line without its ending.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = match tail.as_bytes() {
            [] => tail,
            [b'\r', b'\n', ..] => &tail[2..],
            _ => &tail[1..],
        };
        Some(line)
    })
}

/// Counts from 1; columns are in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    chars_before_block: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            // A CRLF ends its line at the LF.
            if !bytes[at..].starts_with(b"\r\n") {
                starts.push(at + 1);
            }
        }
        let mut chars_before_block = vec![0];
        let mut total = 0;
        for block in bytes.chunks(BLOCK) {
            total += count_chars(block);
            chars_before_block.push(total);
        }
        Self {
            starts,
            chars_before_block,
        }
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.min(text.len());
        let line = self.starts.partition_point(|&start| start <= offset);
        let line_start = self.starts[line - 1];
        let column = self.chars_before(text, offset) - self.chars_before(text, line_start) + 1;
        Position { line, column }
    }

    fn chars_before(&self, text: &str, offset: usize) -> usize {
        let block = offset / BLOCK;
        self.chars_before_block[block] + count_chars(&text.as_bytes()[block * BLOCK..offset])
    }

    /// The bytes of a line, without its ending.
    pub fn line(&self, text: &str, line: usize) -> std::ops::Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(text.len());
        start..start + text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}

/// Counts all but UTF-8 continuation bytes, since a block may start inside a character.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}
