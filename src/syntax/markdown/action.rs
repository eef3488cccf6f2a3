//! What a task's main verb says that it does to its files.

use super::notes::Parts;
use crate::source::text::is_unspaced;
use crate::syntax::vocabulary::{CHANGE, CREATE, READ, REMOVE, RENAME, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Remove,
    Rename,
    Read,
    Change,
}

const VERBS: [(Words, Action); 5] = [
    (CREATE, Action::Create),
    (REMOVE, Action::Remove),
    (RENAME, Action::Rename),
    (READ, Action::Read),
    (CHANGE, Action::Change),
];

impl Action {
    pub fn of(description: &str) -> Option<Self> {
        let own = Parts::of(description).own.concat().to_lowercase();
        let mut words = own
            .split_whitespace()
            .filter(|word| word.contains(char::is_alphanumeric));
        let mut first = words.next()?;
        // As in `Backend: create ...`.
        if first.trim_end_matches(['*', '_']).ends_with(':') && Self::of_word(first).is_none() {
            first = words.next()?;
        }
        Self::of_word(first).or_else(|| Self::of_east_asian(&own))
    }

    /// Whether the task looks at its files, and says nothing of changing them.
    pub fn only_reads(description: &str) -> bool {
        let lowered = description.to_lowercase();
        let words: Vec<&str> = lowered.split_whitespace().collect();
        let goes_on_to_write = words.windows(2).any(|pair| {
            (matches!(pair[0], "and" | "then" | "&" | "or") || pair[0].ends_with([',', ';']))
                && Self::of_word(pair[1]).is_some_and(|action| action != Self::Read)
        });
        Self::of(description) == Some(Self::Read) && !goes_on_to_write
    }

    /// `word` is in lower case.
    pub fn of_word(word: &str) -> Option<Self> {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let (_, action) = VERBS.iter().find(|(verbs, _)| verbs.contains(word))?;
        Some(*action)
    }

    /// The main verb is the first in Chinese, and the last in Japanese and Korean.
    fn of_east_asian(text: &str) -> Option<Self> {
        let is_kana_or_hangul = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}');
        if !text.contains(|c| is_unspaced(c) || is_kana_or_hangul(c)) {
            return None;
        }
        let mut found = Vec::new();
        for (verbs, action) in VERBS {
            for verb in verbs.iter().filter(|verb| !verb.is_ascii()) {
                found.extend(text.match_indices(verb).map(|(at, _)| (at, action)));
            }
        }
        found.sort_by_key(|&(at, _)| at);
        let main = if text.contains(is_kana_or_hangul) {
            found.last()
        } else {
            found.first()
        };
        main.map(|&(_, action)| action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_main_verb_counts() {
        for (description, action) in [
            ("[P] [US1] **Create** src/a.py", Some(Action::Create)),
            ("Backend: remove src/a.py", Some(Action::Remove)),
            ("Implement delete endpoint", Some(Action::Change)),
            ("Drop-down menu", None),
            ("实现删除用户接口", Some(Action::Change)),
            ("在 src/a.py 中创建模型", Some(Action::Create)),
            ("削除ボタンを作成する", Some(Action::Create)),
            ("src/a.py 파일 생성", Some(Action::Create)),
        ] {
            assert_eq!(Action::of(description), action, "{description}");
        }
    }
}
