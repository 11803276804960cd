//! Drawing to the canvas, and going on when the browser takes its graphics context away.

use glam::UVec2;
use greenroom_protocol::draw::Frame;
use greenroom_render::CanvasPresenter;
use web_sys::HtmlCanvasElement;

use super::canvas;
use crate::{Error, error::graphics, platform::page};

pub(super) struct Screen {
    canvas: HtmlCanvasElement,
    presenter: CanvasPresenter,
    is_context_lost: bool,
}

impl Screen {
    pub(super) async fn open(canvas: HtmlCanvasElement) -> Result<Self, Error> {
        let presenter = CanvasPresenter::open(canvas.clone()).await.map_err(graphics)?;
        Ok(Self { canvas, presenter, is_context_lost: false })
    }

    /// While the context is lost, the game goes on undrawn.
    pub(super) async fn show(&mut self, frame: Frame, size: UVec2) -> Result<(), Error> {
        let is_lost = canvas::is_context_lost(&self.canvas);
        if is_lost != std::mem::replace(&mut self.is_context_lost, is_lost) {
            let notice = "The browser has taken the graphics away. If they do not come back, reload the page.";
            page::show_notice(is_lost.then_some(notice));
        }
        if canvas::take_context_loss() || is_lost {
            self.presenter.drop_device();
        }
        if is_lost { Ok(()) } else { self.presenter.show(frame, size).await.map_err(graphics) }
    }
}
