//! A plan as text, JSON or a Mermaid graph.

use serde_json::{Map, json};

use super::{BOLD, DIM, Printer};
use crate::plan::{Plan, PlanError};
use crate::source::text::{brief, clip, clipped_list, count, list, printable};

pub fn human(plan: &Plan, printer: Printer) -> String {
    let mut text = String::new();
    for (index, wave) in plan.waves.iter().enumerate() {
        let name = printer.paint(BOLD, &format!("Wave {}", index + 1));
        let minutes =
            plan.wave_estimates[index].map_or(String::new(), |minutes| format!(" ({minutes} min)"));
        text += &format!("{name}{minutes}\n");
        for &task in wave {
            if let Some(outcome) = plan.tasks[task].outcome {
                let line = format!("{} ({outcome})", title(plan, task));
                text += &format!("  {}\n", printer.paint(DIM, &line));
            } else {
                text += &format!("  {}\n", printable(&title(plan, task)));
                text += &format!("      {}\n", printer.paint(DIM, &facts(plan, task)));
            }
        }
    }
    text += &format!(
        "\n{} for up to {}",
        count(plan.waves.len(), "wave"),
        count(plan.workers(), "worker")
    );
    if let Some(parallel) = plan
        .wave_estimates
        .iter()
        .copied()
        .sum::<Option<usize>>()
        .filter(|&minutes| minutes > 0)
    {
        text += &format!(": about {parallel} min");
        let sequential = plan
            .tasks
            .iter()
            .map(|task| task.estimate)
            .sum::<Option<usize>>();
        if let Some(sequential) = sequential.filter(|&minutes| minutes > parallel) {
            text += &format!(", against {sequential} min one at a time");
        }
    }
    let is_finished = plan.tasks.iter().all(|task| task.outcome.is_some());
    text + if is_finished {
        ".\nNothing is left to do.\n"
    } else {
        ".\n"
    }
}

fn facts(plan: &Plan, index: usize) -> String {
    let task = &plan.tasks[index];
    let minutes = task
        .estimate
        .map_or(String::new(), |minutes| format!("{minutes} min; "));
    let mut facts = format!("{minutes}isolation {:.2}", plan.isolation(index));
    let awaited = &task.reasons_to_wait;
    if !awaited.is_empty() {
        facts += &format!("; after {}", list(plan.ids(awaited), "and"));
    }
    if !task.files.is_empty() {
        facts += &format!("; files: {}", clipped_list(task.files.iter()));
    }
    facts
}

pub fn json(plan: &Plan) -> Result<String, PlanError> {
    let mut by_task = Map::new();
    for (task, parallelization) in plan.tasks.iter().zip(plan.parallelizations()?) {
        by_task.insert(task.id.to_owned(), json!(parallelization));
    }
    Ok(super::pretty_json(&json!({
        "version": 1,
        "execution_strategy": plan.execution_strategy(),
        "task_parallelization": by_task,
    })))
}

/// Nodes are named by position, since a task's id could be one of Mermaid's keywords.
pub fn mermaid(plan: &Plan) -> Result<String, PlanError> {
    plan.require_few_waits()?;
    let mut text = "flowchart LR\n".to_owned();
    for (index, wave) in plan.waves.iter().enumerate() {
        text += &format!("  subgraph wave{0}[\"Wave {0}\"]\n", index + 1);
        for &task in wave {
            text += &format!("    t{task}[\"{}\"]\n", mermaid_text(&title(plan, task)));
        }
        text += "  end\n";
    }
    for task in 0..plan.tasks.len() {
        for awaited in plan.blocked_by(task) {
            text += &format!("  t{awaited} --> t{task}\n");
        }
    }
    Ok(text)
}

fn title(plan: &Plan, task: usize) -> String {
    let task = &plan.tasks[task];
    format!("{}: {}", clip(task.id), brief(task.description))
}

/// Mermaid reads quotes, HTML, markdown, maths and icons in a label, so all other punctuation goes
/// as entity codes.
fn mermaid_text(text: &str) -> String {
    super::markdown::with_entities(text, "#", |c| {
        c.is_ascii_punctuation() && !",./".contains(c)
    })
}
