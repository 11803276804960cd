//! The standard flags in a page's address, as in `index.html?rally&headless&seed=7`.

use clap::{ArgMatches, Command, error::ErrorKind};

/// A browser has no threads for the first two, and cannot wait for the GPU to give its pixels.
const DESKTOP_ONLY: [&str; 3] = ["workers", "crash-dir", "screenshot"];

pub(super) fn matches(command: Command, query: &str) -> Result<ArgMatches, clap::Error> {
    let (mut flags, mut scenes) = (Vec::new(), Vec::new());
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        let is_flag = command.get_arguments().any(|flag| flag.get_long() == Some(&name));
        match (is_flag, value.is_empty()) {
            _ if DESKTOP_ONLY.contains(&&*name) => {
                let message =
                    format!("`{name}` does not work in a browser. Take it out of the address.");
                return Err(clap::Error::raw(ErrorKind::UnknownArgument, message));
            }
            (true, true) => flags.push(format!("--{name}")),
            (true, false) => flags.push(format!("--{name}={value}")),
            (false, true) if is_scene(&command, &name) => scenes.push(name.into_owned()),
            // Hosts and links add parameters of their own, such as itch.io's `v`.
            (false, _) => {
                crate::platform::print_error(format_args!(
                    "warning: {name:?} in the address is neither a flag nor a scene, and is ignored."
                ));
            }
        }
    }
    let arguments = ["index.html".into()].into_iter().chain(scenes).chain(flags);
    command.try_get_matches_from(arguments)
}

fn is_scene(command: &Command, name: &str) -> bool {
    let mut names = command.get_positionals().flat_map(|scene| scene.get_possible_values());
    names.any(|scene| scene.matches(name, true))
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, FromArgMatches};

    use super::*;
    use crate::cli::Flags;

    fn read(query: &str) -> Result<Flags, String> {
        let command = Flags::command().mut_arg("scene", |it| it.value_parser(["rally", "pop"]));
        let found = matches(command, query).map_err(|error| error.to_string())?;
        Ok(Flags::from_arg_matches(&found).unwrap())
    }

    #[test]
    fn the_query_gives_a_scene_switches_and_values_in_any_order() {
        let flags = read("headless&Rally&seed=7&script=my%20keys.txt&save=--load").unwrap();
        assert_eq!((flags.scene.as_deref(), flags.headless), (Some("Rally"), true));
        assert_eq!((flags.seed, flags.script), (Some(7), Some("my keys.txt".into())));
        assert_eq!((flags.save.as_deref(), flags.load), (Some("--load"), None));
    }

    #[test]
    fn what_a_host_or_a_link_adds_does_not_stop_the_game() {
        for query in ["", "v=1732313&utm_source=x&", "ref&--headless&help"] {
            let flags = read(query).unwrap();
            assert_eq!((flags.scene, flags.headless), (None, false), "{query}");
        }
    }

    #[test]
    fn a_bad_value_and_a_flag_that_needs_a_desktop_are_named() {
        assert!(read("seed=many").err().unwrap().contains("invalid value 'many' for '--seed"));
        assert!(read("seed").err().unwrap().contains("a value is required"));
        assert!(read("workers=2").err().unwrap().contains("`workers` does not work in a browser"));
    }
}
