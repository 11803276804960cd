//! How a game starts and ends in a page.

use std::{
    panic::{self, PanicHookInfo},
    path::PathBuf,
    process::ExitCode,
    sync::Once,
};

use super::{console::print_failure, page};

/// Starts the game and returns at once, since the browser must have its thread back.
pub(crate) fn run_main(game: impl Future<Output = u8> + 'static) -> ExitCode {
    wasm_bindgen_futures::spawn_local(async {
        if game.await == 0 {
            page::show_progress(None);
            page::show_notice(Some("The game has ended. Reload the page to play again."));
        }
    });
    ExitCode::SUCCESS
}

/// The part of the page's address after `?`.
pub(crate) fn query_string() -> Option<String> {
    Some(page::query_string())
}

/// A page that is closed gets no time to end its game.
pub(crate) fn on_interrupt(_close: impl Fn() + Send + Sync + 'static) {}

/// `greenroom-watch` starts only desktop games.
pub(crate) fn watch_folder() -> Option<PathBuf> {
    None
}

/// A page has no standard input.
pub(crate) fn on_end_of_input(_then: impl FnOnce() + Send + 'static) {}

/// WebAssembly cannot unwind, so any panic ends the game. The page shows what `describe` says of it.
pub(crate) fn on_fatal_panic(describe: fn(&PanicHookInfo<'_>) -> String) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let fault = describe(panic);
            print_failure(format_args!(
                "{fault}\nThe game has stopped. Reload the page to go on from a save."
            ));
            previous(panic);
        }));
    });
}
