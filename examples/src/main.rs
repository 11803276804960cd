//! The arcade program: `arcade [GAME] [FLAGS]`.

fn main() -> std::process::ExitCode {
    greenroom_examples::arcade().run(greenroom_examples::Title)
}
