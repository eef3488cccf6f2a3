//! A written plan passes every wave rule.

use proptest::prelude::*;

use super::{findings, holds, json_of, store_plan, synced, value_of};

/// For each task: its rank, the tasks that it would like to wait for, and its files. Only a lower rank is waited for.
fn tasks() -> impl Strategy<Value = Vec<(u8, Vec<usize>, Vec<u8>)>> {
    let task = (
        any::<u8>(),
        prop::collection::vec(0..12usize, 0..3),
        prop::collection::vec(0..6u8, 0..3),
    );
    prop::collection::vec(task, 1..12)
}

#[test]
fn any_acyclic_list_gets_a_plan_that_check_finds_clean() {
    let input = (tasks(), any::<bool>());
    holds(input, |(tasks, on_subtasks)| {
        let awaited = |at: usize| {
            tasks[at]
                .1
                .iter()
                .filter(|&&other| tasks.get(other).is_some_and(|task| task.0 < tasks[at].0))
                .map(|other| other + 1)
                .collect::<Vec<_>>()
        };
        let section = |at: usize| {
            let files: Vec<String> = tasks[at]
                .2
                .iter()
                .map(|file| format!("src/f{file}.rs"))
                .collect();
            let ids: Vec<String> = awaited(at)
                .iter()
                .map(|id| {
                    if on_subtasks {
                        format!("{id}.1")
                    } else {
                        id.to_string()
                    }
                })
                .collect();
            let (label, id) = (format!("_Depends: {}_", ids.join(", ")), at + 1);
            let (above, below) = if on_subtasks {
                ("", &*label)
            } else {
                (&*label, "")
            };
            format!(
                "## Task {id}: Part\n{above}\n- [ ] {id}.1 Edit {}\n  {below}\n",
                files.join(" and ")
            )
        };
        let planned = store_plan(&synced((0..tasks.len()).map(section).collect()))
            .unwrap()
            .after;
        assert_eq!(
            findings(&planned)
                .into_iter()
                .map(|finding| finding.message)
                .collect::<Vec<_>>(),
            [""; 0]
        );

        let document = value_of(&planned);
        let wave = |id: usize| {
            document["tasks"][2 * (id - 1)]["parallelization"]["wave"]
                .as_u64()
                .unwrap()
        };
        for at in 0..tasks.len() {
            assert!(
                awaited(at)
                    .into_iter()
                    .all(|other| wave(other) < wave(at + 1))
            );
        }
        let again = store_plan(&planned).unwrap().after;
        assert_eq!(json_of(&again), json_of(&planned));
    });
}
