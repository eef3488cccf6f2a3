//! The findings and second looks that an agent's own work has brought, whether it committed that or not.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{CheckOptions, Project, Selection, Workspace};
use crate::diagnostic::{Error, Finding, sort_findings};
use crate::snapshot::{CheckoutState, HeadMove, Repository, or_warn};
use crate::versions::ExactBase;

/// Each costs up to three checks, and a hook has only seconds.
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

    /// By their roots. Their reflogs are not read, so each stands for the last visit to its commit.
    pub fn of_other_checkouts(project: &Project) -> Vec<(PathBuf, Self)> {
        let all = project
            .repository
            .iter()
            .filter_map(|repository| or_warn("the other worktrees", repository.other_checkouts()))
            .flatten()
            .filter(|other| other.state == CheckoutState::InPlace);
        all.map(|other| {
            (
                other.folder,
                Self {
                    commit: other.commit,
                    moves: usize::MAX,
                },
            )
        })
        .collect()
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
    earlier: Vec<Stretch>,
    /// Of the stretch that runs on into the work tree.
    base: Option<String>,
}

struct Stretch {
    base: Option<String>,
    /// For a merge or a rebase, its other side. Only what is new to both was brought by it.
    other_base: Option<String>,
    last: String,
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
            if is_ancestor(repository, bookmark.commit.as_ref(), head.as_ref()) {
                work.base.clone_from(&bookmark.commit);
            }
            return Ok(work);
        };
        work.base.clone_from(&bookmark.commit);
        let mut tip = bookmark.commit.clone();
        let mut rebase = None;
        for step in moves {
            let before = tip.replace(step.commit.clone());
            if step.starts_rebase() {
                rebase = Some((before.clone(), step.commit.clone()));
            } else if let Some((base, onto)) = rebase.take_if(|_| step.ends_rebase()) {
                work.add(base, Some(onto), &step.commit);
            }
            // Taking commits back brings nothing in.
            let is_undoing =
                step.is_reset() && is_ancestor(repository, tip.as_ref(), before.as_ref());
            if step.is_own_commit() || before == tip || is_undoing {
                continue;
            }
            let base = std::mem::replace(&mut work.base, tip.clone());
            if let Some(last) = &before {
                work.add(base, None, last);
            }
            if step.makes_merge() {
                let other = repository.resolve(&format!("{}^2", step.commit))?;
                work.add(before, other, &step.commit);
            }
        }
        Ok(work)
    }

    fn add(&mut self, base: Option<String>, other_base: Option<String>, last: &String) {
        if base.as_ref() != Some(last) && other_base.as_ref() != Some(last) {
            let last = last.clone();
            self.earlier.push(Stretch {
                base,
                other_base,
                last,
            });
        }
    }
}

/// No commit at all is the ancestor of any.
fn is_ancestor(repository: &Repository, commit: Option<&String>, of: Option<&String>) -> bool {
    commit.is_none_or(|commit| {
        let shared = of.map(|of| repository.merge_base(commit, of));
        matches!(shared, Some(Ok(Some(shared))) if shared == *commit)
    })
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
        let workspace = Workspace::open(project, &selection, config_file)?;
        let mut report = workspace.check(options)?;
        if report.specs + report.deleted_specs > 0 || workspace.may_hide_lists() {
            let looks = workspace.second_looks(&report.findings)?;
            report.findings.extend(looks);
        }
        Ok::<_, Error>(report.findings)
    };
    if project.repository.is_none() && project.git_error.is_none() {
        return check(None, None);
    }
    let work = OwnWork::since(project.require_repository("the hook")?, bookmark)?;
    let mut findings = check(Some(ExactBase(work.base)), None)?;
    for stretch in work.earlier.iter().rev().take(MOST_STRETCHES) {
        let against = |base: &Option<String>, rev| check(Some(ExactBase(base.clone())), rev);
        // A fault of that time, such as a broken configuration, is no longer anyone's to mend.
        let mut brought = against(&stretch.base, Some(&stretch.last)).unwrap_or_default();
        if stretch.other_base.is_some() && !brought.is_empty() {
            let also_new = against(&stretch.other_base, Some(&stretch.last)).unwrap_or_default();
            let also_new = identities(&also_new);
            brought.retain(|finding| finding.identities().any(|key| also_new.contains(&key)));
        }
        if brought.is_empty() {
            continue;
        }
        let mut standing = against(&stretch.base, None)?;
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
