//! The methods of [`Headless`] that queue input for the next frame.

use glam::{UVec2, Vec2};
use greenroom_protocol::{Button, InputEvent, PadAxis, Ticks, TouchPhase, Window, check_amount};

use super::{Headless, QueuedInput};
use crate::error::Error;

/// Input.
impl Headless {
    /// Holds a key, a mouse or gamepad button, or an action down.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Down(button.into()));
    }

    /// Releases a key, a mouse or gamepad button, or an action.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Up(button.into()));
    }

    /// Moves the pointer to this point of the screen, in logical pixels.
    pub fn point_at(&mut self, point: Vec2) {
        self.queued.push(QueuedInput::PointAt(point));
    }

    /// Moves the pointer to this physical pixel of the window.
    pub fn point_at_pixel(&mut self, pixel: Vec2) {
        self.queue(InputEvent::Pointer(pixel));
    }

    /// Moves the mouse itself, which `cx.input.motion()` reads, and not the pointer.
    pub fn move_mouse(&mut self, by: Vec2) {
        self.queue(InputEvent::Motion(by));
    }

    /// Puts a finger on this point of the screen, in logical pixels, or moves it there if it is
    /// down. `finger` is any number that tells it from the test's other fingers.
    pub fn put_finger(&mut self, finger: u32, point: Vec2) {
        self.queued.push(QueuedInput::PutFinger(finger, point));
    }

    /// Lifts a finger. If it is not down, the next call that reaches the game fails.
    pub fn lift_finger(&mut self, finger: u32) {
        self.queued.push(QueuedInput::RemoveFinger(finger, TouchPhase::Ended));
    }

    /// Ends a finger's touch as the system does for one of its own gestures, so that it clicks no
    /// widget.
    pub fn cancel_finger(&mut self, finger: u32) {
        self.queued.push(QueuedInput::RemoveFinger(finger, TouchPhase::Cancelled));
    }

    /// Moves a gamepad's stick or trigger, which stays there. The dead zone applies to it.
    pub fn move_axis(&mut self, axis: PadAxis, to: f32) {
        self.queue(InputEvent::Axis(axis, to));
    }

    /// Turns the wheel.
    pub fn scroll(&mut self, notches: Vec2) {
        self.queue(InputEvent::Wheel(notches));
    }

    /// Gives the window the keyboard, or takes it away.
    pub fn set_focus(&mut self, focused: bool) {
        self.queue(InputEvent::Focus(focused));
    }

    /// Gives the window this many physical pixels. It starts at the game's logical size.
    pub fn resize(&mut self, width: u32, height: u32, dpi_scale: f32) {
        self.queue(InputEvent::Window(Window { size: UVec2::new(width, height), dpi_scale }));
    }

    fn queue(&mut self, event: InputEvent) {
        self.queued.push(QueuedInput::Event(event));
    }

    pub(super) async fn send_queued_input(&mut self) -> Result<(), Error> {
        let (mut session, mut error) = (self.host.session().await?, None);
        for input in self.queued.drain(..) {
            match input {
                QueuedInput::PointAt(point) => session.point_at(point),
                QueuedInput::PutFinger(finger, point) => {
                    error = session.put_finger(finger, point).err().or(error);
                }
                QueuedInput::RemoveFinger(finger, phase) => {
                    error = session.remove_finger(finger, phase).err().or(error);
                }
                QueuedInput::Stall(scene, seconds) => {
                    match check_amount("a stall's length", seconds) {
                        Ok(_) => session
                            .game
                            .executor_mut()
                            .tracker_mut()
                            .plan_stall(scene, Ticks::from_secs(seconds)),
                        Err(message) => error = Some(Error::invalid(message)),
                    }
                }
                QueuedInput::Event(InputEvent::Down(button))
                    if self.settings.unknown_action(&button).is_some() =>
                {
                    error = self.settings.unknown_action(&button).map(Error::invalid);
                }
                QueuedInput::Event(event) => session.events.push(event),
            }
        }
        error.map_or(Ok(()), Err)
    }
}
