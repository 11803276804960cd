//! Running physics, and turning what it found into events.

use std::any::Any;

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::dispatcher::{Dispatcher, phase_span};
use crate::physics::{Collided, ContactEvent, ContactListeners, Landed, Separated, Touching};

impl Dispatcher<'_> {
    /// Gives physics `scaled` more of the scene's time, and runs the steps that are then due.
    pub(super) fn run_physics(&mut self, scaled: Ticks) {
        if self.panicked {
            return;
        }
        self.cx.physics.accumulate_time(scaled);
        while self.cx.physics.step_is_due() {
            if self.cx.physics.is_in_use() {
                phase_span!(self, "physics");
                self.step_physics();
            } else {
                self.step_physics();
            }
        }
    }

    fn step_physics(&mut self) {
        let listeners = ContactListeners {
            touching: self.has_listener::<Touching>(),
            landings: self.has_listener::<Landed>(),
        };
        for contact in self.cx.physics.step(&mut self.cx.world, listeners) {
            self.deliver_contact(contact);
            self.deliver_pending();
        }
    }

    fn deliver_contact(&mut self, contact: ContactEvent) {
        match contact {
            ContactEvent::Began(a, b, normal) => {
                if self.cx.world.is_alive(a) && self.cx.world.is_alive(b) {
                    self.cx.physics.mark_reported(a, b);
                }
                self.deliver_to_both(a, b, |other, side| Collided { other, normal: normal * side });
            }
            ContactEvent::Persisted(a, b, normal) => {
                self.deliver_to_both(a, b, |other, side| Touching { other, normal: normal * side });
            }
            ContactEvent::Ended(a, b) if !self.cx.physics.was_reported(a, b) => {}
            ContactEvent::Ended(a, b) => {
                self.deliver(Some(a), &Separated { other: b });
                self.deliver(Some(b), &Separated { other: a });
            }
            ContactEvent::Landed(entity, ground) => self.deliver(Some(entity), &Landed { ground }),
        }
    }

    /// Delivers a contact to both entities. Even if `a`'s listener destroys `a`, `b` still gets its
    /// event, and can read `a`'s components. `event` takes the other entity and the normal's sign.
    fn deliver_to_both<E: Any>(&mut self, a: Entity, b: Entity, event: impl Fn(Entity, f32) -> E) {
        if self.cx.world.is_alive(a) && self.cx.world.is_alive(b) {
            self.deliver(Some(a), &event(b, 1.0));
            self.cx.world.set_dying_readable(!self.cx.world.is_alive(a));
            self.deliver(Some(b), &event(a, -1.0));
            self.cx.world.set_dying_readable(false);
        }
    }
}
