//! Translating gilrs's gamepad events into greenroom's.

use std::time::Duration;

use gilrs::{
    Axis, Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder,
    ev::filter::{Jitter, axis_dpad_to_button},
};
use greenroom_protocol::{
    InputEvent, Pad, PadAxis, PadEvent,
    players::{MOST_PADS, Rumble},
};

use super::rumble::Motors;

/// On macOS and Windows, gilrs may start with no gamepads and find them a moment later.
const DISCOVERY_TIME: Duration = Duration::from_secs(1);

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    numbers: PadNumbers<GamepadId>,
    motors: Motors,
    /// Whether the window lacks focus. Gamepads report to every program at once, unlike the
    /// keyboard, so their buttons and axes are ignored meanwhile.
    is_blurred: bool,
    has_listed_first_pads: bool,
    missing_warning: MissingPadWarning,
}

impl Gamepads {
    pub(super) fn open() -> Self {
        // The default filters have a dead zone, which would add to the game's own.
        let builder = GilrsBuilder::new().with_default_filters(false);
        let gilrs = builder.set_update_state(false).build();
        let why = gilrs.as_ref().map_or_else(ToString::to_string, |_| "none is connected".into());
        Self {
            gilrs: gilrs.ok(),
            numbers: PadNumbers(Vec::new()),
            motors: Motors::default(),
            is_blurred: false,
            has_listed_first_pads: false,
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
        let focus = events
            .iter()
            .rev()
            .find_map(|it| if let InputEvent::Focus(on) = it { Some(*on) } else { None });
        self.is_blurred = focus.map_or(self.is_blurred, |is_focused| !is_focused);
        // gilrs may have no event for the gamepads that were there at the start.
        if !std::mem::replace(&mut self.has_listed_first_pads, true) {
            let first =
                gilrs.gamepads().filter_map(|(id, it)| self.numbers.connect(id, it.os_name()));
            events.extend(first.map(|pad| InputEvent::Pad(pad, PadEvent::Connected)));
        }
        while let Some(event) = gilrs.next_event() {
            let event = Some(event).filter_ev(&axis_dpad_to_button, gilrs);
            let Some(event) = event.filter_ev(&Jitter::new(), gilrs) else { continue };
            gilrs.update(&event);
            let source = gilrs.gamepad(event.id);
            let has_right_stick = source.axis_code(Axis::RightStickX).is_some();
            let Some(change) = translate(z_axes_as_triggers(event.event, has_right_stick)) else {
                continue;
            };
            let pad = match change {
                PadEvent::Connected => self.numbers.connect(event.id, source.os_name()),
                PadEvent::Disconnected => self.numbers.disconnect(event.id),
                _ => self.numbers.of(event.id).filter(|_| !self.is_blurred),
            };
            events.extend(pad.map(|pad| InputEvent::Pad(pad, change)));
        }
    }

    pub(super) fn rumble(&mut self, rumble: Rumble) {
        let pad = self.numbers.0.get(rumble.pad).filter(|pad| pad.is_connected && !self.is_blurred);
        if let Some((gilrs, pad)) = self.gilrs.as_mut().zip(pad) {
            self.motors.play(gilrs, pad.id, rumble);
        }
    }
}

/// Gives each gamepad a number, and the same one when it comes back. Some systems give it a new id
/// then, so failing its id it is known by its model.
struct PadNumbers<Id>(Vec<KnownPad<Id>>);

struct KnownPad<Id> {
    id: Id,
    model: String,
    is_connected: bool,
}

impl<Id: Copy + PartialEq> PadNumbers<Id> {
    fn of(&self, id: Id) -> Option<usize> {
        self.0.iter().position(|pad| pad.is_connected && pad.id == id)
    }

    /// Returns None if every number is taken.
    fn connect(&mut self, id: Id, model: &str) -> Option<usize> {
        let free = |is_match: &dyn Fn(&KnownPad<Id>) -> bool| {
            self.0.iter().position(|pad| !pad.is_connected && is_match(pad))
        };
        let number = (self.of(id))
            .or_else(|| free(&|pad| pad.model == model && pad.id == id))
            .or_else(|| free(&|pad| pad.model == model))
            .or((self.0.len() < MOST_PADS).then_some(self.0.len()))
            .or_else(|| free(&|_| true))?;
        let pad = KnownPad { id, model: model.into(), is_connected: true };
        match self.0.get_mut(number) {
            Some(old) => *old = pad,
            None => self.0.push(pad),
        }
        Some(number)
    }

    fn disconnect(&mut self, id: Id) -> Option<usize> {
        self.of(id).inspect(|&number| self.0[number].is_connected = false)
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

fn translate(event: EventType) -> Option<PadEvent> {
    Some(match event {
        EventType::Connected => PadEvent::Connected,
        EventType::Disconnected => PadEvent::Disconnected,
        EventType::ButtonPressed(it, _) => PadEvent::Down(button(it)?),
        EventType::ButtonReleased(it, _) => PadEvent::Up(button(it)?),
        EventType::ButtonChanged(Button::LeftTrigger2, to, _) => {
            PadEvent::Axis(PadAxis::LeftTrigger, to)
        }
        EventType::ButtonChanged(Button::RightTrigger2, to, _) => {
            PadEvent::Axis(PadAxis::RightTrigger, to)
        }
        EventType::AxisChanged(it, to, _) => {
            axis(it).map(|(axis, sign)| PadEvent::Axis(axis, to * sign))?
        }
        _ => return None,
    })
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
    use PadEvent::{Down, Up};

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
            Vec::from_iter(events.into_iter().filter_map(translate)),
            [
                Down(Pad::Left),
                Down(Pad::LeftBumper),
                PadEvent::Axis(PadAxis::RightTrigger, 0.8),
                Up(Pad::Left),
                PadEvent::Axis(PadAxis::LeftY, -0.5),
            ]
        );
    }

    #[test]
    fn z_axes_are_triggers_on_a_pad_that_has_a_right_stick_besides() {
        let moved = |axis, to, has_right_stick| {
            let event = EventType::AxisChanged(axis, to, code());
            Vec::from_iter(translate(z_axes_as_triggers(event, has_right_stick)))
        };
        assert_eq!(moved(Axis::LeftZ, -1.0, true), [PadEvent::Axis(PadAxis::LeftTrigger, 0.0)]);
        assert_eq!(moved(Axis::RightZ, 0.5, true), [PadEvent::Axis(PadAxis::RightTrigger, 0.75)]);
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
    fn a_gamepad_that_comes_back_has_its_number_even_under_a_new_id() {
        let mut numbers = PadNumbers(Vec::new());
        let first =
            [(7, "a"), (8, "a"), (9, "b"), (7, "a")].map(|(id, model)| numbers.connect(id, model));
        assert_eq!(first, [0, 1, 2, 0].map(Some));
        assert_eq!([7, 8, 9].map(|id| numbers.disconnect(id)), [0, 1, 2].map(Some));
        let back = [(8, "a"), (9, "c"), (10, "b"), (11, "a")]
            .map(|(id, model)| numbers.connect(id, model));
        assert_eq!(back, [1, 3, 2, 0].map(Some));
    }
}
