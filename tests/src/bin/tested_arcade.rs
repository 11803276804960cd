//! A copy of the arcade program, because Cargo tells a test only where its own package's programs
//! are.

fn main() -> std::process::ExitCode {
    greenroom_examples::arcade().run(greenroom_examples::Title)
}
