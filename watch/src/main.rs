//! Rebuilds a greenroom game when its source changes, and carries on at the same frame.

fn main() -> std::process::ExitCode {
    greenroom_watch::main()
}
