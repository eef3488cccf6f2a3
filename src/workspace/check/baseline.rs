//! `--new-only`: the findings that the base has too.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Finding};
use crate::workspace::analyse::Engine;
use crate::workspace::discover::{Finder, Targets};

pub fn old_findings(base: &Finder, targets: &Targets) -> Result<Vec<Finding>, Error> {
    Ok(Engine::new(base, None)
        .check(&base.same_targets(targets)?)?
        .findings)
}

/// Each old finding excuses one of today's. Returns how many were dropped.
pub fn drop_old(findings: &mut Vec<Finding>, old: &[Finding]) -> usize {
    let mut excuses: FxHashMap<String, usize> = FxHashMap::default();
    for key in old.iter().flat_map(keys) {
        *excuses.entry(key).or_default() += 1;
    }
    let before = findings.len();
    findings.retain(|finding| {
        let is_old = keys(finding).all(|key| excuses.get(&key) > Some(&0));
        if is_old {
            for key in keys(finding) {
                excuses
                    .entry(key)
                    .and_modify(|left| *left = left.saturating_sub(1));
            }
        }
        !is_old
    });
    before - findings.len()
}

fn keys(finding: &Finding) -> impl Iterator<Item = String> {
    finding.identities().map(|identity| identity.join("\0"))
}
