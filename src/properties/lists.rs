//! Task lists in each dialect, and the edits that people make to them.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Headings,
    AgentOs1,
    AgentOs2,
    Kiro,
    OpenSpec,
    SpecKit,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// Stays with the task through every edit, and makes its description unique.
    pub name: usize,
    pub wording: &'static str,
    pub mark: &'static str,
    pub is_optional: bool,
    pub subtasks: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct List {
    pub dialect: Dialect,
    pub tasks: Vec<Item>,
    pub has_crlf: bool,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Mark(Index, &'static str),
    Insert(Index, bool),
    Remove(Index),
    Swap(Index),
}

const MARKS: [&str; 6] = [" ", " ", "x", "x", "-", "blocker"];
const WORDINGS: [&str; 5] = [
    "Do part",
    "Fix **the** `a_b` \"bug\" \\",
    "Übersetze 語",
    "Wrap\n      over",
    "Edit src/a.rs for",
];

pub fn list() -> impl Strategy<Value = List> {
    use Dialect::*;
    let item = || {
        let item = |(wording, mark, is_optional)| Item {
            name: 0,
            wording,
            mark,
            is_optional,
            subtasks: Vec::new(),
        };
        (
            select(&WORDINGS[..]),
            select(&MARKS[..]),
            prop::bool::weighted(0.15),
        )
            .prop_map(item)
    };
    let with = |subtasks| (item(), subtasks).prop_map(|(item, subtasks)| Item { subtasks, ..item });
    let subtask = prop_oneof![5 => item(), 1 => with(prop::collection::vec(item().boxed(), 1..3))];
    let tasks = prop::collection::vec(with(prop::collection::vec(subtask.boxed(), 0..4)), 1..5);
    let dialect = select(vec![Headings, AgentOs1, AgentOs2, Kiro, OpenSpec, SpecKit]);
    (dialect, tasks, any::<bool>()).prop_map(|(dialect, tasks, has_crlf)| {
        let mut list = List {
            dialect,
            tasks,
            has_crlf,
        };
        for (name, path) in list.paths().iter().enumerate() {
            let (siblings, at) = list.siblings(path);
            siblings[at].name = name;
        }
        list
    })
}

pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = prop_oneof![
        (any::<Index>(), select(&MARKS[..])).prop_map(|(task, mark)| Edit::Mark(task, mark)),
        (any::<Index>(), any::<bool>()).prop_map(|(task, is_below)| Edit::Insert(task, is_below)),
        any::<Index>().prop_map(Edit::Remove),
        any::<Index>().prop_map(Edit::Swap),
    ];
    prop::collection::vec(edit, 0..5)
}

impl List {
    pub fn apply(&mut self, edits: &[Edit]) {
        for (number, edit) in edits.iter().enumerate() {
            let (Edit::Mark(task, _)
            | Edit::Insert(task, _)
            | Edit::Remove(task)
            | Edit::Swap(task)) = edit;
            let path = task.get(&self.paths()).clone();
            let (siblings, at) = self.siblings(&path);
            let new = Item {
                name: 1000 + number,
                wording: "New",
                mark: " ",
                is_optional: false,
                subtasks: Vec::new(),
            };
            match *edit {
                Edit::Mark(_, mark) => siblings[at].mark = mark,
                Edit::Insert(_, true) => siblings[at].subtasks.insert(0, new),
                Edit::Insert(_, false) => siblings.insert(at, new),
                Edit::Remove(_) if path.len() > 1 || siblings.len() > 1 => {
                    drop(siblings.remove(at))
                }
                Edit::Remove(_) => {}
                Edit::Swap(_) => siblings.swap(0, at),
            }
        }
    }

    pub fn markdown(&self) -> String {
        let mut text = "# Tasks\n".to_owned();
        self.write(&self.tasks, "", &mut 0, &mut text);
        if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    fn write(&self, items: &[Item], prefix: &str, serial: &mut usize, text: &mut String) {
        use Dialect::*;
        for (index, item) in items.iter().enumerate() {
            *serial += 1;
            let (id, depth) = (
                format!("{prefix}{}", index + 1),
                prefix.matches('.').count(),
            );
            let title = format!("{} n{}", item.wording.replace("\n     ", ""), item.name);
            let (mark, blocker) = if item.mark == "blocker" {
                (" ", "\n        ⚠️ Blocking issue: No key")
            } else {
                (item.mark, "")
            };
            let boxed = |id: &str| {
                let (indent, star) = (
                    "  ".repeat(depth),
                    if item.is_optional && self.dialect == Kiro {
                        "*"
                    } else {
                        ""
                    },
                );
                format!(
                    "{indent}- [{mark}]{star} {id} {} n{}{blocker}",
                    item.wording, item.name
                )
            };
            let _ = match (self.dialect, depth) {
                (SpecKit, _) => writeln!(text, "{}", boxed(&format!("T{serial:03}")).trim_start()),
                (Headings, 0) => writeln!(text, "\n## Task {id}: {title}\n"),
                (OpenSpec, 0) => writeln!(text, "\n## {id}. {title}\n"),
                (AgentOs2, 0) => {
                    writeln!(
                        text,
                        "\n### Task Group {id}: Area\n\n{}",
                        boxed(&format!("{id}.0"))
                    )
                }
                (_, 0) => writeln!(text, "{}", boxed(&format!("{id}."))),
                (Kiro, _) => writeln!(
                    text,
                    "{}\n{}  - _Requirements: 1.1_",
                    boxed(&id),
                    "  ".repeat(depth)
                ),
                _ => writeln!(text, "{}", boxed(&id)),
            };
            self.write(&item.subtasks, &format!("{id}."), serial, text);
        }
    }

    fn paths(&self) -> Vec<Vec<usize>> {
        fn collect(items: &[Item], above: &[usize], paths: &mut Vec<Vec<usize>>) {
            for (at, item) in items.iter().enumerate() {
                let path = [above, &[at]].concat();
                paths.push(path.clone());
                collect(&item.subtasks, &path, paths);
            }
        }
        let mut paths = Vec::new();
        collect(&self.tasks, &[], &mut paths);
        paths
    }

    fn siblings(&mut self, path: &[usize]) -> (&mut Vec<Item>, usize) {
        let (last, above) = path.split_last().unwrap();
        (
            above
                .iter()
                .fold(&mut self.tasks, |items, &at| &mut items[at].subtasks),
            *last,
        )
    }
}
