//! The warnings that are hints for the sake of the run as a whole, whatever their rules say of them.

use super::{CheckOptions, baseline};
use crate::diagnostic::{Error, Finding, Level, Report, Weight};
use crate::discover::Targets;
use crate::rules::FINISHED_EARLY;
use crate::snapshot::Versions;
use crate::versions::ProjectView;

/// Fewer lists than this show no habit of a team's.
const HABIT_FROM: usize = 5;

pub fn mark(
    report: &mut Report,
    targets: &Targets,
    view: &ProjectView,
    versions: Versions,
    options: CheckOptions,
) -> Result<(), Error> {
    let is_commit = versions.is_staged() && !versions.is_idle;
    let is_unticked = |finding: &Finding| FINISHED_EARLY.made(finding);
    let unticked = report
        .findings
        .iter()
        .filter(|finding| is_unticked(finding))
        .count();
    // A team that leaves the boxes of a third of its lists open does not go by boxes.
    let never_ticks =
        !targets.is_touched_only && unticked >= HABIT_FROM && 3 * unticked > report.specs;
    for finding in &mut report.findings {
        let is_in_flight = is_commit && finding.rule.weight == Weight::HintAtCommit;
        finding.hint_if(is_in_flight || (never_ticks && is_unticked(finding)));
    }

    let is_shown = |finding: &Finding| finding.level == Level::Warning && !finding.is_hint;
    if let Some(past) = &view.past
        && options.hints_at_old
        && !versions.is_idle
        && report.old_findings.is_none()
        && report.findings.iter().any(is_shown)
    {
        let mut is_old = baseline::is_among(&baseline::old_findings(past, targets)?);
        for finding in &mut report.findings {
            finding.hint_if(is_old(finding));
        }
    }
    Ok(())
}
