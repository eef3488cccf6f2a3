//! The files that a task says it will touch.

use rustc_hash::FxHashSet;

use crate::board::Board;
use crate::model::file_key;

/// The `shared_files` of a top-level task and its subtasks, then the paths in their descriptions and details.
pub fn of_task<'s>(board: &Board<'s>, top: usize) -> Vec<&'s str> {
    let family = board.tree.family(top).iter();
    let stored = family
        .clone()
        .filter_map(|&card| board.stored(card))
        .flat_map(|task| &task.shared_files);
    let texts = family.flat_map(|&card| {
        let listed = board.list.zip(board.cards[card].listed);
        [board.description(card)].into_iter().chain(
            listed
                .into_iter()
                .flat_map(|(list, task)| list.details(task)),
        )
    });
    let named = texts.flat_map(paths_in);
    let mut seen = FxHashSet::default();
    stored
        .map(|file| &*file.text)
        .chain(named)
        .filter(|path| seen.insert(file_key(path)))
        .collect()
}

/// Words with a folder and a file extension. Brackets may be part of one, as in `app/(auth)/[id]/page.tsx`.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split("](")
        .flat_map(|part| part.split(|c: char| !(c.is_alphanumeric() || "_-./@+$[]()".contains(c))));
    let words = words.map(|word| {
        file_key(
            word.trim_start_matches(['(', '[', '@'])
                .trim_end_matches(['.', '(', ')', ']']),
        )
    });
    words.filter(|word| {
        let Some((folder, name)) = word.rsplit_once('/') else {
            return false;
        };
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_extension = extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric());
        let is_pair_of_products = extension == "js"
            && [folder, name]
                .iter()
                .all(|part| part.starts_with(char::is_uppercase));
        // What starts with a slash is the rest of a URL, or outside the repository.
        is_extension && !is_pair_of_products && !word.starts_with('/')
    })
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
