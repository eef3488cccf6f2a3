//! Holds the import direction that docs/architecture.md gives.

use std::fs;
use std::path::Path;

fn in_checkout(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The modules in the manual's table, from the one that imports nothing.
fn layers() -> Vec<String> {
    let manual = fs::read_to_string(in_checkout("docs/architecture.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `"));
    rows.filter_map(|row| Some(row.split_once("/` |")?.0.to_owned()))
        .collect()
}

#[test]
fn a_module_imports_only_from_those_above_it_in_the_manual() {
    let layers = layers();
    let rank = |module: &str| layers.iter().position(|layer| layer == module);
    let mut imports = 0;
    for entry in walkdir::WalkDir::new(in_checkout("src")).min_depth(2) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(in_checkout("src")).unwrap();
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if path.is_dir() || module == "properties" {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("the manual lacks {module}/"));
        let text = fs::read_to_string(&path).unwrap();
        for rest in text.split("crate::").skip(1) {
            let imported = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            assert!(
                rank(imported).is_some_and(|other| other <= own),
                "{relative:?} uses `{imported}`"
            );
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were seen");
}
