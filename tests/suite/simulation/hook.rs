//! The places where a game's code runs.

use super::{checker::checker, lifecycles::InstanceId};

/// This word is in the message of every panic that the simulation causes, and of no other.
pub(super) const INJECTED: &str = "injected";

named! {
    Hook: ALL [
        Wire Enter Restored FrameStart FixedUpdate Update View Pause Resume Exit Drop
        Mail Announcement Asset Press Click Timer Closure Script Contact Task TaskResult SharedUpdate
        Added BehaviourRestored BehaviourFixedUpdate BehaviourUpdate Destroyed
    ]
}

impl Hook {
    /// Scales the chance that this hook acts or panics. Hooks that run less often than `update`
    /// weigh more, so that they are exercised too.
    pub(super) fn weight(self) -> usize {
        match self {
            Self::FrameStart | Self::FixedUpdate | Self::Update => 1,
            Self::BehaviourFixedUpdate | Self::BehaviourUpdate | Self::Announcement => 1,
            Self::Mail | Self::Contact | Self::Timer => 2,
            _ => 4,
        }
    }

    pub(super) fn message(self) -> String {
        format!("{INJECTED} in <{}>", self.name())
    }

    pub(super) fn panic(self, instance: Option<InstanceId>) -> ! {
        checker().panicked(instance, self);
        // Unlike `panic!`, this takes no backtrace. Backtraces would be most of the simulation's
        // time.
        std::panic::resume_unwind(Box::new(self.message()))
    }
}
