//! What a check found, and what it looked at.

use super::{Finding, Level, Phrase};

/// Something that a run looked at, for `--verbose`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathNote {
    pub path: String,
    pub outcome: &'static str,
}

#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Whether hints were asked for.
    pub shows_hints: bool,
    /// Those that [`Self::hide_hints`] took out of the findings.
    pub hidden_hints: usize,
    /// Whether some list has a finding that `tidy` can settle.
    pub has_stale_lists: bool,
    pub specs: usize,
    pub assignments: usize,
    /// Specs with no `tasks.json` of ours to compare with.
    pub uncompared_specs: usize,
    /// Whether any spec has a `tasks.json` of ours.
    pub has_pairs: bool,
    /// Specs with both files, of which one is too broken to compare.
    pub broken_specs: Vec<String>,
    /// Specs whose list is too broken to hold against a base.
    pub unreviewed_specs: Vec<String>,
    /// `tasks.md` files outside any spec folder.
    pub stray_lists: usize,
    /// With `--new-only`: the findings that the base has too.
    pub old_findings: Option<usize>,
    /// Those of archived specs that nobody asked about.
    pub archived_findings: usize,
    /// Specs that the change deletes whole, and the open tasks that go with them.
    pub deleted_specs: usize,
    pub deleted_open_tasks: usize,
    /// Those that a comment accepts.
    pub ignored: usize,
    /// About the configuration, for stderr.
    pub notes: Vec<Phrase>,
    /// With nothing to check, the markdown files that could be named.
    pub likely_lists: Vec<String>,
    /// Whether only what a change touched was checked.
    pub is_touched_only: bool,
    pub checked: Vec<PathNote>,
    pub passed_over: Vec<PathNote>,
    /// What to do next, for the end of a report that people read.
    pub advice: Option<Phrase>,
}

impl Report {
    pub fn count(&self, level: Level) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    }

    pub fn hints(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.is_hint)
            .count()
    }

    /// For every format but JSON. Hints are then only counted, unless they were asked for.
    pub fn hide_hints(&mut self) {
        if !self.shows_hints {
            self.hidden_hints += self
                .findings
                .extract_if(.., |finding| finding.is_hint)
                .count();
        }
    }

    pub fn fixable(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.fix.is_some())
            .count()
    }

    pub fn fails(&self, strict: bool) -> bool {
        self.findings.iter().any(|finding| finding.fails(strict))
    }
}
