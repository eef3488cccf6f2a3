//! Sync converges, and loses nothing.

use serde_json::{Value, json};

use super::{errors, holds, json_of, lists, planned, sync, value_of};

fn tasks(document: &Value) -> impl Iterator<Item = &Value> {
    document["tasks"].as_array().unwrap().iter()
}

#[test]
fn sync_ends_all_drift_at_once_and_keeps_what_surviving_tasks_hold() {
    let input = (lists::list(), lists::edits(), 0..3);
    holds(input, |(mut list, edits, layout)| {
        let start = planned(list.markdown());
        let mut before = value_of(&start);
        for task in before["tasks"].as_array_mut().unwrap() {
            task["notes"] = task["description"].clone();
            task["ticket"] = json!({"about": task["description"]});
        }
        let text = match layout {
            0 => before.to_string(),
            1 => format!("{before:#}\n"),
            _ => format!("{before:#}")
                .replace("  ", "\t")
                .replace('\n', "\r\n"),
        };
        list.apply(&edits);
        let edited = start.with_json(text).with_markdown(list.markdown());

        let once = sync(&edited, true).unwrap().after;
        assert_eq!(
            errors(&once)
                .into_iter()
                .find(|error| !error.starts_with("wave-order")),
            None
        );
        let twice = sync(&once, false).unwrap().after;
        assert_eq!(json_of(&twice), json_of(&once));
        assert_eq!(json_of(&once).contains('\n'), layout > 0);

        let after = value_of(&once);
        for old in tasks(&before) {
            if let Some(new) = tasks(&after).find(|new| new["description"] == old["description"]) {
                assert_eq!(
                    (&new["notes"], &new["ticket"]),
                    (&old["notes"], &old["ticket"])
                );
            }
        }
        let survives = |old: &Value, key: &str| tasks(&after).any(|new| new[key] == old[key]);
        if sync(&edited, false).is_ok() {
            assert!(tasks(&before).all(|old| survives(old, "notes")));
        } else {
            assert!(!tasks(&before).all(|old| survives(old, "description")));
        }
    });
}
