//! What the policies allow each scene.

use greenroom_protocol::{Policy, Role};

/// What the scenes above leave to a scene.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Allowed {
    pub(crate) update: bool,
    pub(crate) draw: bool,
    pub(crate) input: bool,
}

/// For policies given from the top down, what each scene is allowed.
pub(crate) fn allowed(top_down: impl Iterator<Item = Policy>) -> impl Iterator<Item = Allowed> {
    top_down.scan(Allowed { update: true, draw: true, input: true }, |left, policy| {
        let own = Allowed { input: left.input && policy.receives_input, ..*left };
        left.update &= !policy.blocks_update;
        left.draw &= !policy.opaque;
        left.input &= !policy.blocks_input;
        Some(own)
    })
}

/// The policy that a scene runs under in this role.
pub(crate) fn policy_in(role: Role, own: Policy) -> Policy {
    match role {
        Role::Stacked => own,
        Role::Launched => Policy::OVERLAY.receives_input(own.receives_input),
        Role::Global => Policy::ALONGSIDE,
    }
}
