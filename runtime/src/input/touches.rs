//! The fingers on the screen, and what each one does: it acts as the pointer, or holds an on-screen
//! control, or is only listed.

use std::collections::BTreeSet;

use glam::{BVec2, Vec2};
use greenroom_protocol::{
    Button, HeldTouchControl, Letterbox, Touch, TouchBinding, TouchControl, TouchEvent, TouchPhase,
    touch,
};
use serde::{Deserialize, Serialize};

use super::ui_router::UiRouter;

/// Further fingers are ignored, so that a faulty screen cannot make frames slow.
const MOST_FINGERS: u32 = 32;
/// How far a stick is tilted before it holds anything.
const STICK_DEAD_ZONE: f32 = 0.25;
/// A direction is held if this share of the tilt is along it. It is the sine of 22.5 degrees, which
/// gives the eight directions equal sectors.
const STICK_DIRECTION_SHARE: f32 = 0.383;
/// A direction that is held is released only below this share of those two thresholds, so that a
/// trembling thumb does not press it again and again.
const RELEASE_SHARE: f32 = 0.8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Touches {
    /// In the order that they went down. A finger that lifts stays here until the end of the frame.
    fingers: Vec<Finger>,
    /// Whether the player is playing by touch.
    is_in_use: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Finger {
    system_id: u64,
    /// The small number that scenes see.
    id: u32,
    /// In the window's physical pixels.
    position: Vec2,
    role: Role,
    is_down: bool,
    just_began: bool,
    is_on_ui: bool,
}

/// What a finger does. This is decided where it goes down.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Role {
    /// It acts as the pointer and the main mouse button.
    Pointer,
    /// It holds an on-screen control. `tilt` is None while a stick is out of reach.
    Control {
        control: TouchControl,
        tilt: Option<Vec2>,
    },
    Idle,
}

impl Touches {
    pub(crate) fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    pub(crate) fn held_controls(&self) -> Vec<HeldTouchControl> {
        let held = |finger: &Finger| match &finger.role {
            Role::Control { control, tilt } => {
                Some(HeldTouchControl { control: control.clone(), tilt: (*tilt)? })
            }
            Role::Pointer | Role::Idle => None,
        };
        self.fingers.iter().filter_map(held).collect()
    }

    pub(super) fn has_fingers(&self) -> bool {
        !self.fingers.is_empty()
    }

    /// The physical position of the finger that acts as the pointer.
    pub(super) fn pointer(&self) -> Option<Vec2> {
        let finger = self.fingers.iter().find(|it| it.is_down && it.role == Role::Pointer);
        finger.map(|finger| finger.position)
    }

    /// The physical position at which a finger that acted as the pointer lifted in this frame.
    pub(super) fn lifted_pointer(&self) -> Option<Vec2> {
        let finger = self.fingers.iter().rfind(|it| !it.is_down && it.role == Role::Pointer);
        finger.map(|finger| finger.position)
    }

    /// Hides the on-screen controls, unless a finger is holding one.
    pub(super) fn note_key_press(&mut self) {
        self.is_in_use &= !self.held_controls().is_empty();
    }

    pub(super) fn is_down(&self, system_id: u64) -> bool {
        self.fingers.iter().any(|it| it.is_down && it.system_id == system_id)
    }

    /// Adds a finger. Returns whether it acts as the pointer.
    pub(super) fn begin(
        &mut self,
        event: TouchEvent,
        letterbox: Letterbox,
        is_pointer_free: bool,
        ui: &UiRouter<'_>,
    ) -> bool {
        let is_unused = |id: &u32| self.fingers.iter().all(|finger| finger.id != *id);
        let Some(id) = (0..MOST_FINGERS).find(is_unused) else { return false };
        let region = ui.region_under_finger(letterbox.to_logical(event.position));
        let role = match region.and_then(|it| Some((it.touch_control.as_deref()?, it.disabled))) {
            Some((control, false)) => Role::Control { control: control.clone(), tilt: None },
            None if is_pointer_free => Role::Pointer,
            _ => Role::Idle,
        };
        let (is_pointer, is_on_ui) = (role == Role::Pointer, region.is_some());
        // A game may lay its menus out anew for touch. So a first touch that presses a menu counts
        // only when it lifts, or the button could move away from under the finger.
        self.is_in_use |= !(is_pointer && is_on_ui);
        self.fingers.push(Finger {
            system_id: event.finger,
            id,
            position: event.position,
            role,
            is_down: true,
            just_began: true,
            is_on_ui,
        });
        is_pointer
    }

    /// Moves, lifts or cancels a finger, if it is down. Returns whether it acted as the pointer.
    pub(super) fn update(&mut self, event: TouchEvent) -> bool {
        let finger = self.fingers.iter_mut().find(|it| it.is_down && it.system_id == event.finger);
        let Some(finger) = finger else { return false };
        let is_pointer = finger.role == Role::Pointer;
        finger.position = event.position;
        match event.phase {
            TouchPhase::Began | TouchPhase::Moved => {}
            TouchPhase::Ended if is_pointer => {
                finger.is_down = false;
                self.is_in_use |= finger.is_on_ui;
            }
            TouchPhase::Ended => (finger.is_down, finger.role) = (false, Role::Idle),
            TouchPhase::Cancelled => finger.cancel(),
        }
        is_pointer
    }

    pub(super) fn cancel_all(&mut self) {
        self.fingers.iter_mut().filter(|finger| finger.is_down).for_each(Finger::cancel);
    }

    /// Follows each finger's control to where it is now, and returns the buttons that the controls
    /// hold. `held` is what they held before.
    pub(super) fn operate_controls(
        &mut self,
        held: &BTreeSet<Button>,
        letterbox: Letterbox,
        ui: &UiRouter<'_>,
    ) -> BTreeSet<Button> {
        let mut buttons = BTreeSet::new();
        for finger in &mut self.fingers {
            let Role::Control { control, tilt } = &mut finger.role else { continue };
            let found = ui.find_touch_control(control);
            control.bounds = found.map_or(control.bounds, |it| it.bounds);
            match &control.binding {
                // A button that comes back needs a new press, or a finger that is still on Pause
                // would open the menu again. A stick steers again at once.
                TouchBinding::Button(_) if found.is_none() => finger.role = Role::Idle,
                TouchBinding::Stick { .. } if found.is_none() => *tilt = None,
                TouchBinding::Button(button) => {
                    *tilt = Some(Vec2::ZERO);
                    buttons.insert(button.clone());
                }
                TouchBinding::Stick { x, y } => {
                    let offset = letterbox.to_logical(finger.position) - control.bounds.center();
                    let axes = BVec2::new(x.is_some(), y.is_some());
                    let now = stick_tilt(offset, control.bounds.size(), axes);
                    *tilt = Some(now);
                    for (ends, along) in [(x, now.x), (y, now.y)] {
                        let end = ends.as_ref().map(|ends| &ends[usize::from(along > 0.0)]);
                        let is_pushed = |it: &&Button| is_pushed(now, along, held.contains(it));
                        buttons.extend(end.filter(is_pushed).cloned());
                    }
                }
            }
        }
        buttons
    }

    /// Lists the fingers for scenes, and forgets those that have lifted.
    pub(super) fn end_frame(&mut self, letterbox: Letterbox) -> Vec<Touch> {
        let listed = self.fingers.iter().filter(|it| it.is_down || it.just_began);
        let touches = listed
            .map(|it| touch(it.id, letterbox.to_logical(it.position), it.just_began, it.is_on_ui))
            .collect();
        self.fingers.retain(|finger| finger.is_down);
        self.fingers.iter_mut().for_each(|finger| finger.just_began = false);
        touches
    }
}

impl Finger {
    fn cancel(&mut self) {
        (self.is_down, self.just_began, self.role) = (false, false, Role::Idle);
    }
}

/// The tilt of a stick of this size, with a finger at `offset` from its centre. It is 1 at the
/// stick's edge and beyond.
fn stick_tilt(offset: Vec2, size: Vec2, axes: BVec2) -> Vec2 {
    let tilt = Vec2::select(axes, offset / (size / 2.0).max(Vec2::ONE), Vec2::ZERO);
    if tilt.length_squared() <= 1.0 { tilt } else { tilt.normalize_or_zero() }
}

/// Whether a stick holds the direction in which it is tilted by `along`.
fn is_pushed(tilt: Vec2, along: f32, was_held: bool) -> bool {
    let (length, share) = (tilt.length(), if was_held { RELEASE_SHARE } else { 1.0 });
    length >= STICK_DEAD_ZONE * share && along.abs() >= length * STICK_DIRECTION_SHARE * share
}
