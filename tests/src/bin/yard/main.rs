//! The game in [`scenes`] as a program, for tests that need a second process, and for making
//! fixtures.

mod scenes;

fn main() -> std::process::ExitCode {
    scenes::game().standard_flags().run(scenes::Yard::default())
}
