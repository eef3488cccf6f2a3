//! The paths of files in a task's words.

/// Words with a folder and a file extension.
pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    // Brackets may be part of one, as in `app/(auth)/[id]/page.tsx`.
    let is_in_path = |c: char| c.is_alphanumeric() || "_-./@+$[]()".contains(c);
    text.split("](")
        .flat_map(move |part| part.split(move |c| !is_in_path(c)))
        .map(without_punctuation)
        .filter(|word| is_file_path(word))
}

fn without_punctuation(word: &str) -> &str {
    word.trim_start_matches(['(', '[', '@'])
        .trim_end_matches(['.', '(', ')', ']'])
        .trim_start_matches("./")
}

fn is_file_path(word: &str) -> bool {
    let Some((folder, name)) = word.rsplit_once('/') else {
        return false;
    };
    let Some((_, extension)) = name.rsplit_once('.') else {
        return false;
    };
    let is_extension = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.chars().all(|c| c.is_ascii_alphanumeric());
    // As in `React/Next.js`.
    let is_pair_of_products = extension == "js"
        && folder.starts_with(char::is_uppercase)
        && name.starts_with(char::is_uppercase);
    // What starts with a slash is the rest of a URL, or outside the repository.
    is_extension && !is_pair_of_products && !word.starts_with('/')
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_relative_file_paths_count() {
        let text = "Edit `./src/a.rs`, [it](docs/é.md). See https://example.com/c.html, React/Next.js, v1/2.5 (app/(x)/[id]/d.ts:40)";
        assert_eq!(
            super::paths_in(text).collect::<Vec<_>>(),
            ["src/a.rs", "docs/é.md", "app/(x)/[id]/d.ts"]
        );
    }
}
