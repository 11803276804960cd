//! A copy of `greenroom-watch`, because Cargo tells a test only where its own package's programs are.

fn main() -> std::process::ExitCode {
    greenroom_watch::main()
}
