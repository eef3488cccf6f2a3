//! Git's ordinary text merge, and its conflict markers.

use git2::{MergeFileInput, MergeFileOptions};
use similar::{Algorithm, DiffTag};

use super::{Merged, Sides};

pub fn merge_bytes(sides: Sides<&[u8]>) -> Merged<Vec<u8>> {
    let inputs = sides.map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let mut options = MergeFileOptions::new();
    options.our_label("ours").ancestor_label("base").their_label("theirs");
    let is_text = sides.try_map(|bytes| (!bytes.contains(&0)).then_some(())).is_some();
    let result = is_text
        .then(|| git2::merge_file(&inputs.base, &inputs.ours, &inputs.theirs, Some(&mut options)).ok());
    match (sides.settle(), result.flatten()) {
        (Some(only_change), _) => Merged { content: only_change.to_vec(), is_clean: true },
        (None, Some(result)) => {
            Merged { content: result.content().to_vec(), is_clean: result.is_automergeable() }
        }
        (None, None) => Merged { content: sides.ours.to_vec(), is_clean: false },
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
