//! Git's ordinary text merge, and its conflict markers.

use git2::{MergeFileInput, MergeFileOptions};
use similar::{Algorithm, DiffTag};

use super::{Merged, Sides};

pub fn merge_bytes(sides: Sides<&[u8]>) -> Merged<Vec<u8>> {
    if let Some(only_change) = sides.settle() {
        return Merged { content: only_change.to_vec(), is_clean: true };
    } else if sides.try_map(|bytes| (!bytes.contains(&0)).then_some(())).is_none() {
        return Merged { content: sides.ours.to_vec(), is_clean: false };
    }
    // `merge_file` is the one call in git2 that does not start libgit2 first. Setting an option to its default does.
    git2::opts::enable_caching(true);
    let inputs = sides.map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let mut options = MergeFileOptions::new();
    options.our_label("ours").ancestor_label("base").their_label("theirs");
    match git2::merge_file(&inputs.base, &inputs.ours, &inputs.theirs, Some(&mut options)) {
        Ok(result) => Merged { content: result.content().to_vec(), is_clean: result.is_automergeable() },
        Err(_) => {
            let [ours, theirs] = [sides.ours, sides.theirs].map(String::from_utf8_lossy);
            Merged { content: mark_differences(&ours, &theirs).into(), is_clean: false }
        }
    }
}

pub fn merge(sides: Sides<&str>) -> Merged<String> {
    let merged = merge_bytes(sides.map(str::as_bytes));
    Merged { content: String::from_utf8_lossy(&merged.content).into_owned(), is_clean: merged.is_clean }
}

/// The lines that the two texts share, with conflict markers around each place where they differ.
pub fn mark_differences(ours: &str, theirs: &str) -> String {
    let ending = if ours.contains("\r\n") { "\r\n" } else { "\n" };
    let [ours, theirs] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let whole_lines = |lines: &[&str]| {
        lines.concat() + if lines.last().is_some_and(|line| !line.ends_with('\n')) { ending } else { "" }
    };
    let hunk = |change: similar::DiffOp| match change.tag() {
        DiffTag::Equal => ours[change.old_range()].concat(),
        _ => {
            let (ours, theirs) =
                (whole_lines(&ours[change.old_range()]), whole_lines(&theirs[change.new_range()]));
            format!("<<<<<<< ours{ending}{ours}======={ending}{theirs}>>>>>>> theirs{ending}")
        }
    };
    similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs).into_iter().map(hunk).collect()
}
