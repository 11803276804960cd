//! What the policies allow each scene.

use greenroom_protocol::{Policy, Role};

/// What the scenes above leave to a scene.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Allowed {
    pub(crate) update: bool,
    pub(crate) draw: bool,
    pub(crate) input: bool,
}

impl Allowed {
    pub(crate) const ALL: Self = Self { update: true, draw: true, input: true };

    /// What a scene that is left this leaves to those below it.
    pub(crate) fn below(self, policy: Policy) -> Self {
        Self {
            update: self.update && !policy.blocks_update,
            draw: self.draw && !policy.opaque,
            input: self.input && !policy.blocks_input,
        }
    }
}

/// The policy that a scene runs under in this role.
pub(crate) fn policy_in(role: Role, own: Policy) -> Policy {
    match role {
        Role::Stacked => own,
        Role::Launched => Policy::OVERLAY.receives_input(own.receives_input),
        Role::Global => Policy::ALONGSIDE,
    }
}
