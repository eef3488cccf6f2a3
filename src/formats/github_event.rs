//! The file in which GitHub tells a workflow what started it.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct GithubEvent {
    pull_request: Option<PullRequest>,
    merge_group: Option<MergeGroup>,
    before: Option<String>,
}

#[derive(Deserialize)]
struct PullRequest {
    base: Commit,
    head: Option<Commit>,
}

#[derive(Deserialize)]
struct Commit {
    sha: String,
}

#[derive(Deserialize)]
struct MergeGroup {
    base_sha: String,
}

impl GithubEvent {
    /// What the change is to be held against, and a pull request's own last commit.
    pub fn base_and_head(self) -> [Option<String>; 2] {
        match (self.pull_request, self.merge_group) {
            (Some(PullRequest { base, head }), _) => [Some(base.sha), head.map(|head| head.sha)],
            (None, Some(group)) => [Some(group.base_sha), None],
            (None, None) => [self.before, None],
        }
    }
}
