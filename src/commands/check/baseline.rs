//! `--new-only`: the findings that the base has too.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Finding};
use crate::discover::{Finder, Targets};
use crate::engine::Engine;
use crate::versions::{Past, ProjectView};

/// Those of a spec that has moved are given its new path.
pub fn old_findings(past: &Past, targets: &Targets) -> Result<Vec<Finding>, Error> {
    let mut in_base = past.base.same_targets(targets)?;
    // A spec that was split has moved to several paths.
    let mut moves: FxHashMap<String, Vec<&str>> = FxHashMap::default();
    for id in &targets.specs {
        if let Some(old) = past.origin_of(id)?.filter(|old| old != id) {
            moves
                .entry(old.path().to_owned())
                .or_default()
                .push(id.path());
            in_base.specs.push(old);
        }
    }
    in_base.specs.sort_unstable();
    in_base.specs.dedup();
    let mut findings = Vec::new();
    for finding in findings_in(&past.base, &in_base)? {
        let Some(paths) = moves.get(&finding.scope) else {
            findings.push(finding);
            continue;
        };
        for &path in paths {
            findings.push(Finding {
                scope: path.to_owned(),
                spec: None,
                ..finding.clone()
            });
        }
    }
    for [_, tip] in &past.merged {
        findings.extend(findings_in(tip, &tip.same_targets(targets)?)?);
    }
    Ok(findings)
}

fn findings_in(version: &Finder, targets: &Targets) -> Result<Vec<Finding>, Error> {
    Ok(Engine::new(&ProjectView::of_files(version.clone()))
        .check(targets)?
        .findings)
}

/// Returns how many were dropped.
pub fn drop_old(findings: &mut Vec<Finding>, old: &[Finding]) -> usize {
    let mut is_old = is_among(old);
    findings.extract_if(.., |finding| is_old(finding)).count()
}

/// Each old finding excuses one of today's.
pub fn is_among(old: &[Finding]) -> impl FnMut(&Finding) -> bool + use<> {
    let mut excuses: FxHashMap<String, usize> = FxHashMap::default();
    for key in old.iter().flat_map(keys) {
        *excuses.entry(key).or_default() += 1;
    }
    move |finding| {
        let is_old = keys(finding).all(|key| excuses.get(&key) > Some(&0));
        for key in keys(finding).filter(|_| is_old) {
            excuses
                .entry(key)
                .and_modify(|left| *left = left.saturating_sub(1));
        }
        is_old
    }
}

fn keys(finding: &Finding) -> impl Iterator<Item = String> {
    finding.identities().map(|identity| identity.join("\0"))
}
