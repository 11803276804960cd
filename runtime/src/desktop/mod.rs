//! The window. Its event loop has the main thread, and the game's frames have a thread of their own,
//! so the window answers whatever the scenes do.

mod app;
mod echoes;
mod events;
mod focus;
mod frames;
#[cfg_attr(not(feature = "gamepad"), path = "no_gamepad.rs")]
mod gamepad;
mod key_table;
mod keyboard;
mod monitor;
mod visibility;

use greenroom_scenes::contain;
use winit::event_loop::EventLoop;

use self::app::App;
use crate::{Error, ErrorKind, play::Play};

/// What the frames' thread asks of the main thread.
enum Wish {
    NewSurface,
    PointerLock(bool),
    End,
}

/// Takes the outcome, if the process is going to end before `play_in_window` can return it.
type LastWords<'a> = &'a dyn Fn(Result<(), Error>);

pub(crate) fn play_in_window(play: Play, last_words: LastWords<'_>) -> Result<(), Error> {
    // winit panics when a library is missing, or off the main thread.
    let event_loop = contain("the window system", || EventLoop::<Wish>::with_user_event().build());
    let event_loop = event_loop.map_err(|fault| no_window(fault.message))?.map_err(no_window)?;
    let mut app = App::new(play, event_loop.create_proxy(), last_words);
    let ran = contain("the window system", || event_loop.run_app(&mut app));
    let played = app.finish();
    ran.map_err(|fault| no_window(fault.message))?.map_err(no_window).and(played)
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    // winit puts a place in its own source before what matters.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*cause, |it| it.1);
    let message = format!(
        "cannot open a window: {}. Run it on a desktop (on Linux, with DISPLAY or WAYLAND_DISPLAY \
         set and libxkbcommon-x11-0, libxcursor1, libxi6 and libx11-xcb1 installed), or with \
         --headless if the game has the standard flags.",
        cause.trim_end_matches('.')
    );
    Error::new(ErrorKind::Graphics, message)
}
