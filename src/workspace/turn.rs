//! The findings that an agent's own work has brought, whether it committed that or not.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::snapshots::ExactBase;
use super::{CheckOptions, Project, Selection, Workspace};
use crate::diagnostic::{Error, Finding, sort_findings};
use crate::snapshot::{HeadMove, Repository};

/// Each costs up to two checks, and a hook has only seconds.
const MOST_STRETCHES: usize = 20;

/// Where a checkout's `HEAD` stood at some time.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Nothing before the first commit.
    commit: Option<String>,
    /// The length of its reflog. `HEAD` may come back to a commit, and times are too coarse.
    moves: usize,
}

impl Bookmark {
    pub fn now(project: &Project) -> Self {
        let of = |repository: &Repository| Self {
            commit: repository.resolve("HEAD").ok().flatten(),
            moves: repository.head_moves().len(),
        };
        project.repository.as_ref().map(of).unwrap_or_default()
    }

    /// Where the checkout was made.
    pub fn first(project: &Project) -> Option<Self> {
        let first = project
            .repository
            .as_ref()?
            .head_moves()
            .into_iter()
            .next()?;
        Some(Self {
            commit: Some(first.commit),
            moves: 1,
        })
    }

    /// Nothing if the reflog does not reach back to it.
    fn later_moves<'m>(&self, all: &'m [HeadMove]) -> Option<&'m [HeadMove]> {
        let Some(commit) = &self.commit else {
            return Some(all);
        };
        // Old entries may have expired since, which moves it forward.
        let earlier = &all[..self.moves.min(all.len())];
        let at = earlier.iter().rposition(|one| one.commit == *commit)?;
        Some(&all[at + 1..])
    }
}

/// The commits that were made here, parted by what came in from elsewhere.
struct OwnWork {
    /// Each stretch's base and its last commit.
    earlier: Vec<(Option<String>, String)>,
    /// Of the stretch that runs on into the work tree.
    base: Option<String>,
}

impl OwnWork {
    fn since(repository: &Repository, bookmark: Option<&Bookmark>) -> Result<Self, Error> {
        let head = repository.resolve("HEAD")?;
        let mut work = Self {
            earlier: Vec::new(),
            base: head.clone(),
        };
        let Some(bookmark) = bookmark.filter(|bookmark| bookmark.commit != head) else {
            return Ok(work);
        };
        let all = repository.head_moves();
        let ends_at_head = all.last().map(|last| &last.commit) == head.as_ref();
        let Some(moves) = bookmark.later_moves(&all).filter(|_| ends_at_head) else {
            // With no reflog, all that was built on the bookmark counts.
            let is_ancestor = |commit: &String| {
                let shared = head
                    .as_ref()
                    .map(|head| repository.merge_base(commit, head));
                matches!(shared, Some(Ok(Some(shared))) if shared == *commit)
            };
            if bookmark.commit.as_ref().is_none_or(is_ancestor) {
                work.base.clone_from(&bookmark.commit);
            }
            return Ok(work);
        };
        work.base.clone_from(&bookmark.commit);
        let mut tip = bookmark.commit.clone();
        for step in moves {
            let before = tip.replace(step.commit.clone());
            if step.is_own_commit() || before == tip {
                continue;
            }
            let base = std::mem::replace(&mut work.base, tip.clone());
            if let Some(last) = before.filter(|last| Some(last) != base.as_ref()) {
                work.earlier.push((base, last));
            }
        }
        Ok(work)
    }
}

/// With no bookmark, what is new since `HEAD`. With no git, everything.
pub fn findings_since(
    project: &Project,
    bookmark: Option<&Bookmark>,
    config_file: Option<&Path>,
) -> Result<Vec<Finding>, Error> {
    let check = |exact_base: Option<ExactBase>, rev: Option<&String>| {
        let selection = Selection {
            exact_base,
            rev: rev.cloned(),
            ..Selection::default()
        };
        let options = CheckOptions {
            new_only: Some(true),
            ..CheckOptions::default()
        };
        Ok::<_, Error>(
            Workspace::open(project, &selection, config_file)?
                .check(options)?
                .findings,
        )
    };
    if project.repository.is_none() && project.git_error.is_none() {
        return check(None, None);
    }
    let work = OwnWork::since(project.require_repository("the hook")?, bookmark)?;
    let mut findings = check(Some(ExactBase(work.base)), None)?;
    for (base, last) in work.earlier.iter().rev().take(MOST_STRETCHES) {
        let base = || Some(ExactBase(base.clone()));
        // A fault of that time, such as a broken configuration, is no longer anyone's to mend.
        let brought = check(base(), Some(last)).unwrap_or_default();
        if brought.is_empty() {
            continue;
        }
        let mut standing = check(base(), None)?;
        let (brought, known) = (identities(&brought), identities(&findings));
        standing.retain(|finding| {
            finding
                .identities()
                .any(|key| brought.contains(&key) && !known.contains(&key))
        });
        findings.append(&mut standing);
    }
    sort_findings(&mut findings);
    Ok(findings)
}

fn identities(findings: &[Finding]) -> FxHashSet<[&str; 4]> {
    findings.iter().flat_map(Finding::identities).collect()
}
