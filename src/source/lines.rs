//! Lines, whichever of LF, CRLF and CR ends them, and byte offsets as lines and columns.

/// Characters are counted ahead in blocks of this many bytes, so that a column on a minified line is cheap.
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
        rest = tail
            .strip_prefix("\r\n")
            .or_else(|| tail.get(1..))
            .unwrap_or(tail);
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
        let endings = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(endings.map(|at| at + 1)).collect();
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
        let chars_before = |offset: usize| {
            let block = offset / BLOCK;
            self.chars_before_block[block] + count_chars(&text.as_bytes()[block * BLOCK..offset])
        };
        Position {
            line,
            column: chars_before(offset) - chars_before(self.starts[line - 1]) + 1,
        }
    }

    /// The bytes of a line, without its ending.
    pub fn line(&self, text: &str, line: usize) -> std::ops::Range<usize> {
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(text.len());
        start..start + text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}
