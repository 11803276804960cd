//! The methods of [`Headless`] that queue input for the next frame.

use glam::{UVec2, Vec2};
use greenroom_protocol::{
    Button, InputEvent, Key, Pad, PadAxis, PadEvent, Ticks, TouchPhase, Window, check_amount,
    players::{MOST_PADS, Rumble},
};

use super::{Headless, QueuedInput, into_sync};
use crate::error::Error;

/// Input.
impl Headless {
    /// Holds a key, a mouse button, a button of gamepad 0, or an action down.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Down(button.into()));
    }

    /// Releases a key, a mouse or gamepad button, or an action.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Up(button.into()));
    }

    /// Types or pastes this text into the focused text field. It presses no key.
    pub fn type_text(&mut self, text: &str) {
        self.queue(InputEvent::Typed(text.into()));
    }

    /// Shows this text at the caret, as an input method does while the player composes it.
    pub fn compose_text(&mut self, text: &str) {
        self.queue(InputEvent::Composing(text.into()));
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

    /// Moves a stick or a trigger of gamepad 0, which stays there. The dead zone applies to it.
    pub fn move_axis(&mut self, axis: PadAxis, to: f32) {
        self.queue(InputEvent::Axis(axis, to));
    }

    /// Holds a button of the gamepad with this number down. Numbers go from 0 to 15, and using a
    /// gamepad plugs it in.
    pub fn press_pad(&mut self, pad: usize, button: Pad) {
        self.queue(InputEvent::Pad(pad, PadEvent::Down(button)));
    }

    /// Releases a button of the gamepad with this number.
    pub fn release_pad(&mut self, pad: usize, button: Pad) {
        self.queue(InputEvent::Pad(pad, PadEvent::Up(button)));
    }

    /// Moves a stick or a trigger of the gamepad with this number.
    pub fn move_pad_axis(&mut self, pad: usize, axis: PadAxis, to: f32) {
        self.queue(InputEvent::Pad(pad, PadEvent::Axis(axis, to)));
    }

    /// Plugs the gamepad with this number in, or unplugs it.
    pub fn set_pad_connected(&mut self, pad: usize, connected: bool) {
        let event = if connected { PadEvent::Connected } else { PadEvent::Disconnected };
        self.queue(InputEvent::Pad(pad, event));
    }

    /// The first 256 rumbles since the last call.
    pub async fn take_rumbles(&mut self) -> Result<Vec<Rumble>, Error> {
        Ok(std::mem::take(&mut into_sync(self.host.session()).await?.rumbles))
    }

    /// Gives a letter, digit or punctuation key the name that it has on another layout.
    pub fn name_key(&mut self, key: Key, name: &str) {
        self.queue(InputEvent::KeyName(key, name.into()));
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
                QueuedInput::Event(InputEvent::Pad(pad, _)) if pad >= MOST_PADS => {
                    let last = MOST_PADS - 1;
                    error = Some(Error::invalid(format!(
                        "there is no gamepad {pad}. Give 0 to {last}."
                    )));
                }
                QueuedInput::Event(event) => session.events.push(event),
            }
        }
        error.map_or(Ok(()), Err)
    }
}
