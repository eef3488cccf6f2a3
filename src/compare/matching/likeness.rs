//! How alike the words of two tasks are, and which tasks are worth comparing.

use rustc_hash::FxHashMap;

use crate::syntax::words::bare_words;

/// Words that start alike are taken for forms of one word, as `test` and `testing` are.
const STEM_LETTERS: usize = 4;
/// How many words of a task are compared, and with how many tasks. These keep the work linear.
const MOST_WORDS: usize = 100;
const MOST_COMPARED: usize = 32;

/// The words of a description, each as a number that stands for its stem in both versions.
#[derive(Clone, Default)]
pub struct Stems(Vec<usize>);

impl Stems {
    pub fn new(description: &str, numbers: &mut FxHashMap<String, usize>) -> Self {
        let mut stems = Vec::new();
        for mut word in bare_words(description).into_iter().take(MOST_WORDS) {
            if word.chars().all(char::is_alphabetic)
                && let Some((end, _)) = word.char_indices().nth(STEM_LETTERS)
            {
                word.truncate(end);
            }
            let next = numbers.len();
            stems.push(*numbers.entry(word).or_insert(next));
        }
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        let (few, many) = if self.0.len() <= other.0.len() {
            (&self.0, &other.0)
        } else {
            (&other.0, &self.0)
        };
        few.iter()
            .filter(|stem| many.binary_search(stem).is_ok())
            .count()
    }

    /// How many in a hundred of the stems of both are shared.
    pub fn percent_alike(&self, other: &Self) -> usize {
        200 * self.shared_with(other) / (self.0.len() + other.0.len()).max(1)
    }

    /// Whether one has at least half of the other's stems.
    pub fn resembles(&self, other: &Self) -> bool {
        2 * self.shared_with(other) >= self.0.len().min(other.0.len()).max(1)
    }
}

/// Some tasks of one version, by their stems.
pub struct StemIndex(FxHashMap<usize, Vec<usize>>);

impl StemIndex {
    /// `tasks` are in order.
    pub fn new(tasks: &[usize], stems: &[Stems]) -> Self {
        let mut by_stem: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for &task in tasks {
            for &stem in &stems[task].0 {
                by_stem.entry(stem).or_default().push(task);
            }
        }
        Self(by_stem)
    }

    /// The tasks that share a stem. Of too many, those that share the rarest, and stand near `place`.
    pub fn sharing(&self, stems: &Stems, place: usize) -> Vec<usize> {
        let mut groups: Vec<&Vec<usize>> =
            stems.0.iter().filter_map(|stem| self.0.get(stem)).collect();
        groups.sort_by_key(|tasks| tasks.len());
        let mut found = Vec::new();
        for tasks in groups {
            let room = (MOST_COMPARED - found.len()).min(tasks.len());
            let middle = tasks.partition_point(|&task| task < place);
            let start = middle.saturating_sub(room / 2).min(tasks.len() - room);
            found.extend(&tasks[start..start + room]);
            found.sort_unstable();
            found.dedup();
        }
        found
    }
}
