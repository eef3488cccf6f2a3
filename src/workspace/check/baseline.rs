//! `--new-only`: the findings that the base has too.

use rustc_hash::FxHashMap;

use super::examine::examine;
use crate::diagnostic::{Error, Finding};
use crate::source::paths::CurrentFolder;
use crate::workspace::discover::{Finder, Set, Targets};

/// The same spec folders and sets, as another snapshot has them.
pub fn same_targets(finder: &Finder, targets: &Targets) -> Result<Targets, Error> {
    let specs = targets
        .specs
        .iter()
        .filter(|folder| finder.has_pair_file(folder))
        .cloned()
        .collect();
    let set = |root: &String| {
        Ok((
            root.clone(),
            Set {
                members: finder.members(root)?,
                ..Set::default()
            },
        ))
    };
    Ok(Targets {
        specs,
        sets: targets.sets.keys().map(set).collect::<Result<_, Error>>()?,
        ..Targets::default()
    })
}

/// Judged by today's configuration, so that turning a rule on does not make old faults new.
pub fn old_findings(base: &Finder, targets: &Targets) -> Result<Vec<Finding>, Error> {
    Ok(examine(
        base,
        &same_targets(base, targets)?,
        None,
        &CurrentFolder::default(),
    )?
    .findings)
}

/// Each old finding excuses one of today's. Returns how many were dropped.
pub fn drop_old(findings: &mut Vec<Finding>, old: &[Finding]) -> usize {
    let key = |identity: [&str; 4]| identity.join("\0");
    let mut excuses: FxHashMap<String, usize> = FxHashMap::default();
    old.iter()
        .flat_map(Finding::identities)
        .for_each(|identity| *excuses.entry(key(identity)).or_default() += 1);
    let before = findings.len();
    findings.retain(|finding| {
        let keys: Vec<String> = finding.identities().map(key).collect();
        let is_old = keys
            .iter()
            .all(|key| excuses.get(key).is_some_and(|&left| left > 0));
        keys.into_iter()
            .filter(|_| is_old)
            .for_each(|key| *excuses.entry(key).or_default() -= 1);
        !is_old
    });
    before - findings.len()
}
