//! The files that a task says it will touch.

use rustc_hash::FxHashSet;

use crate::board::Board;
use crate::model::file_key;

/// The `shared_files` of a top-level task and its subtasks, then the paths in their descriptions.
pub fn of_task<'s>(board: &Board<'s>, top: usize) -> Vec<&'s str> {
    let family = board.tree.family(top).iter();
    let stored = family.clone().filter_map(|&card| board.stored(card)).flat_map(|task| &task.shared_files);
    let named = family.flat_map(|&card| paths_in(board.description(card)));
    let mut seen = FxHashSet::default();
    stored.map(|file| &*file.text).chain(named).filter(|path| seen.insert(file_key(path))).collect()
}

/// Words with a folder and a file extension. The rest of a URL or of an absolute path is not one.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "_-./@".contains(c)));
    words.map(|word| file_key(word.trim_end_matches('.'))).filter(|word| {
        let extension =
            word.rsplit_once('/').and_then(|(_, name)| name.rsplit_once('.')).map(|(_, ending)| ending);
        !word.starts_with('/')
            && extension.is_some_and(|ending| ending.starts_with(|c: char| c.is_ascii_alphabetic()))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_relative_file_paths_count() {
        let text = "Edit `./src/a.rs`, docs/b-1.md. See https://example.com/c.html, and/or v1/2.5 (lib/d.test.ts:40)";
        assert_eq!(super::paths_in(text).collect::<Vec<_>>(), ["src/a.rs", "docs/b-1.md", "lib/d.test.ts"]);
    }
}
