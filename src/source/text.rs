//! Small helpers for putting a user's words into ours.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The longest stretch of a user's text that a message quotes, in characters.
const QUOTE_LIMIT: usize = 60;
/// The most items that a message lists before it counts the rest.
const LIST_LIMIT: usize = 8;

/// Whether a terminal would act on this character, or reorder a line for it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether the character is of a script that puts no space between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{2e80}'..='\u{9fff}')
}

/// One visible character for one character, so that columns stay right.
pub fn visible(c: char) -> char {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('\u{fffd}'),
        _ if is_unprintable(c) => '\u{fffd}',
        _ => c,
    }
}

/// The text on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().any(is_unprintable) {
        Cow::Owned(text.chars().map(visible).collect())
    } else {
        Cow::Borrowed(text)
    }
}

/// Like [`printable`], but tabs and line endings stay.
pub fn printable_lines(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let mut shown = String::with_capacity(text.len());
    while let Some(c) = chars.next() {
        let is_layout = matches!(c, '\n' | '\t') || (c == '\r' && chars.peek() == Some(&'\n'));
        shown.push(if is_layout { c } else { visible(c) });
    }
    shown
}

pub fn clip_to(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => Cow::Owned(format!("{}...", text[..cut].trim_end())),
        None => Cow::Borrowed(text),
    }
}

pub fn clip(text: &str) -> Cow<'_, str> {
    clip_to(text, QUOTE_LIMIT)
}

/// Padded or cut to this many columns of a terminal.
pub fn fitted(text: &str, columns: usize) -> String {
    let mut cell = printable(text).into_owned();
    if cell.width() > columns {
        let mut room = columns.saturating_sub(3);
        let fits = |c: &char| {
            room.checked_sub(c.width().unwrap_or(0))
                .map(|left| room = left)
                .is_some()
        };
        cell = cell.chars().take_while(fits).collect::<String>() + "...";
    }
    cell.clone() + &" ".repeat(columns.saturating_sub(cell.width()))
}

/// That of the widest text, up to a limit.
pub fn column_width(texts: impl Iterator<Item = impl AsRef<str>>, most: usize) -> usize {
    texts
        .map(|text| text.as_ref().width())
        .max()
        .unwrap_or(0)
        .min(most)
}

/// A description, short enough for one line of a screen.
pub fn brief(text: &str) -> String {
    fold_whitespace(&clip_to(text, 72))
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text))
}

pub fn fold_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A sentence, made fit to follow a colon.
pub fn as_clause(sentence: &str) -> String {
    let mut chars = sentence.trim_end_matches('.').chars();
    let Some(first) = chars.next() else {
        return String::new();
    };
    first.to_lowercase().chain(chars).collect()
}

/// `1 spec`, `2 specs`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Seconds in the largest unit of which there are at least two.
pub fn duration(seconds: i64) -> String {
    const UNITS: [(usize, &str); 4] = [
        (365 * 24 * 60, "year"),
        (30 * 24 * 60, "month"),
        (24 * 60, "day"),
        (60, "hour"),
    ];
    let minutes = usize::try_from(seconds / 60).unwrap_or(0);
    let (length, unit) = UNITS
        .into_iter()
        .find(|&(length, _)| minutes >= 2 * length)
        .unwrap_or((1, "minute"));
    count(minutes / length, unit)
}

/// `a, b and c`, with `joiner` as the last word between.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, joiner: &str) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(LIST_LIMIT);
    let mut shown: Vec<String> = shown.map(|item| item.as_ref().to_owned()).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.pop() {
        Some(last) if shown.is_empty() => last,
        Some(last) => format!("{} {joiner} {last}", shown.join(", ")),
        None => String::new(),
    }
}

/// `a, b and c`, of a user's words.
pub fn clipped_list(items: impl Iterator<Item = impl AsRef<str>>) -> String {
    list(items.map(|item| clip(item.as_ref()).into_owned()), "and")
}

/// The word as it must be typed in a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = word
        .chars()
        .all(|c| c.is_alphanumeric() || "_-./@+:,".contains(c));
    if is_plain && !word.is_empty() {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// Edit distance, blind to case and to the separators that naming styles differ in.
pub fn spelling_distance(left: &str, right: &str) -> usize {
    strsim::osa_distance(&letters(left), &letters(right))
}

fn letters(word: &str) -> String {
    clip(word).to_lowercase().replace(['_', '-', ' '], "")
}

/// The option that `word` was most likely meant to be.
pub fn nearest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (distance, option) = options
        .into_iter()
        .map(|option| (spelling_distance(word, option), option))
        .min()?;
    let is_close = distance <= option.len().div_ceil(3);
    if is_close { Some(option) } else { None }
}

/// A full-width character as its ASCII form, and any kind of space or apostrophe as a plain one.
pub fn plain_char(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// Whether the character is one of these, in its plain or its full-width form.
pub fn is_any_of(plain: &str) -> impl Fn(char) -> bool + Copy {
    move |c| plain.contains(plain_char(c))
}

/// `text` without `prefix`, whatever its case, its width and its kind of space.
#[inline]
pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    // A text is tried against whole lists of words, and nearly all fail at the first letter.
    match (text.as_bytes(), prefix.as_bytes()) {
        ([found @ b'!'..=b'~', ..], [wanted, ..]) if !found.eq_ignore_ascii_case(wanted) => None,
        _ => strip_each_char(text, prefix),
    }
}

#[inline(never)]
fn strip_each_char<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    for wanted in prefix.chars() {
        let found = rest.next()?;
        let is_same = if found.is_ascii_graphic() || found == ' ' {
            found.eq_ignore_ascii_case(&wanted)
        } else {
            plain_char(found).to_lowercase().eq(wanted.to_lowercase())
        };
        if !is_same {
            return None;
        }
    }
    Some(rest.as_str())
}

/// The same, unless the prefix ends within a word.
pub fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = strip_prefix_any_case(text, word)?;
    let goes_on = rest.starts_with(|c: char| c.is_alphanumeric() && !is_unspaced(c));
    (!goes_on || word.ends_with(is_unspaced)).then_some(rest)
}
