//! What does and does not back a tick, by the repository's files and history.

use crate::fixtures::{LIST, based};
use crate::harness::Project;

const FOUND: &[&str] = &["unbacked-tick 1"];

fn tick_all(project: &Project) -> &Project {
    project.write(LIST, project.read(LIST).replace("[ ]", "[x]"))
}

#[test]
fn a_namesake_still_backs_a_tick_after_its_list_has_moved() {
    let project = based(&["- [ ] 1. Create src/tide.py"]);
    project
        .files(&["lib/tide.py"])
        .commit()
        .git("mv specs/a specs/b")
        .commit();
    project
        .replace("specs/b/tasks.md", "[ ]", "[x]")
        .git("add -A")
        .finds("--staged", &[]);
}

#[test]
fn neither_a_tasks_own_words_nor_an_old_namesake_excuse_it() {
    for words in [
        "Contract test in tests/contract/test_users.py",
        "Create kiln/oven.py",
        "Create app/billing/page.tsx",
        "Create src/api/tasks.py",
        "Create src/legend.py",
        "Build the indexer\n  - Create `src/indexer.py`",
        "Build the indexer\n  - [ ] Write it in `src/indexer.py`",
        "Show N/A for empty cells in src/table.py",
        "Log rows that were skipped in src/importer.py",
        "Drop-down menu in src/menu.py",
        "Implement create and delete endpoints in src/accounts.py",
        "Add a method to the user repository in src/users.py",
        "实现删除用户接口 src/user_api.py",
        "Create `src\\gone.py`",
        "Create src/gone\\_five.py",
    ] {
        let project = Project::with_git();
        project
            .files(&["src/main.py", "app/page.tsx", "lib/legend.py"])
            .list(&[&format!("- [ ] 1. {words}")])
            .commit();
        assert_eq!(
            tick_all(&project).findings("--since HEAD"),
            FOUND,
            "{words}"
        );
    }
}

#[test]
fn a_namesake_counts_if_it_may_be_this_work() {
    let task = ["- [ ] 1. Create src/legend.py"];
    tick_all(based(&task).files(&["lib/Legend.ts"]).commit()).finds("--since HEAD", &[]);
    tick_all(based(&task).files(&["docs/legend.md"])).finds("--since HEAD", FOUND);
    let project = based(&["- [x] 9. Start"]);
    project.files(&["lib/legend.py", "app/page.tsx"]).commit();
    project
        .list(&[
            "- [x] 1. Create src/legend.py",
            "- [x] 2. Create app/billing/page.tsx",
        ])
        .finds("--since HEAD", &["unbacked-tick 2"]);
    tick_all(project.list(&task).commit()).finds("--since HEAD", FOUND);
}

#[test]
fn a_path_is_tried_from_its_own_project_and_no_other() {
    for (file, wanted) in [
        ("apps/shop/src/bill.py", &[][..]),
        ("apps/desk/src/bill.py", FOUND),
    ] {
        let project = Project::with_git();
        project
            .list_at("apps/desk/specs/b", &["- [x] 1. Start"])
            .list_at("apps/shop/specs/a", &["- [ ] 1. Create src/bill.py"])
            .commit();
        project
            .replace("apps/shop/specs/a/tasks.md", "[ ]", "[x]")
            .files(&[file])
            .finds("--since HEAD", wanted);
    }
}

#[test]
fn the_list_may_say_why_a_file_is_not_there() {
    for lines in [
        &[
            "- [ ] 1. Create src/main_new.py",
            "- [ ] 2. Rename main_new.py to main.py",
        ][..],
        &[
            "- [ ] 1. Add the formula",
            "  - File: src/kiln.rb (new file in the tap repository)",
        ],
        &[
            "## The tap (a separate repo)",
            "### Formulas",
            "- [ ] 1. Create src/kiln.rb",
        ],
        &["- [ ] 1. Test it in src/kiln_test.py (see main.py)"],
    ] {
        tick_all(&based(lines)).finds("--since HEAD", &[]);
    }
}

#[test]
fn an_audit_passes_over_a_file_that_once_existed() {
    let project = based(&["- [ ] 1. Create src/moon.py", "- [ ] 2. Create src/tide.py"]);
    tick_all(&project)
        .files(&["src/tide.py"])
        .commit()
        .git("rm -q src/tide.py")
        .commit();
    project.finds("--since HEAD~2", FOUND);
}

#[test]
fn diff_shows_what_backs_each_tick() {
    let names = [
        "added",
        "changed",
        "untouched",
        "empty",
        "deleted",
        "missing",
    ];
    let lines = names.map(|name| format!("- [ ] Work on src/{name}.py"));
    let project = Project::with_git();
    project
        .files(&["src/changed.py", "src/untouched.py", "src/deleted.py"])
        .list(&lines.each_ref().map(String::as_str))
        .commit();
    tick_all(&project)
        .run("diff --format markdown")
        .says("touches nothing but specs");
    project
        .files(&["src/added.py"])
        .write("src/changed.py", "new")
        .write("src/empty.py", "")
        .git("rm -q src/deleted.py");
    let spec = project.run("diff --format json").json()["specs"][0].take();
    for (at, name) in names.into_iter().enumerate() {
        assert_eq!(spec["changes"][at]["files"][0]["state"], name);
    }
    assert!(spec.get("only_specs_changed").is_none());
}

#[test]
fn a_repositorys_tag_excuses_it() {
    let list = "## Client\n\n**[REPO: shop-client]**\n\n- [ ] 1. Create src/cart.py";
    tick_all(&based(&[list])).finds("--since HEAD", &[]);
}
