//! One healthy spec and one healthy assignment.

use serde_json::{Value, json};

use crate::harness::{Project, Ran, in_checkout};

pub const SPEC: &str = "specs/recipe-import";
pub const MD: &str = "specs/recipe-import/tasks.md";
pub const JSON: &str = "specs/recipe-import/tasks.json";

impl Project {
    /// The spec of `examples/healthy`: 1.1 is done, 2.2 is blocked, and task 3 waits for 1 and 2.
    pub fn spec(&self) -> &Self {
        self.spec_at(SPEC)
    }

    pub fn spec_at(&self, folder: &str) -> &Self {
        for name in ["tasks.md", "tasks.json"] {
            let content =
                std::fs::read(in_checkout(&format!("examples/healthy/{SPEC}/{name}"))).unwrap();
            self.write(&format!("{folder}/{name}"), content);
        }
        self
    }

    pub fn tick(&self, id: &str) -> &Self {
        self.replace(MD, &format!("[ ] {id} "), &format!("[x] {id} "))
    }

    /// Sets fields of one task, and leaves the totals as they are.
    pub fn set(&self, id: &str, fields: Value) -> &Self {
        self.change(JSON, |document| {
            let task = document["tasks"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .find(|task| task["id"] == id)
                .unwrap();
            task.as_object_mut()
                .unwrap()
                .extend(fields.as_object().unwrap().clone());
        })
    }

    /// So that a test can change statuses by hand without making the totals stale.
    pub fn without_totals(&self) -> &Self {
        self.change(JSON, |document| {
            document.as_object_mut().unwrap().shift_remove("summary");
            for task in document["tasks"].as_array_mut().unwrap() {
                task.as_object_mut()
                    .unwrap()
                    .shift_remove("progress_percent");
            }
        })
    }

    pub fn task(&self, id: &str) -> Value {
        self.load(JSON)["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|task| task["id"] == id)
            .unwrap()
            .clone()
    }

    pub fn assignment(&self, path: &str, number: u32, fields: Value) -> &Self {
        let mut document = json!({
            "id": format!("task-{number:03}"), "type": "review", "description": "Review the importer",
            "context": {"targetFiles": [], "outputFiles": [], "requirements": []}, "acceptance": {"criteria": []},
            "assignedTo": "worker-1", "status": "pending", "createdAt": "2026-05-04T09:00:00Z",
        });
        document
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        self.write(path, format!("{document:#}\n"))
    }
}

pub fn healthy() -> Project {
    let project = Project::new();
    project.spec();
    project
}

pub fn committed() -> Project {
    let project = Project::with_git();
    project.spec().commit();
    project
}

pub const LIST: &str = "specs/a/tasks.md";
pub const TWIN: &str = "specs/a/tasks.json";

impl Project {
    /// Writes the list of the spec `a`.
    pub fn list(&self, lines: &[&str]) -> &Self {
        self.write(LIST, lines.join("\n") + "\n")
    }

    /// The same, with the JSON that sync writes for it.
    pub fn pair(&self, lines: &[&str]) -> &Self {
        self.list(lines).run("sync specs/a").exits(0);
        self
    }

    /// Commits, installs the merge driver, makes one change on each of two branches and merges them.
    pub fn merge(&self, ours: impl Fn(&Self), theirs: impl Fn(&Self)) -> Ran {
        self.run("install --merge-driver").exits(0);
        theirs(self.commit().git("switch -qc side"));
        ours(self.commit().git("switch -q main"));
        self.commit().try_git("merge --no-verify side")
    }
}

impl Project {
    pub fn list_at(&self, folder: &str, lines: &[&str]) -> &Self {
        self.write(&format!("{folder}/tasks.md"), lines.join("\n") + "\n")
    }

    /// What `status` says of the first spec.
    pub fn standing(&self) -> Value {
        self.run("status --format json").exits(0).json()["specs"][0].take()
    }
}

/// A committed list, in a repository with a little code.
pub fn based(lines: &[&str]) -> Project {
    let project = Project::with_git();
    project.write("src/main.py", "").list(lines).commit();
    project
}

impl Project {
    /// Writes a little content, of its own, to each.
    pub fn files(&self, paths: &[&str]) -> &Self {
        for path in paths {
            self.write(path, format!("# {path}\n"));
        }
        self
    }

    pub fn commit_as(&self, subject: &str) -> &Self {
        self.git("add -A");
        Ran::of(
            self.command("git")
                .args(["commit", "-q", "--no-verify", "-m", subject]),
        )
        .exits(0);
        self
    }
}
