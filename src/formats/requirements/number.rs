//! The number of a requirement or a criterion, such as `4`, `4.5` or the `018a` of `FR-018a`.

/// Its parts. A letter after the last is left out, so that `7b` counts as part of 7.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number(pub Vec<u32>);

impl Number {
    /// The number that starts the text, and the text after it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let mut parts = Vec::new();
        let mut rest = text;
        loop {
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            parts.push(rest[..rest.len() - after.len()].parse().ok()?);
            match after.as_bytes() {
                [b'.', b'0'..=b'9', ..] => rest = &after[1..],
                [b'a'..=b'h', next, ..] if !next.is_ascii_alphanumeric() => {
                    return Some((Self(parts), &after[1..]));
                }
                [b'a'..=b'h'] => return Some((Self(parts), &after[1..])),
                _ => return Some((Self(parts), after)),
            }
        }
    }

    /// Every number in the text, each with the text before it and after it.
    pub fn all_in(text: &str) -> impl Iterator<Item = (&str, Self, &str)> {
        let mut rest = text;
        std::iter::from_fn(move || {
            loop {
                let from_digit = &rest[rest.bytes().position(|byte| byte.is_ascii_digit())?..];
                let before = &text[..text.len() - from_digit.len()];
                let Some((number, after)) = Self::split(from_digit) else {
                    // Too long to be one.
                    rest = from_digit.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                    continue;
                };
                rest = after;
                return Some((before, number, after));
            }
        })
    }

    pub fn has_criterion(&self) -> bool {
        self.0.len() > 1
    }

    pub fn first(&self) -> u32 {
        self.0[0]
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts: Vec<String> = self.0.iter().map(u32::to_string).collect();
        formatter.write_str(&parts.join("."))
    }
}
