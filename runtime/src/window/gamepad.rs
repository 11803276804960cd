//! Translating gilrs's gamepad events into greenroom's. All gamepads act as one.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gilrs::{
    Axis, Button, EventType, Filter, Gilrs, GilrsBuilder,
    ev::filter::{Jitter, axis_dpad_to_button},
};
use greenroom_protocol::{InputEvent, Pad, PadAxis};

/// On macOS and Windows, gilrs may start with no gamepads and find them a moment later.
const DISCOVERY_TIME: Duration = Duration::from_secs(1);

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    merged: MergedPads,
    missing_warning: MissingPadWarning,
}

impl Gamepads {
    pub(super) fn open() -> Self {
        // The default filters have a dead zone, which would add to the game's own.
        let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
        let gilrs = builder.set_update_state(false).build();
        let why = gilrs.as_ref().map_or_else(ToString::to_string, |_| "none is connected".into());
        Self {
            gilrs: gilrs.ok(),
            merged: MergedPads::default(),
            missing_warning: MissingPadWarning(Some(why)),
        }
    }

    /// If the game has started without a gamepad, returns the reason, once.
    pub(super) fn take_missing_warning(&mut self, since_start: Duration) -> Option<String> {
        let is_any_connected = self.gilrs.iter().flat_map(Gilrs::gamepads).next().is_some();
        self.missing_warning.take(is_any_connected, since_start)
    }

    /// Appends the gamepads' new events to `events`, which holds this frame's window events.
    pub(super) fn poll(&mut self, events: &mut Vec<InputEvent>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        self.merged.note_focus(events);
        while let Some(event) = gilrs.next_event() {
            let event = Some(event).filter_ev(&axis_dpad_to_button, gilrs);
            let Some(event) = event.filter_ev(&Jitter::new(), gilrs) else { continue };
            gilrs.update(&event);
            let has_right_stick = gilrs.gamepad(event.id).axis_code(Axis::RightStickX).is_some();
            let change = z_axes_as_triggers(event.event, has_right_stick);
            events.extend(self.merged.translate(event.id.into(), change));
        }
    }
}

/// The reason why there is no gamepad, kept until it has been reported or a gamepad is found.
struct MissingPadWarning(Option<String>);

impl MissingPadWarning {
    fn take(&mut self, is_any_connected: bool, since_start: Duration) -> Option<String> {
        self.0
            .take_if(|_| is_any_connected || since_start >= DISCOVERY_TIME)
            .filter(|_| !is_any_connected)
    }
}

/// A Linux pad that SDL's database lacks has its triggers on the Z axes, from -1 to 1. But on one
/// that reports no right stick, those axes are that stick, and would rest as half-pulled triggers.
fn z_axes_as_triggers(event: EventType, has_right_stick: bool) -> EventType {
    let pulled = |trigger, to: f32, code| EventType::ButtonChanged(trigger, (to + 1.0) / 2.0, code);
    match event {
        _ if !has_right_stick => event,
        EventType::AxisChanged(Axis::LeftZ, to, code) => pulled(Button::LeftTrigger2, to, code),
        EventType::AxisChanged(Axis::RightZ, to, code) => pulled(Button::RightTrigger2, to, code),
        _ => event,
    }
}

/// Merges all gamepads into one. It tracks each one's buttons and axes, so that a release on one
/// does not release a button that another still holds.
#[derive(Default)]
struct MergedPads {
    held: BTreeSet<(Pad, usize)>,
    axes: BTreeMap<(PadAxis, usize), f32>,
    /// Whether the window lacks focus. Gamepads report to every program at once, unlike the
    /// keyboard, so their events are ignored meanwhile.
    is_blurred: bool,
}

impl MergedPads {
    fn note_focus(&mut self, events: &[InputEvent]) {
        for event in events {
            match event {
                InputEvent::Focus(true) => self.is_blurred = false,
                // No release events are needed, since the coordinator releases every button on
                // blur.
                InputEvent::Focus(false) => *self = Self { is_blurred: true, ..Self::default() },
                _ => {}
            }
        }
    }

    fn translate(&mut self, pad: usize, event: EventType) -> Vec<InputEvent> {
        let event = match event {
            _ if self.is_blurred => None,
            EventType::ButtonPressed(pressed, _) => button(pressed).map(|button| {
                self.held.insert((button, pad));
                InputEvent::Down(button.into())
            }),
            EventType::ButtonReleased(it, _) => button(it).and_then(|it| self.release(it, pad)),
            EventType::ButtonChanged(Button::LeftTrigger2, to, _) => {
                Some(self.move_axis(PadAxis::LeftTrigger, pad, to))
            }
            EventType::ButtonChanged(Button::RightTrigger2, to, _) => {
                Some(self.move_axis(PadAxis::RightTrigger, pad, to))
            }
            EventType::AxisChanged(moved, to, _) => {
                axis(moved).map(|(axis, sign)| self.move_axis(axis, pad, to * sign))
            }
            EventType::Disconnected => return self.release_all(pad),
            _ => None,
        };
        Vec::from_iter(event)
    }

    fn release(&mut self, button: Pad, pad: usize) -> Option<InputEvent> {
        self.held.remove(&(button, pad));
        self.held.iter().all(|(held, _)| *held != button).then(|| InputEvent::Up(button.into()))
    }

    /// Records one gamepad's axis. The merged axis follows the gamepad that is pushed furthest.
    fn move_axis(&mut self, axis: PadAxis, pad: usize, to: f32) -> InputEvent {
        self.axes.insert((axis, pad), to);
        let all = self.axes.range((axis, 0)..=(axis, usize::MAX)).map(|(_, value)| *value);
        InputEvent::Axis(axis, all.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(to))
    }

    fn release_all(&mut self, pad: usize) -> Vec<InputEvent> {
        let held: Vec<_> = self.held.iter().copied().filter(|(_, on)| *on == pad).collect();
        let axes: Vec<_> = self.axes.keys().copied().filter(|(_, on)| *on == pad).collect();
        let mut events: Vec<_> =
            held.into_iter().filter_map(|(button, _)| self.release(button, pad)).collect();
        events.extend(axes.into_iter().map(|(axis, _)| self.move_axis(axis, pad, 0.0)));
        events
    }
}

/// The triggers are left out: they are sent as axes, and `input::axes` derives their buttons.
fn button(button: Button) -> Option<Pad> {
    Some(match button {
        Button::South => Pad::South,
        Button::East => Pad::East,
        Button::West => Pad::West,
        Button::North => Pad::North,
        Button::DPadLeft => Pad::Left,
        Button::DPadRight => Pad::Right,
        Button::DPadUp => Pad::Up,
        Button::DPadDown => Pad::Down,
        Button::Start => Pad::Start,
        Button::Select => Pad::Select,
        Button::LeftTrigger => Pad::LeftBumper,
        Button::RightTrigger => Pad::RightBumper,
        Button::LeftThumb => Pad::LeftStickClick,
        Button::RightThumb => Pad::RightStickClick,
        _ => return None,
    })
}

/// Returns the axis and the sign to multiply by, since y points up in gilrs and down in greenroom.
fn axis(axis: Axis) -> Option<(PadAxis, f32)> {
    Some(match axis {
        Axis::LeftStickX => (PadAxis::LeftX, 1.0),
        Axis::LeftStickY => (PadAxis::LeftY, -1.0),
        Axis::RightStickX => (PadAxis::RightX, 1.0),
        Axis::RightStickY => (PadAxis::RightY, -1.0),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use InputEvent::{Down, Focus, Up};

    use super::*;

    fn code() -> gilrs::ev::Code {
        Button::South.to_nec().unwrap()
    }

    fn press(button: Button) -> EventType {
        EventType::ButtonPressed(button, code())
    }

    fn push_up(by: f32) -> EventType {
        EventType::AxisChanged(Axis::LeftStickY, by, code())
    }

    #[test]
    fn buttons_sticks_and_triggers_are_translated() {
        let mut pads = MergedPads::default();
        let events = [
            press(Button::DPadLeft),
            press(Button::LeftTrigger),
            press(Button::Unknown),
            press(Button::RightTrigger2),
            EventType::ButtonChanged(Button::RightTrigger2, 0.8, code()),
            EventType::ButtonReleased(Button::DPadLeft, code()),
            push_up(0.5),
        ];
        assert_eq!(
            events.map(|event| pads.translate(0, event)).concat(),
            [
                Down(Pad::Left.into()),
                Down(Pad::LeftBumper.into()),
                InputEvent::Axis(PadAxis::RightTrigger, 0.8),
                Up(Pad::Left.into()),
                InputEvent::Axis(PadAxis::LeftY, -0.5),
            ]
        );
    }

    #[test]
    fn z_axes_are_triggers_on_a_pad_that_has_a_right_stick_besides() {
        let moved = |axis, to, has_right_stick| {
            let event = EventType::AxisChanged(axis, to, code());
            MergedPads::default().translate(0, z_axes_as_triggers(event, has_right_stick))
        };
        assert_eq!(moved(Axis::LeftZ, -1.0, true), [InputEvent::Axis(PadAxis::LeftTrigger, 0.0)]);
        assert_eq!(moved(Axis::RightZ, 0.5, true), [InputEvent::Axis(PadAxis::RightTrigger, 0.75)]);
        assert_eq!(moved(Axis::LeftZ, 0.0, false), []);
    }

    #[test]
    fn a_missing_gamepad_is_told_of_once_and_not_if_it_is_found_a_moment_late() {
        let warnings = |connected: [bool; 4]| {
            let mut missing_warning = MissingPadWarning(Some("none is connected".into()));
            let frames =
                connected.into_iter().zip([0, 100, 1_000, 2_000].map(Duration::from_millis));
            frames.filter_map(|(connected, time)| missing_warning.take(connected, time)).count()
        };
        assert_eq!(warnings([false; 4]), 1);
        assert_eq!(warnings([false, true, true, true]), 0);
        assert_eq!(warnings([true, false, false, false]), 0);
    }

    #[test]
    fn unplugging_lets_go_of_all_that_no_other_gamepad_holds() {
        let mut pads = MergedPads::default();
        for event in [press(Button::South), press(Button::East), push_up(1.0)] {
            pads.translate(0, event);
        }
        pads.translate(1, press(Button::South));
        assert_eq!(pads.translate(1, push_up(0.25)), [InputEvent::Axis(PadAxis::LeftY, -1.0)]);
        let stick = |to| InputEvent::Axis(PadAxis::LeftY, to);
        let mut unplug = |pad| pads.translate(pad, EventType::Disconnected);
        assert_eq!(unplug(0), [Up(Pad::East.into()), stick(-0.25)]);
        assert_eq!(unplug(1), [Up(Pad::South.into()), stick(0.0)]);
    }

    #[test]
    fn a_window_without_the_focus_hears_no_gamepad() {
        let mut pads = MergedPads::default();
        pads.note_focus(&[Focus(false)]);
        assert_eq!(pads.translate(0, press(Button::South)), []);
        pads.note_focus(&[Focus(true)]);
        assert_eq!(pads.translate(0, press(Button::South)), [Down(Pad::South.into())]);
    }
}
