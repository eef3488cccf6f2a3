//! The newest commits, in the order in which they reached a branch. Dates play no part in the order,
//! since clocks are wrong and rebases keep old dates.

use rustc_hash::FxHashMap;

pub struct Ancestor {
    pub id: String,
    /// Seconds since the epoch.
    pub time: i64,
    /// The first commit, or the edge of a shallow clone.
    pub is_first: bool,
    /// Whether the base lacks it.
    pub is_new: bool,
}

#[derive(Default)]
pub struct Ancestry {
    /// Newest first. Each comes before its parents, and a merged branch before what it was merged into.
    pub commits: Vec<Ancestor>,
    /// Whether some commit has a parent that is not among them.
    pub has_more: bool,
}

impl Ancestry {
    /// From lines of `TIME ID PARENT...`, the tip's first. Git's `--topo-order` gives the same order, but
    /// walks the whole history before it prints anything.
    pub fn parse(listing: &str, base: Option<&str>) -> Self {
        let lines: Vec<Vec<&str>> = listing
            .lines()
            .map(|line| line.split(' ').collect::<Vec<_>>())
            .filter(|words| words.len() >= 2)
            .collect();
        let line_of: FxHashMap<&str, usize> = lines.iter().map(|words| words[1]).zip(0..).collect();
        let parents = |line: usize| lines[line][2..].iter().map(|id| line_of.get(id).copied());

        let mut children_left = vec![0_usize; lines.len()];
        for parent in (0..lines.len()).flat_map(parents).flatten() {
            children_left[parent] += 1;
        }
        let mut is_old: Vec<bool> = lines.iter().map(|words| Some(words[1]) == base).collect();
        let mut ready = if lines.is_empty() { vec![] } else { vec![0] };
        let mut ancestry = Self::default();
        while let Some(line) = ready.pop() {
            ancestry.has_more |= parents(line).any(|parent| parent.is_none());
            for parent in parents(line).flatten() {
                is_old[parent] |= is_old[line];
                children_left[parent] -= 1;
                if children_left[parent] == 0 {
                    ready.push(parent);
                }
            }
            ancestry.commits.push(Ancestor {
                id: lines[line][1].to_owned(),
                time: lines[line][0].parse().unwrap_or(0),
                is_first: parents(line).len() == 0,
                is_new: !is_old[line],
            });
        }
        ancestry
    }
}
