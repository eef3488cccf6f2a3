//! Bytes to text and back.

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// The first byte that no accepted encoding explains.
#[derive(Clone, Debug)]
pub struct BadByte {
    pub likely_encoding: &'static str,
    pub value: u8,
    pub file_offset: usize,
    /// Where it stands in the best-effort text.
    pub text_offset: usize,
}

pub struct Decoded {
    /// Without the BOM. Only a best effort when there is a bad byte.
    pub text: String,
    pub encoding: Encoding,
    pub bad_byte: Option<BadByte>,
}

impl Encoding {
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => [UTF8_BOM, text.as_bytes()].concat(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub fn decode(mut bytes: Vec<u8>) -> Decoded {
    match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => undecodable(&bytes, 0, 0, "UTF-32"),
        [0xff, 0xfe, ..] => decode_utf16(&bytes, Encoding::Utf16Le, u16::from_le_bytes),
        [0xfe, 0xff, ..] => decode_utf16(&bytes, Encoding::Utf16Be, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => {
            bytes.drain(..UTF8_BOM.len());
            decode_utf8(bytes, Encoding::Utf8WithBom, UTF8_BOM.len())
        }
        _ => decode_utf8(bytes, Encoding::Utf8, 0),
    }
}

fn decode_utf8(bytes: Vec<u8>, encoding: Encoding, bom_length: usize) -> Decoded {
    // NUL is valid UTF-8, but in a task file it means a wider encoding or damage.
    if let Some(at) = memchr::memchr(0, &bytes) {
        let is_wide = memchr::memchr_iter(0, &bytes).count() * 4 >= bytes.len();
        let likely = if is_wide {
            "UTF-16 without a byte order mark"
        } else {
            "binary data"
        };
        return undecodable(&bytes, at, bom_length, likely);
    }
    match String::from_utf8(bytes) {
        Ok(text) => Decoded {
            text,
            encoding,
            bad_byte: None,
        },
        Err(error) => {
            let (at, bytes) = (error.utf8_error().valid_up_to(), error.as_bytes());
            let is_cut_off = error.utf8_error().error_len().is_none();
            let likely = if is_cut_off {
                "UTF-8 that was cut off"
            } else {
                "Windows-1252 or Latin-1"
            };
            undecodable(bytes, at, bom_length, likely)
        }
    }
}

fn decode_utf16(bytes: &[u8], encoding: Encoding, unit: fn([u8; 2]) -> u16) -> Decoded {
    let (pairs, odd_byte) = bytes[2..].as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let mut read = 2;
    for c in char::decode_utf16(pairs.iter().copied().map(unit)).map_while(Result::ok) {
        text.push(c);
        read += 2 * c.len_utf16();
    }
    let bad_byte = (read < bytes.len() || !odd_byte.is_empty()).then(|| BadByte {
        likely_encoding: "damaged UTF-16",
        value: bytes[read],
        file_offset: read,
        text_offset: text.len(),
    });
    Decoded {
        text,
        encoding,
        bad_byte,
    }
}

fn undecodable(
    bytes: &[u8],
    at: usize,
    bom_length: usize,
    likely_encoding: &'static str,
) -> Decoded {
    let readable = |bytes| String::from_utf8_lossy(bytes).replace('\0', "");
    let bad_byte = BadByte {
        likely_encoding,
        value: bytes[at],
        file_offset: bom_length + at,
        text_offset: readable(&bytes[..at]).len(),
    };
    Decoded {
        text: readable(bytes),
        encoding: Encoding::Utf8,
        bad_byte: Some(bad_byte),
    }
}
