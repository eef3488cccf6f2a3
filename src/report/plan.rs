//! A plan as text, JSON or a Mermaid graph.

use std::fmt::Write;

use serde_json::json;

use super::{BOLD, DIM, Printer};
use crate::plan::{Plan, PlanError};
use crate::source::text::{clip, clip_to, count, fold_whitespace, list, printable};

const LONGEST_DESCRIPTION: usize = 72;

pub fn human(plan: &Plan, printer: Printer) -> String {
    let mut out = String::new();
    for (index, wave) in plan.waves.iter().enumerate() {
        let _ = writeln!(
            out,
            "{} ({} min)",
            printer.paint(BOLD, &format!("Wave {}", index + 1)),
            plan.wave_minutes(wave)
        );
        for &at in wave {
            let task = &plan.tasks[at];
            let mut facts = vec![
                format!("{} min", task.minutes),
                format!("isolation {:.2}", plan.isolation(at)),
            ];
            if !plan.blocked_by(at).is_empty() {
                facts.push(format!(
                    "after {}",
                    list(plan.ids(plan.blocked_by(at)), "and")
                ));
            }
            if !task.files.is_empty() {
                facts.push(format!(
                    "files: {}",
                    list(task.files.iter().map(|file| clip(file)), "and")
                ));
            }
            let _ = writeln!(
                out,
                "  {}\n      {}",
                printable(&title(plan, at)),
                printer.paint(DIM, &facts.join("; "))
            );
        }
    }
    let (waves, workers) = (
        count(plan.waves.len(), "wave"),
        count(plan.workers(), "worker"),
    );
    let (parallel, sequential, speedup) = (
        plan.parallel_minutes(),
        plan.sequential_minutes(),
        plan.speedup(),
    );
    out + &format!(
        "\n{waves} for up to {workers}: about {parallel} min, against {sequential} min one at a time ({speedup}x).\n"
    )
}

pub fn json(plan: &Plan) -> Result<String, PlanError> {
    let (strategy, by_task) = (plan.execution_strategy(), plan.task_parallelization()?);
    Ok(super::pretty_json(
        &json!({"version": 1, "execution_strategy": strategy, "task_parallelization": by_task}),
    ))
}

/// Nodes are named by position, since a task's id could be one of Mermaid's keywords.
pub fn mermaid(plan: &Plan) -> String {
    let mut out = "flowchart LR\n".to_owned();
    for (index, wave) in plan.waves.iter().enumerate() {
        let _ = writeln!(out, "  subgraph wave{0}[\"Wave {0}\"]", index + 1);
        out.extend(
            wave.iter()
                .map(|&task| format!("    t{task}[\"{}\"]\n", mermaid_text(&title(plan, task)))),
        );
        out.push_str("  end\n");
    }
    for task in 0..plan.tasks.len() {
        out.extend(
            plan.blocked_by(task)
                .iter()
                .map(|first| format!("  t{first} --> t{task}\n")),
        );
    }
    out
}

fn title(plan: &Plan, task: usize) -> String {
    let task = &plan.tasks[task];
    format!(
        "{}: {}",
        clip(task.id),
        fold_whitespace(&clip_to(task.description, LONGEST_DESCRIPTION))
    )
}

/// Mermaid reads quotes, HTML, markdown, maths and icons in a label, so all other punctuation goes as entity codes.
fn mermaid_text(text: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !",./".contains(c) {
            format!("#{};", u32::from(c))
        } else {
            c.to_string()
        }
    };
    printable(text)
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("www.", "www#46;")
}
