//! A canvas in a web page. Events, frames and drawing take turns on the page's one thread.

mod app;
mod canvas;
mod frame_loop;
mod screen;
mod text_input;

use self::{frame_loop::FrameLoop, screen::Screen};
use crate::{Error, cli::Run};

/// A browser never ends the game by force in a way that leaves time to act, so the callback is unused.
pub(crate) async fn play_in_window(run: Run, _: &dyn Fn(Result<(), Error>)) -> Result<(), Error> {
    let canvas = canvas::create(&run.config().window.title);
    let screen = Screen::open(canvas.clone()).await?;
    let (window, inputs) = app::start(canvas.clone()).await?;
    let mut frames = FrameLoop::new(canvas, window, inputs, screen);
    let result = run.drive(frame_loop::load, async |host, plan| frames.run(host, plan).await).await;
    // Dropping the device would wipe the last picture off the page.
    std::mem::forget(frames);
    result
}
