//! The paths of files in a task's words.

use std::borrow::Cow;

use crate::source::paths;
use crate::source::text::is_unspaced;

/// The words that hold a slash or a backslash. The `](` of a link parts two words.
fn words_with_slashes(
    text: &str,
    is_in_word: impl Fn(char) -> bool + Copy,
) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let runs = std::iter::from_fn(move || {
        let slash = memchr::memchr2(b'/', b'\\', rest.as_bytes())?;
        let start = rest[..slash].trim_end_matches(is_in_word).len();
        let after = rest[slash + 1..].trim_start_matches(is_in_word);
        let run = &rest[start..rest.len() - after.len()];
        rest = after;
        Some(run)
    });
    runs.flat_map(|run| {
        let link = run.as_bytes().windows(2).position(|pair| pair == b"](");
        std::iter::once(&run[..link.unwrap_or(run.len())]).chain(link.map(|at| &run[at + 2..]))
    })
}

/// Words with a folder and a file extension.
pub fn paths_in(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    // Brackets may be part of one, as in `app/(auth)/[id]/page.tsx`.
    let is_in_path = |c: char| c.is_alphanumeric() || "_-./\\@+$[]()".contains(c);
    words_with_slashes(text, is_in_path)
        // A backslash may also break the line, or escape a bracket.
        .map(|word| {
            word.trim_start_matches(['\\', '(', '['])
                .trim_end_matches(['\\', '.', ')', ']'])
        })
        .map(without_punctuation)
        .map(as_meant)
        .filter(|word| is_file_path(word))
}

/// Words that may be the name of a file, whatever folder stands before them.
pub fn file_names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| is_unspaced(c) || !(c.is_alphanumeric() || "._-".contains(c)));
    words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('.'))
}

fn without_punctuation(word: &str) -> &str {
    let word = word
        .trim_start_matches(['(', '[', '@'])
        .trim_end_matches(['.', '(', ')', ']']);
    word.strip_prefix("./").unwrap_or(word)
}

fn is_file_path(word: &str) -> bool {
    let (folder, name) = (paths::parent(word), paths::name(word));
    let Some(dot) = name
        .bytes()
        .rposition(|byte| byte == b'.')
        .filter(|_| !folder.is_empty())
    else {
        return false;
    };
    let extension = &name[dot + 1..];
    let is_extension = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.chars().all(|c| c.is_ascii_alphanumeric());
    // As in `React/Next.js`.
    let is_pair_of_products = extension == "js"
        && folder.starts_with(char::is_uppercase)
        && name.starts_with(char::is_uppercase);
    // What starts with a slash is the rest of a URL, or outside the repository.
    is_extension && !is_pair_of_products && !word.starts_with('/')
}

/// Only those words that can be nothing but the path of one file in the repository: no address,
/// pattern or placeholder. For what is reported, where [`paths_in`] is for what is only kept apart.
/// Each comes as it is written, and as it is meant.
pub fn certain_paths_in(text: &str) -> impl Iterator<Item = (&str, String)> {
    possible_paths_in(text)
        .filter(|(_, path)| is_certain_path(path))
        .map(|(written, path)| (written, path.into_owned()))
}

/// The same words, and others that have a slash.
pub fn possible_paths_in(text: &str) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    let is_in_word = |c: char| match c {
        '`' | '"' | '\'' | ',' | ';' | '|' => false,
        _ if c.is_ascii() => !c.is_whitespace(),
        _ => c.is_alphanumeric() && !is_unspaced(c),
    };
    words_with_slashes(text, is_in_word)
        .filter(|word| !word.as_bytes().windows(3).any(|signs| signs == b"://"))
        .map(bare_path)
        .map(|written| (written, as_meant(written)))
}

/// A backslash is markdown's escape in a path that has slashes, and else Windows's separator.
fn as_meant(path: &str) -> Cow<'_, str> {
    if !path.contains('\\') {
        path.into()
    } else if path.contains('/') {
        path.replace("\\_", "_")
            .replace("\\[", "[")
            .replace("\\]", "]")
            .replace("\\$", "$")
            .into()
    } else {
        let path = path
            .replace("\\\\", "/")
            .replace("\\_", "_")
            .replace('\\', "/");
        path.trim_start_matches("./").to_owned().into()
    }
}

/// Without emphasis, brackets, punctuation and a line number or an anchor.
fn bare_path(word: &str) -> &str {
    let word = word
        .strip_prefix("**")
        .filter(|rest| !rest.starts_with('/'))
        .unwrap_or(word);
    let word = word.trim_end_matches([')', '.', ':', '!', '?']);
    let word = word
        .strip_suffix("**")
        .or(word.strip_suffix('_'))
        .unwrap_or(word);
    without_punctuation(&word[..memchr::memchr2(b':', b'#', word.as_bytes()).unwrap_or(word.len())])
}

/// Web frameworks name a route's file for its parameters, as in `routes/tables.$no.tsx` or
/// `pages/[...slug].vue`. Elsewhere, or in capitals, those signs are a placeholder's.
fn without_route_parameters(path: &str) -> String {
    const EXTENSIONS: [&str; 8] = ["ts", "tsx", "js", "jsx", "vue", "svelte", "astro", "mdx"];
    const SIGNS: [char; 5] = ['$', '[', ']', '(', ')'];
    let start = ["routes/", "pages/"]
        .iter()
        .find_map(|folder| path.find(folder));
    let (above, route) = path.split_at(start.unwrap_or(path.len()));
    let is_route = EXTENSIONS.contains(&route.rsplit('.').next().unwrap_or_default())
        && !route
            .split(['$', '['])
            .skip(1)
            .any(|name| name.starts_with(char::is_uppercase));
    let plain = if is_route {
        [above, &route.replace("[...", "[").replace(SIGNS, "_")].concat()
    } else {
        path.to_owned()
    };
    plain.replace("[...", "[")
}

pub fn is_certain_path(path: &str) -> bool {
    const PLACEHOLDERS: [&str; 8] = [
        "..",
        "xxx",
        "yyyy",
        "nnn",
        "path/to/",
        "www.",
        "timestamp_",
        "//",
    ];
    let path = &without_route_parameters(path);
    let name = path.rsplit('/').next().unwrap_or(path);
    let lowered = path.to_lowercase();
    // As in Go's `internal/store.Open`.
    let is_symbol = name
        .rsplit('.')
        .next()
        .is_some_and(|last| last.len() > 3 && last.starts_with(char::is_uppercase));
    // As in `.md/.markdown`.
    let is_extensions = path.split('/').all(|part| part.rfind('.') == Some(0));
    is_file_path(path) && !is_symbol && !is_extensions
        // Brackets are part of some folders' names, as in `app/(auth)/[id]/page.tsx`.
        && path.chars().all(|c| c.is_alphanumeric() || "_-./@+[]()".contains(c))
        && !name.contains(['[', ']', '(', ')'])
        && !PLACEHOLDERS.iter().any(|sign| lowered.contains(sign))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_relative_file_paths_count() {
        let text = "Edit `./src/a.rs`, [it](docs/é.md). See https://example.com/c.html, React/Next.js, v1/2.5 (app/(x)/[id]/d.ts:40), src\\e.py or src/f\\_g.py, \\[src/h.py\\], src/i.py\\\n";
        assert_eq!(
            super::paths_in(text).collect::<Vec<_>>(),
            [
                "src/a.rs",
                "docs/é.md",
                "app/(x)/[id]/d.ts",
                "src/e.py",
                "src/f_g.py",
                "src/h.py",
                "src/i.py"
            ]
        );
    }
}
