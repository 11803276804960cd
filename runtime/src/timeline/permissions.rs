//! What the policies of the scenes above allow a scene to do.

use greenroom_protocol::{Policy, Role};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Permissions {
    pub(super) update: bool,
    pub(super) draw: bool,
    pub(super) input: bool,
}

impl Permissions {
    pub(super) const ALL: Self = Self { update: true, draw: true, input: true };

    /// Given one scene's permissions and its policy, returns the permissions of the scene below it.
    pub(super) fn below(self, policy: Policy) -> Self {
        Self {
            update: self.update && !policy.blocks_update,
            draw: self.draw && !policy.opaque,
            input: self.input && !policy.blocks_input,
        }
    }
}

/// The policy that a scene runs under in this role.
pub(super) fn policy_in(role: Role, own: Policy) -> Policy {
    match role {
        Role::Stacked => own,
        Role::Launched => Policy::OVERLAY.receives_input(own.receives_input),
        Role::Global => Policy::ALONGSIDE,
    }
}
