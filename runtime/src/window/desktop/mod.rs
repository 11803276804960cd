//! A window on a desktop. Its event loop runs on the main thread and the game's frames run on another, so the
//! window stays responsive whatever the scenes do.

mod app;
mod clipboard;
mod focus;
mod frame_loop;
mod layout;
mod monitor;
mod placement;
mod request;
mod styling;
mod visibility;
mod x11_duplicates;

use greenroom_scenes::catch_panic;
use winit::event_loop::EventLoop;

use self::{
    app::{App, OnForcedExit, cannot_open_window},
    request::MainThreadRequest,
};
use crate::{Error, cli::Run};

/// It blocks until the window has closed.
pub(crate) async fn play_in_window(
    run: Run,
    on_forced_exit: OnForcedExit<'_>,
) -> Result<(), Error> {
    // winit panics when a library is missing, or off the main thread.
    let event_loop = catch_panic("the window system", || {
        EventLoop::<MainThreadRequest>::with_user_event().build()
    });
    let event_loop = event_loop
        .map_err(|fault| cannot_open_window(fault.message))?
        .map_err(cannot_open_window)?;
    let mut app = App::new(run, event_loop.create_proxy(), on_forced_exit);
    let ran = catch_panic("the window system", || event_loop.run_app(&mut app));
    let result = app.finish();
    ran.map_err(|fault| cannot_open_window(fault.message))?.map_err(cannot_open_window).and(result)
}
