//! The box-pushing puzzle that `docs/tutorial.md` makes. The game is `game.rs`.

// Included, so that the file is exactly the reader's `main.rs`, with nothing made public.
mod tutorial {
    #![expect(dead_code, reason = "the reader's `main` looks for the assets in another folder")]
    include!("game.rs");

    pub(super) fn run() -> std::process::ExitCode {
        game().asset_dir("examples/crates/assets").standard_flags().run(Title)
    }
}

fn main() -> std::process::ExitCode {
    tutorial::run()
}
