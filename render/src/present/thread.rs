//! The render thread, and the handle that feeds it.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use flume::RecvTimeoutError;
use glam::UVec2;
use greenroom_protocol::draw::Frame;

use crate::present::presenter::Presenter;
use crate::{FrameCallback, RenderError, RenderEvent, Surface, Surfaces, Window};

/// With this many events unread, the thread waits rather than lose one.
pub(crate) const EVENT_CAPACITY: usize = 16;

/// How long dropping the handle waits for a thread that is stuck in the driver.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

/// Draws frames to a window, on a thread of its own. Dropping it stops the thread.
#[derive(Debug)]
pub struct RenderThread {
    mailbox: Arc<Mailbox>,
    events: flume::Receiver<RenderEvent>,
    thread: Option<JoinHandle<()>>,
    frame_callback: Option<Arc<FrameCallback>>,
    software_adapter: Option<String>,
}

/// Carries commands to the thread. It keeps only the newest of each kind, so it never grows and a
/// sender never waits for the GPU.
#[derive(Debug, Default)]
struct Mailbox {
    commands: Mutex<Commands>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Commands {
    frame: Option<(Frame, UVec2)>,
    surface: Option<Surface>,
    repaint: bool,
    vsync: Option<bool>,
    /// Unlike the other fields, this one keeps its value when the thread takes the commands.
    hidden: bool,
    stop: bool,
}

impl RenderThread {
    /// Makes the surface and the device, and moves them to a new thread. Call it on the main
    /// thread.
    ///
    /// Only a Wayland window needs a `frame_callback`.
    pub fn start(
        window: Arc<impl Window>,
        frame_callback: Option<Arc<FrameCallback>>,
    ) -> Result<(RenderThread, Surfaces), RenderError> {
        let (surfaces, surface, gpu) = Surfaces::connect(window, frame_callback.clone())?;
        let adapter = gpu.adapter.get_info();
        let mut thread = Self::spawn(Presenter::new(surface, gpu))?;
        thread.frame_callback = frame_callback;
        thread.software_adapter =
            (adapter.device_type == wgpu::DeviceType::Cpu).then_some(adapter.name);
        Ok((thread, surfaces))
    }

    pub(crate) fn spawn(presenter: Presenter) -> Result<Self, RenderError> {
        let mailbox = Arc::new(Mailbox::default());
        let (sender, events) = flume::bounded(EVENT_CAPACITY);
        let inbox = mailbox.clone();
        let thread = std::thread::Builder::new()
            .name("greenroom-render".to_owned())
            .spawn(move || run_and_report_failure(presenter, &inbox, &sender))
            .map_err(|error| RenderError::Spawn(error.to_string()))?;
        Ok(Self {
            mailbox,
            events,
            thread: Some(thread),
            frame_callback: None,
            software_adapter: None,
        })
    }

    /// The adapter's name, if no GPU was found at the start and it draws on the CPU.
    pub fn software_adapter(&self) -> Option<&str> {
        self.software_adapter.as_deref()
    }

    /// Hands over a frame, in place of any that the thread has not taken yet. Never blocks.
    ///
    /// `size` is the window's, in physical pixels, and may be zero.
    pub fn submit(&self, frame: Frame, size: UVec2) {
        self.mailbox.post(|commands| commands.frame.replace((frame, size)));
    }

    /// The window has lost its pixels, so the next frame is drawn even if it equals the last.
    pub fn repaint(&self) {
        self.mailbox.post(|commands| commands.repaint = true);
    }

    /// Sets whether a frame waits for the display before it is shown, as it does at first.
    pub fn set_vsync(&self, vsync: bool) {
        self.mailbox.lock().vsync = Some(vsync);
    }

    /// While the window is minimised or covered, frames are skipped.
    pub fn set_hidden(&self, hidden: bool) {
        self.mailbox.post(|commands| commands.hidden = hidden);
    }

    /// Answers a [`RenderEvent::SurfaceLost`]. The next frame is drawn to this surface.
    pub fn replace_surface(&self, surface: Surface) {
        self.mailbox.post(|commands| commands.surface.replace(surface));
    }

    /// Gives one event for each frame that the thread takes. The thread stops taking frames if the
    /// events go unread.
    pub fn events(&self) -> &flume::Receiver<RenderEvent> {
        &self.events
    }
}

impl Drop for RenderThread {
    fn drop(&mut self) {
        self.mailbox.post(|commands| commands.stop = true);
        self.frame_callback.iter().for_each(|callback| callback.stop());
        // Reading events unblocks a thread that waits to send one. The channel closes only when the
        // thread has finished.
        let end = loop {
            if let Err(end) = self.events.recv_timeout(STOP_TIMEOUT) {
                break end;
            }
        };
        if end == RecvTimeoutError::Timeout {
            tracing::warn!("the render thread is stuck in the graphics driver; leaving it behind");
        } else if let Some(thread) = self.thread.take() {
            // A panic has already been caught and reported.
            let _ = thread.join();
        }
    }
}

impl Mailbox {
    /// Changes the commands and wakes the thread. It returns the result of `change`, so that a
    /// replaced value is dropped outside the lock.
    fn post<T>(&self, change: impl FnOnce(&mut Commands) -> T) -> T {
        let replaced = change(&mut self.lock());
        self.changed.notify_one();
        replaced
    }

    /// Waits for a frame or the order to stop.
    fn take(&self) -> Commands {
        let waiting = self
            .changed
            .wait_while(self.lock(), |commands| commands.frame.is_none() && !commands.stop);
        let mut commands = waiting.unwrap_or_else(PoisonError::into_inner);
        let empty = Commands { hidden: commands.hidden, ..Commands::default() };
        std::mem::replace(&mut commands, empty)
    }

    fn lock(&self) -> MutexGuard<'_, Commands> {
        self.commands.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run_and_report_failure(
    mut presenter: Presenter,
    mailbox: &Mailbox,
    events: &flume::Sender<RenderEvent>,
) {
    // The presenter is dropped only after the report: a broken driver may hang or panic in that.
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| render_loop(&mut presenter, mailbox, events)))
            .unwrap_or_else(|payload| Err(RenderError::Panicked(panic_message(&*payload))));
    if let Err(error) = outcome {
        // Sending fails only if the handle has been dropped, and then there is nobody to tell.
        let _ = events.send(RenderEvent::Died(error));
    }
}

fn render_loop(
    presenter: &mut Presenter,
    mailbox: &Mailbox,
    events: &flume::Sender<RenderEvent>,
) -> Result<(), RenderError> {
    while let Commands {
        frame: Some((frame, size)),
        surface,
        repaint,
        vsync,
        hidden,
        stop: false,
    } = mailbox.take()
    {
        if let Some(surface) = surface {
            presenter.replace_surface(surface);
        }
        vsync.into_iter().for_each(|vsync| presenter.set_vsync(vsync));
        if repaint {
            presenter.invalidate();
        }
        let size = if hidden { UVec2::ZERO } else { size };
        if events.send(presenter.show(frame, size)?).is_err() {
            break;
        }
    }
    Ok(())
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
