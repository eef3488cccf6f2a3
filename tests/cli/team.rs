//! Claims across worktrees and branches.

use std::fs;
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::fixtures::{LIST, based};
use crate::harness::{Project, Ran};

const PARALLEL: [&str; 4] = [
    "## Phase 1: Build",
    "- [ ] T001 [P] Model",
    "- [ ] T002 [P] View",
    "- [ ] T003 Join",
];

fn add_worktree(project: &Project, name: &str) -> String {
    project.git(&format!("worktree add -q ../{name} -b {name}"));
    format!("../{name}")
}

/// The id, or nothing.
fn claim(project: &Project, folder: &str, words: &str) -> String {
    let ran = project.run_in(folder, &format!("claim a {words} --format json"));
    ran.json()["task"]["id"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn holders(project: &Project) -> Value {
    let tasks = project.standing()["tasks"].take();
    tasks
        .as_array()
        .unwrap()
        .iter()
        .map(|task| task["taken_by"].clone())
        .collect()
}

#[test]
fn a_task_that_is_finished_elsewhere_holds_others_up_until_it_is_merged() {
    let project = based(&PARALLEL);
    let model = add_worktree(&project, "model");
    project
        .run_in(&model, "update a T001 --status pass")
        .exits(0);
    project
        .git("-C ../model commit -qam model")
        .git("worktree remove ../model");
    assert_eq!(holders(&project), json!(["model", null, null]));
    assert_eq!(claim(&project, "", ""), "T002");
    project.run("update a T002 --status pass").exits(0);
    project
        .run("claim a")
        .exits(1)
        .says("T001 is finished in model");
    project.run("install --merge-driver").exits(0);
    project.commit().git("merge -q --no-edit model");
    assert_eq!(claim(&project, "", ""), "T003");
}

#[test]
fn a_claim_ends_with_its_worktree_or_by_force() {
    let project = based(&PARALLEL);
    let view = add_worktree(&project, "view");
    assert_eq!(claim(&project, &view, "T002"), "T002");
    project.git("-C ../view commit -qam claimed");
    let theirs = project.read(&format!("{view}/{LIST}"));
    project
        .run("claim a T002")
        .exits(1)
        .says("started in view")
        .says("taskdrift claim specs/a T002 --force");
    project
        .run("claim a T003 --force")
        .exits(1)
        .says("other tasks come first");
    assert_eq!(claim(&project, "", "T002 --force"), "T002");
    assert_eq!(project.read(&format!("{view}/{LIST}")), theirs);
    project.git("restore .");
    fs::remove_dir_all(project.path(&view)).unwrap();
    assert_eq!(claim(&project, "", "T002"), "T002");
}

#[test]
fn the_age_of_a_claim_goes_by_any_work_in_its_worktree() {
    let project = based(&PARALLEL);
    let view = add_worktree(&project, "view");
    claim(&project, &view, "");
    let now = std::time::SystemTime::now();
    let hours = |count: u64| now + std::time::Duration::from_secs(count * 3600 + 60);
    let says = |words: &str| {
        let clock = hours(9)
            .duration_since(std::time::UNIX_EPOCH)
            .unwrap()
            .as_secs();
        Ran::of(
            project
                .taskdrift("status")
                .env("SOURCE_DATE_EPOCH", clock.to_string()),
        )
        .says(words);
    };
    says("started in view, no change for 9 hours");
    let file = fs::File::create(project.path("../view/src/new.py")).unwrap();
    file.set_modified(hours(6)).unwrap();
    says("no change for 3 hours");
}

#[test]
fn tasks_are_paired_by_their_words_and_only_what_is_new_counts() {
    let project = based(&[
        "- [-] 1. Read the table",
        "- [ ] 2. Draw the chart",
        "- [ ] 3. Send the mail",
    ]);
    add_worktree(&project, "side");
    let theirs = format!("../side/{LIST}");
    project.write(&theirs, "- [-] 1. Read the table\n- [ ] 2. Pick a font\n- [-] 3. Draw the chart\n- [ ] 4. Send the mail\n");
    project.replace(LIST, "[-]", "[ ]");
    assert_eq!(holders(&project), json!([null, "side", null]));
}

#[test]
fn a_worktree_in_any_state_gives_nothing_out_twice() {
    let project = based(&PARALLEL);
    let side = add_worktree(&project, "side");
    project.git("worktree lock ../side");
    let theirs = format!("{side}/{LIST}");
    for text in [
        "<<<<<<< HEAD\n- [-] T001 [P] Model\n- [ ] T002 [P] View\n=======\n- [ ] T001 [P] Model\n- [x] T002 [P] View\n>>>>>>> other\n",
        "- [-] T001 [P] Model\n- [-] T002 [P] View\n- [ ] T002 A repeated id\n",
        "- [ ] T001 [P] Model ⚠️ no key\n- [-] T002 [P] View\n",
    ] {
        assert_eq!(
            holders(project.write(&theirs, text)),
            json!(["side", "side", null]),
            "{text}"
        );
    }
    project
        .write(&theirs, PARALLEL.join("\n").replace("[ ]", "[x]"))
        .git("-C ../side commit -qam done");
    assert_eq!(
        holders(project.write(&theirs, b"\xff\0")),
        json!(["side", "side", "side"])
    );
    project
        .git("-C ../side restore .")
        .git("-C ../side mv specs/a specs/2026-01-02-a")
        .write("../side/specs/archive/x", "");
    project
        .git("-C ../side mv specs/2026-01-02-a specs/archive")
        .git("-C ../side commit -qm archived");
    assert_eq!(holders(&project), json!(["side", "side", "side"]));
}

#[test]
fn a_claim_in_the_json_of_a_pair_holds_too() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read", "- [ ] 2. Draw"]).commit();
    let side = add_worktree(&project, "side");
    assert_eq!(
        [
            claim(&project, &side, ""),
            claim(&project, "", ""),
            claim(&project, "", "")
        ],
        ["1", "2", ""]
    );
}

/// The recipe is taken from the manual.
#[cfg(unix)]
#[test]
fn four_workers_finish_a_phased_list_though_one_is_killed() {
    let manual = fs::read_to_string(crate::harness::in_checkout("docs/guides/agents.md")).unwrap();
    let section = manual.split_once("Run several agents at once\n").unwrap().1;
    let blocks: Vec<&str> = section
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect();
    let [set_up, add, take, finish, ..] = blocks[..] else {
        panic!("the recipe has four steps");
    };
    let phases = [1..=1, 2..=6, 7..=7, 8..=11, 12..=12];
    let mut list = String::new();
    for (number, tasks) in phases.iter().enumerate() {
        list += &format!("## Phase {number}: Part {number}\n");
        let tag = if tasks.start() == tasks.end() {
            ""
        } else {
            "[P] "
        };
        list.extend(
            tasks
                .clone()
                .map(|task| format!("- [ ] T{task:03} {tag}Create src/t{task}.py\n")),
        );
    }
    let project = based(&[&list]);
    let shell = |folder: &str, script: &str| {
        Ran::of(
            project
                .command("sh")
                .current_dir(project.path(folder))
                .args(["-ec", &script.replace("SPEC", "a")]),
        )
    };
    shell("", set_up).exits(0);
    let names = ["w0", "w1", "w2", "w3"];
    for name in names {
        shell("", &add.replace("NAME", name)).exits(0);
    }
    let (finished, abandoned) = (Mutex::new(Vec::new()), Mutex::new(None::<String>));
    // Only one may move `main` at a time.
    let landing = Mutex::new(());
    let work = |name: &str| {
        let folder = format!("../{name}");
        for _ in 0..2000 {
            // Asked first, so that the merge brings all that the dead worker had seen.
            let knows_of_death = abandoned.lock().unwrap().is_some();
            let mut taken = shell(&folder, take).stdout;
            // The dead worker's task is taken over once nothing else is left.
            if knows_of_death
                && !taken.contains("Claimed")
                && let Some(id) = abandoned.lock().unwrap().take()
            {
                taken = project
                    .run_in(&folder, &format!("claim a {id} --force"))
                    .exits(0)
                    .stdout;
            }
            let Some((_, rest)) = taken.split_once("Claimed T") else {
                if taken.contains("it is finished") {
                    return false;
                }
                continue;
            };
            let number: u32 = rest[..3].parse().unwrap();
            let id = format!("T{number:03}");
            if number == 3 && !project.path("../died").exists() {
                project.write("../died", "");
                *abandoned.lock().unwrap() = Some(id);
                return true;
            }
            let first_of_phase = *phases
                .iter()
                .find(|tasks| tasks.contains(&number))
                .unwrap()
                .start();
            assert!((1..first_of_phase).all(|earlier| {
                project
                    .path(&format!("{folder}/src/t{earlier}.py"))
                    .exists()
            }));
            project.files(&[&format!("{folder}/src/t{number}.py")]);
            finished.lock().unwrap().push(number);
            let _turn = landing.lock().unwrap();
            shell(
                &folder,
                &finish
                    .replace("ID", &id)
                    .replace("NAME", name)
                    .replace("MAIN", project.path("").to_str().unwrap()),
            )
            .exits(0);
        }
        panic!("{name} never saw the list finished");
    };
    let deaths = std::thread::scope(|scope| {
        names
            .map(|name| scope.spawn(move || work(name)))
            .map(|worker| worker.join().unwrap())
    });
    assert_eq!(deaths.iter().filter(|&&died| died).count(), 1);
    let mut finished = finished.into_inner().unwrap();
    finished.sort_unstable();
    assert_eq!(finished, (1..=12).collect::<Vec<u32>>());
    assert_eq!(project.read(LIST).matches("[x]").count(), 12);
    project.finds("", &[]);
}

#[test]
fn cc_sdds_order_holds_in_any_folder() {
    let project = Project::new();
    project.list_at(
        "docs/specs/a",
        &[
            "- [ ] 1. Read",
            "- [ ] 1.1 Fetch",
            "- [ ] 2. Draw",
            "- [ ] 2.1 Axes",
        ],
    );
    assert_eq!(project.standing()["available"], json!(["1.1", "2.1"]));
    project.write(
        "docs/specs/a/spec.json",
        r#"{"feature_name": "a", "approvals": {}}"#,
    );
    assert_eq!(project.standing()["available"], json!(["1.1"]));
}

#[test]
fn a_claim_holds_through_a_rebase_and_while_a_locked_worktree_is_away() {
    let project = based(&PARALLEL);
    let side = add_worktree(&project, "side");
    project
        .write("../side/src/main.py", "theirs")
        .git("-C ../side commit -qam work");
    claim(&project, &side, "");
    project.git("-C ../side commit -qam claimed");
    claim(&project, &side, "");
    project
        .write("src/main.py", "ours")
        .commit()
        .try_git("-C ../side rebase --autostash main")
        .exits(1);
    assert_eq!(holders(&project), json!(["side", "side", null]));
    project
        .git("-C ../side rebase --abort")
        .git("worktree lock ../side");
    fs::rename(project.path(&side), project.path("../away")).unwrap();
    assert_eq!(holders(&project), json!(["side", null, null]));
}

#[test]
fn words_that_repeat_are_told_apart_by_their_heading() {
    let project = based(&["## API", "- [ ] Write tests", "## UI", "- [ ] Write tests"]);
    claim(&project, &add_worktree(&project, "side"), "L4");
    project.replace(LIST, "## API", "## DB\n- [ ] Write tests\n## API");
    assert_eq!(holders(&project), json!([null, null, "side"]));
}

#[test]
fn claim_says_whose_claims_it_cannot_read() {
    let project = Project::with_git();
    project.pair(&["- [ ] 1. Read", "- [ ] 2. Draw"]).commit();
    let side = add_worktree(&project, "side");
    claim(&project, &side, "");
    assert_eq!(project.run("status").stderr, "");
    let [list, json] = ["md", "json"].map(|end| format!("{side}/specs/a/tasks.{end}"));
    let warns = |why: &str| {
        let said = project.git("restore .").run("claim a --quiet").stderr;
        assert!(
            said.starts_with("warning: cannot read the claims of side") && said.contains(why),
            "{said}"
        );
    };
    let sound = project.read(&json);
    for broken in [
        format!("{sound},"),
        sound.replace("\"in_progress\"", "\"busy\""),
        String::new(),
    ] {
        project.write(&json, broken);
        warns("its tasks.json has errors");
    }
    project.write(&json, sound).write(&list, b"\xff\0");
    warns("its list has no task");
    fs::rename(project.path(&side), project.path("../moved")).unwrap();
    warns("git worktree repair");
}

#[test]
fn a_main_worktree_apart_from_its_git_folder_is_read_once_git_knows_it() {
    let project = based(&PARALLEL);
    project.git("init -q --separate-git-dir=../apart.git");
    let side = add_worktree(&project, "side");
    assert_eq!(project.run("claim a").exits(0).stderr, "");
    project
        .run_in(&side, "claim a")
        .says("cannot read the claims of main")
        .says("git config core.worktree");
    project
        .git("-C ../side restore .")
        .git("config core.worktree ../project");
    assert_eq!(claim(&project, &side, ""), "T002");
}

#[test]
fn claims_follow_a_spec_that_was_renamed_on_either_side() {
    for (folder, rename) in [
        (".", "specs/a specs/b"),
        (".", "specs docs/specs"),
        ("../side", "specs/a specs/b"),
    ] {
        let project = based(&PARALLEL);
        project
            .git("switch -qc done")
            .replace(LIST, "[ ] T002", "[x] T002");
        project
            .commit()
            .git("switch -q main")
            .files(&["docs/index"]);
        claim(&project, &add_worktree(&project, "side"), "");
        project.git(&format!("-C {folder} mv {rename}"));
        assert_eq!(holders(&project), json!(["side", "done", null]), "{rename}");
        project.git(&format!("-C {folder} commit -qam renamed"));
        assert_eq!(holders(&project), json!(["side", "done", null]), "{rename}");
    }
}

#[test]
fn a_like_list_that_was_written_elsewhere_holds_nothing() {
    let project = Project::with_git();
    project.files(&["README"]).commit();
    let side = add_worktree(&project, "side");
    project
        .list(&PARALLEL)
        .list_at(&format!("{side}/specs/b"), &PARALLEL)
        .run_in(&side, "claim b")
        .exits(0);
    assert_eq!(holders(&project), json!([null, null, null]));
}

#[test]
fn a_task_that_is_reopened_after_a_squash_is_free() {
    for merge in ["merge --squash side", "cherry-pick -n side"] {
        let project = based(&PARALLEL);
        let theirs = format!("{}/{LIST}", add_worktree(&project, "side"));
        let mark = |old: &str, new: &str| {
            project.replace(&theirs, old, new);
            project
                .git("-C ../side add -A")
                .git("-C ../side commit -qm marked");
        };
        project.files(&["../side/src/model.py"]);
        mark("[ ] T001", "[x] T001");
        project.git(merge).commit();
        project.replace(LIST, "[x]", "[ ]").commit();
        assert_eq!(holders(&project), json!([null, null, null]));
        mark("[ ] T002", "[x] T002");
        assert_eq!(holders(&project), json!([null, "side", null]));
        mark("[x] T001", "[ ] T001");
        mark("[ ] T001", "[x] T001");
        assert_eq!(holders(&project), json!(["side", "side", null]));
    }
}

#[test]
fn a_tick_that_was_taken_back_here_does_not_free_unmerged_work() {
    let project = based(&PARALLEL);
    project.git("switch -qc side").files(&["src/model.py"]);
    project.replace(LIST, "[ ] T001", "[x] T001").commit();
    project
        .git("switch -q main")
        .replace(LIST, "[ ] T001", "[x] T001")
        .commit();
    project.replace(LIST, "[x]", "[ ]").commit();
    assert_eq!(holders(&project), json!(["side", null, null]));
}

#[test]
fn a_worktrees_claim_follows_a_spec_into_another_root() {
    let project = based(&PARALLEL);
    project.files(&["docs/specs/README"]).commit();
    claim(&project, &add_worktree(&project, "side"), "");
    project.git("mv specs/a docs/specs/b");
    assert_eq!(holders(&project), json!(["side", null, null]));
}
