//! Running physics, and turning what it found into events.

use std::any::Any;

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::dispatcher::{Dispatcher, phase};
use crate::physics::{Collided, ContactEvent, ContactListeners, Landed, Separated, Touching};

impl Dispatcher<'_> {
    /// Runs the physics steps that `scaled` more of the scene's time makes due.
    pub(super) fn run_physics(&mut self, scaled: Ticks) {
        if self.panicked {
            return;
        }
        self.cx.physics.accumulate_time(scaled);
        while self.cx.physics.step_is_due() {
            if self.cx.physics.is_in_use() {
                phase!(self, "physics");
                self.step_physics();
            } else {
                self.step_physics();
            }
        }
    }

    fn step_physics(&mut self) {
        let interest = ContactListeners {
            touching: self.hears::<Touching>(),
            landings: self.hears::<Landed>(),
        };
        for contact in self.cx.physics.step(&mut self.cx.world, interest) {
            self.report(contact);
            self.settle();
        }
    }

    fn report(&mut self, contact: ContactEvent) {
        match contact {
            ContactEvent::Began(a, b, normal) => {
                if self.cx.world.is_alive(a) && self.cx.world.is_alive(b) {
                    self.cx.physics.mark_reported(a, b);
                }
                self.tell_both(a, b, |other, side| Collided { other, normal: normal * side });
            }
            ContactEvent::Persisted(a, b, normal) => {
                self.tell_both(a, b, |other, side| Touching { other, normal: normal * side });
            }
            ContactEvent::Ended(a, b) if !self.cx.physics.was_reported(a, b) => {}
            ContactEvent::Ended(a, b) => {
                self.deliver(Some(a), &Separated { other: b });
                self.deliver(Some(b), &Separated { other: a });
            }
            ContactEvent::Landed(entity, ground) => self.deliver(Some(entity), &Landed { ground }),
        }
    }

    /// A contact is one happening: if `a` destroys itself on it, `b` still hears, and can read `a`.
    fn tell_both<E: Any>(&mut self, a: Entity, b: Entity, event: impl Fn(Entity, f32) -> E) {
        if self.cx.world.is_alive(a) && self.cx.world.is_alive(b) {
            self.deliver(Some(a), &event(b, 1.0));
            self.cx.world.set_dying_readable(!self.cx.world.is_alive(a));
            self.deliver(Some(b), &event(a, -1.0));
            self.cx.world.set_dying_readable(false);
        }
    }
}
