//! Merging two branches' updates equals making them one after the other.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{errors, holds, lists, markdown_of, spec_files, synced, update, value_of};
use crate::analysis::SpecFiles;
use crate::edit::merge::Sides;
use crate::edit::update::Request;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};

fn updated(files: &SpecFiles, requests: &[&Request]) -> SpecFiles {
    requests.iter().fold(files.clone(), |files, request| {
        update(&files, request).unwrap().after
    })
}

/// A null says the same as no key, and which one a file has depends on its past.
fn without_nulls(files: &SpecFiles) -> serde_json::Value {
    let mut value = value_of(files);
    value["tasks"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|task| task.as_object_mut().unwrap().retain(|_, v| !v.is_null()));
    value
}

#[test]
fn disjoint_updates_merge_to_what_either_order_gives() {
    let input = (
        lists::list(),
        prop::collection::vec(
            (
                any::<Index>(),
                any::<bool>(),
                select(vec![
                    Status::Pass,
                    Status::Pass,
                    Status::InProgress,
                    Status::Blocked,
                    Status::Pending,
                ]),
            ),
            1..6,
        ),
    );
    holds(input, |(list, picks)| {
        let written = synced(list.markdown());
        let tasks = TaskList::parse(written.markdown.as_ref().unwrap());
        let is_plain = |task: ListIndex| {
            tasks
                .tree
                .ancestors(task)
                .all(|above| matches!(tasks.tasks[above].own_status, None | Some(Status::Pending)))
        };
        let leaves = tasks.indices().filter(|&task| {
            tasks.tree.is_leaf(task) && tasks.entry(task).checkbox().is_some() && is_plain(task)
        });
        let mut free: Vec<&str> = leaves.map(|task| tasks.id(task)).collect();
        let request = |id: &str, status| Request {
            id: id.to_owned(),
            status: Some(status),
            notes: Some(format!("On {id}")),
            blocker: (status == Status::Blocked).then(|| "Stuck".to_owned()),
        };
        // As `update` leaves a list: each parent's box in step with its subtasks.
        let resets: Vec<Request> = free
            .iter()
            .map(|id| Request {
                notes: None,
                ..request(id, Status::Pending)
            })
            .collect();
        let base = updated(&written, &resets.iter().collect::<Vec<_>>());
        let mut requests = Vec::new();
        for (pick, is_ours, status) in picks.into_iter().take(free.len()) {
            requests.push((
                is_ours,
                request(free.remove(pick.index(free.len())), status),
            ));
        }
        let [mine, yours] = [true, false].map(|side| {
            requests
                .iter()
                .filter(|(is_ours, _)| *is_ours == side)
                .map(|(_, r)| r)
                .collect::<Vec<_>>()
        });
        let (ours, theirs) = (updated(&base, &mine), updated(&base, &yours));

        let sides = Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        };
        let [markdown, json] = super::merge_pair(sides, &tasks);
        assert!(
            markdown.is_clean && json.is_clean,
            "{}",
            String::from_utf8_lossy(&[markdown.content, json.content].concat())
        );
        let merged = spec_files(markdown.content, Some(json.content));
        assert_eq!(errors(&merged), [""; 0]);
        for in_turn in [updated(&ours, &yours), updated(&theirs, &mine)] {
            assert_eq!(markdown_of(&merged), markdown_of(&in_turn));
            assert_eq!(without_nulls(&merged), without_nulls(&in_turn));
        }
    });
}
