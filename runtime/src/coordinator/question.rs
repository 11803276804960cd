//! One message to a scene, from when it is sent until its report has been taken in.

use greenroom_protocol::{Message, Packet, Ticks};

use super::entry::Sender;
use crate::actor::{Reply, Thread, Ticket};

/// What a message was for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Enter,
    Restore,
    Tick,
    Pause,
    Resume,
    Redraw,
    Capture,
    Visit,
    Restart,
    Exit,
    SharedUpdate,
}

pub(super) struct Question {
    pub(super) ticket: Ticket,
    pub(super) scene: Sender,
    pub(super) purpose: Purpose,
    pub(super) thread: Thread,
    /// Of the facts that went with it.
    pub(super) facts_version: u64,
    /// The letters that went with it, so that when they are dropped does not depend on its timing.
    pub(super) mail: Vec<Packet>,
    pub(super) reply: Option<Reply>,
    /// Why the game goes on without the reply, even if it has come since.
    pub(super) lapse: Option<Lapse>,
    /// Whether the watchdog has said so. It counts only once a frame's input does.
    pub(super) is_overdue: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lapse {
    Late,
    /// By `Headless::stall`, in the time of the frames.
    Planned {
        length: Ticks,
        passed: Ticks,
    },
    GivenUp,
}

impl Purpose {
    pub(super) fn of(message: &Message) -> Self {
        match message {
            Message::Enter => Self::Enter,
            Message::Restore(_) => Self::Restore,
            Message::Tick(_) => Self::Tick,
            Message::Pause => Self::Pause,
            Message::Resume => Self::Resume,
            Message::Redraw => Self::Redraw,
            Message::Capture { .. } => Self::Capture,
            Message::SetTimeScale(_) | Message::Visit(_) => Self::Visit,
            Message::Restart => Self::Restart,
            Message::Exit(_) => Self::Exit,
        }
    }

    /// To follow "from".
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Enter => "`enter`",
            Self::Restore => "being restored",
            Self::Tick => "its frame",
            Self::Pause => "`pause`",
            Self::Resume => "`resume`",
            Self::Redraw => "`view`",
            Self::Capture => "writing its state",
            Self::Visit => "the closure",
            Self::Restart => "its restart",
            Self::Exit => "`exit`",
            Self::SharedUpdate => "a shared update",
        }
    }

    pub(super) fn can_be_late(self) -> bool {
        !matches!(self, Self::Restore | Self::Capture | Self::Visit | Self::SharedUpdate)
    }
}

impl Question {
    pub(super) fn holds_a_worker(&self) -> bool {
        self.thread == Thread::Worker && self.reply.is_none()
    }
}
