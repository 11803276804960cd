//! Whether anyone can see the window, and when it needs its pixels again.

use std::time::{Duration, Instant};

use greenroom_render::RenderThread;
use winit::{event::WindowEvent, event_loop::ControlFlow, window::Window};

/// X11 has no event for being minimised, so a window without the focus asks this often.
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Visibility {
    covered: bool,
    focused: bool,
    /// None if it is time to ask.
    asked: Option<Instant>,
}

impl Visibility {
    pub(super) fn note(&mut self, event: &WindowEvent, render: &RenderThread) {
        match *event {
            WindowEvent::RedrawRequested => {
                self.covered = false;
                render.repaint();
            }
            WindowEvent::Occluded(covered) => self.covered = covered,
            WindowEvent::Focused(focused) => self.focused = focused,
            _ => return,
        }
        self.asked = None;
    }

    /// Tells the render thread, and says how long the event loop may sleep.
    #[expect(clippy::disallowed_methods, reason = "it only decides whether pixels are drawn")]
    pub(super) fn review(&mut self, window: &Window, render: &RenderThread) -> ControlFlow {
        let now = Instant::now();
        self.asked.take_if(|asked| now >= *asked + BETWEEN_QUESTIONS);
        let asked = *self.asked.get_or_insert_with(|| {
            render.set_hidden(self.covered || !self.focused && window.is_minimized() == Some(true));
            now
        });
        if self.focused {
            ControlFlow::Wait
        } else {
            ControlFlow::WaitUntil(asked + BETWEEN_QUESTIONS)
        }
    }
}
