//! A mark or a status that has no meaning.

use crate::rules::{Context, Findings, GENERATE_AGAIN};
use crate::source::text::{clip, quoted};
use crate::syntax::markdown::Mark;

pub fn unknown_mark(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    for (index, task) in list.tasks.iter_enumerated() {
        if !list.format.is_written_by_hand() {
            if let (Some(word), None) = (list.entry(index).status_word, task.own_status) {
                let message = format!(
                    "task {} has the unknown status {}",
                    clip(&task.id),
                    quoted(word)
                );
                let label = list.label_status(index, "not compared");
                findings.add(message, label, GENERATE_AGAIN).task(&task.id);
            }
        } else if let Some(checkbox) = list.checkbox(index)
            && checkbox.mark == Mark::Unknown
        {
            let mark = list.text(checkbox.span);
            let message = format!("task {} has the unknown mark {mark}", clip(&task.id));
            let help = "use `[ ]`, `[x]`, `[-]` for in progress, or `[!]` for blocked";
            findings
                .add(message, list.label(checkbox.span, "read as pending"), help)
                .task(&task.id);
        }
    }
}
