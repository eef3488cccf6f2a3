//! The commands in `--help`, grouped by whom they are for, which clap cannot do by itself.

use clap::Command;

const GROUPS: [(&str, &[&str]); 3] = [
    (
        "For every list",
        &[
            "check", "tidy", "diff", "blame", "status", "claim", "update", "close", "plan",
            "explain",
        ],
    ),
    (
        "For a tasks.json, a tracker and assignments",
        &["sync", "validate", "schema"],
    ),
    ("Set-up", &["install", "uninstall", "completions"]),
];

pub fn grouped(command: Command) -> Command {
    let (header, literal) = (
        command.get_styles().get_header(),
        command.get_styles().get_literal(),
    );
    let mut groups = String::new();
    for (title, names) in GROUPS {
        groups += &format!("{header}{title}:{header:#}\n");
        for &name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            groups += &format!(
                "  {literal}{name:<12}{literal:#} {}\n",
                about.cloned().unwrap_or_default()
            );
        }
        groups += "\n";
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{options}{{after-help}}"
    );
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn each_command_that_is_not_hidden_is_in_one_group() {
        let command = crate::cli::Cli::command();
        let shown = command.get_subcommands().filter(|one| !one.is_hide_set());
        let mut shown: Vec<&str> = shown.map(clap::Command::get_name).collect();
        let mut grouped = super::GROUPS.map(|(_, names)| names).concat();
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(shown, grouped);
    }
}
