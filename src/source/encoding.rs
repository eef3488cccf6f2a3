//! Bytes to text and back.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

pub struct Decoded {
    /// Without the byte order mark, and with U+FFFD in the place of invalid bytes.
    pub text: String,
    pub encoding: Encoding,
    /// Where in the text the first invalid byte or NUL stands.
    pub bad_offset: Option<usize>,
}

impl Encoding {
    fn from_bom(bytes: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(bytes) {
            Some((marked, _)) if marked == UTF_16LE => Self::Utf16Le,
            Some((marked, _)) if marked == UTF_16BE => Self::Utf16Be,
            Some(_) => Self::Utf8WithBom,
            None => Self::Utf8,
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => [UTF8_BOM, text.as_bytes()].concat(),
            Self::Utf16Le => utf16_with_bom(text).flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => utf16_with_bom(text).flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// encoding_rs reads UTF-16 but does not write it.
fn utf16_with_bom(text: &str) -> impl Iterator<Item = u16> {
    std::iter::once(0xfeff).chain(text.encode_utf16())
}

/// Reads UTF-8, or what a byte order mark names.
pub fn decode(bytes: &[u8]) -> Decoded {
    let encoding = Encoding::from_bom(bytes);
    let (text, _, is_lossy) = UTF_8.decode(bytes);
    // NUL is valid Unicode, but in a task file it means a wider encoding or damage.
    let mut bad_offset = memchr::memchr(0, text.as_bytes());
    if is_lossy {
        let invalid = valid_length(bytes, text.len());
        bad_offset = Some(bad_offset.map_or(invalid, |nul| nul.min(invalid)));
    }
    Decoded {
        text: text.into_owned(),
        encoding,
        bad_offset,
    }
}

/// The length of the text before the first invalid byte. A search for U+FFFD would not do, since
/// the file may hold real ones.
fn valid_length(bytes: &[u8], lossy_length: usize) -> usize {
    // The decoder stops early unless it has room for one more character.
    let mut valid = String::with_capacity(lossy_length + 4);
    let mut decoder = UTF_8.new_decoder();
    let _ = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
    valid.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENCODINGS: [Encoding; 4] = [
        Encoding::Utf8,
        Encoding::Utf8WithBom,
        Encoding::Utf16Le,
        Encoding::Utf16Be,
    ];

    #[test]
    fn a_real_replacement_character_is_not_blamed() {
        let valid = "é \u{fffd} 日本語 🚀";
        for encoding in ENCODINGS {
            assert_eq!(decode(&encoding.encode(valid)).bad_offset, None);
            // Cut off, a lone surrogate in either byte order, and one with a NUL after it.
            for damage in [&b"\xe9"[..], b"\xdc\xdcab", b"\xd8\xd8\0\0"] {
                let decoded = decode(&[&encoding.encode(valid), damage].concat());
                assert_eq!(decoded.bad_offset, Some(valid.len()), "{encoding:?}");
            }
        }
    }

    #[test]
    fn a_nul_is_bad_in_every_encoding() {
        for encoding in ENCODINGS {
            let mut bytes = encoding.encode("é\0b");
            assert_eq!(decode(&bytes).bad_offset, Some(2), "{encoding:?}");
            bytes.push(0xff);
            assert_eq!(decode(&bytes).bad_offset, Some(2), "{encoding:?}");
        }
    }
}
