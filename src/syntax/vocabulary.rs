//! The lists of words in `vocabulary.txt`, which says what each is for. A list is read on first use.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

const FILE: &str = include_str!("vocabulary.txt");

macro_rules! lists {
    ($($name:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "they are used as constants")]
        #[derive(Clone, Copy)]
        pub enum Words { $($name),* }

        const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

lists! {
    TASK LEAD_INS PARTICLES FILLERS CALLED_OFF NOT_NEEDED NOT_YET LINKS OUT_OF_SCOPE WORK
    DONE_OTHERWISE OPTIONAL SET_ASIDE PLACES NEW_FILE OLD_FILE CODE_FOLDERS
    COMMONPLACE_NAMES DOCUMENT_EXTENSIONS OUTPUT_EXTENSIONS STATUS_PASS STATUS_PENDING STATUS_IN_PROGRESS
    STATUS_BLOCKED STATUS_SKIPPED SPEC_FINISHED CONDITIONS CREATE REMOVE RENAME READ CHANGE
    AGENTS_FOLDERS
}

pub use Words::*;

struct List {
    in_order: Vec<&'static str>,
    set: FxHashSet<&'static str>,
}

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.list().in_order.iter().copied()
    }

    pub fn contains(self, word: &str) -> bool {
        self.list().set.contains(word)
    }

    fn list(self) -> &'static List {
        static LISTS: [OnceLock<List>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        LISTS[self as usize].get_or_init(|| {
            let in_order = entries(NAMES[self as usize]);
            List {
                set: in_order.iter().copied().collect(),
                in_order,
            }
        })
    }
}

fn entries(name: &str) -> Vec<&'static str> {
    let from_title = FILE.split_once(&format!("[{name}]")).unwrap_or_default().1;
    let lines = from_title
        .lines()
        .skip(1)
        .take_while(|line| !line.is_empty());
    lines
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split('|'))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_just_these_lists_and_each_entry_can_match() {
        let titles = FILE
            .lines()
            .filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
        assert_eq!(titles.collect::<Vec<_>>(), NAMES);
        for name in NAMES {
            let (words, mut seen) = (entries(name), FxHashSet::default());
            assert!(!words.is_empty(), "{name} is empty");
            for word in words {
                assert!(
                    !word.is_empty() && word == word.trim().to_lowercase(),
                    "{word:?} in {name}"
                );
                assert!(seen.insert(word), "{word:?} stands twice in {name}");
            }
        }
    }
}
