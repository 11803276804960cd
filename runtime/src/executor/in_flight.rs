//! One message to a scene, from when it is sent until its report has been applied.

use greenroom_protocol::{AnyEvent, Fault, FaultKind, Message, Report, SceneId, Ticks, fault};
use greenroom_scenes::api::AnyScene;

use super::signal::Ticket;

const REMEDY: &str = "Look for an endless loop or a blocking call, or move slow work to a task or a \
                      background scene.";

/// The scene that a message goes to, or that a request or a fault comes from. It may have stopped.
#[derive(Clone, Copy)]
pub(crate) struct SceneRef {
    pub(crate) id: SceneId,
    pub(crate) name: &'static str,
    /// The scene that gets its `close_with`.
    pub(crate) opener: SceneId,
    pub(crate) is_background: bool,
    pub(crate) is_rewound: bool,
}

pub(crate) struct InFlight {
    pub(crate) ticket: Ticket,
    pub(crate) scene: SceneRef,
    pub(crate) kind: MessageKind,
    /// The version of the facts that the scene was sent.
    pub(crate) facts_version: u64,
    /// Why the game goes on without the report, even if the report has arrived since. None if the
    /// message has not stalled.
    pub(crate) stall: Option<StallReason>,
    pub(super) placement: Placement,
    /// Copies of the letters that the message carried, so that a slow scene does not decide when
    /// they are dropped.
    pub(super) mail: Vec<AnyEvent>,
    pub(super) report: Option<Report<AnyScene>>,
    /// Whether `stall` was set when the message was sent. Such a stall holds however quickly the
    /// scene replies.
    pub(super) was_stalled_at_send: bool,
    /// Whether the watchdog has found the message overdue. That takes effect only through a frame's
    /// input, so that a replay records it.
    pub(super) is_overdue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MessageKind {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StallReason {
    /// The scene is slow, or is a background scene. Its report is applied in a later frame.
    Late,
    /// `Headless::stall` asked for the stall. It lasts until the frames' time that has `passed`
    /// reaches `length`.
    Planned { length: Ticks, passed: Ticks },
    /// The scene has used up its stall limit, and is to be removed.
    GivenUp,
}

/// Which kind of thread handles a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placement {
    Worker,
    /// One of tokio's blocking threads, so that no worker is used up however long it takes.
    BlockingThread,
}

impl InFlight {
    /// Takes the report. Returns None if the message has stalled.
    pub(crate) fn take_report(&mut self) -> Option<Report<AnyScene>> {
        self.report.take_if(|_| self.stall.is_none())
    }

    pub(crate) fn is_given_up(&self) -> bool {
        self.stall == Some(StallReason::GivenUp)
    }

    pub(super) fn holds_a_worker(&self) -> bool {
        self.placement == Placement::Worker && self.report.is_none()
    }
}

impl MessageKind {
    pub(super) fn of(message: &Message) -> Self {
        match message {
            Message::Enter => Self::Enter,
            Message::Restore(_) | Message::Rewind(_) => Self::Restore,
            Message::Tick(_) => Self::Tick,
            Message::Pause => Self::Pause,
            Message::Resume => Self::Resume,
            Message::Redraw => Self::Redraw,
            Message::Capture { .. }
            | Message::Snapshot
            | Message::Inspect(_)
            | Message::Paint(_) => Self::Capture,
            Message::SetTimeScale(_) | Message::Visit(_) | Message::Change(_) => Self::Visit,
            Message::Restart => Self::Restart,
            Message::Exit(_) => Self::Exit,
        }
    }

    /// False for the messages whose result is needed at once. The game waits for those until they
    /// are overdue.
    pub(super) fn can_be_late(self) -> bool {
        !matches!(self, Self::Restore | Self::Capture | Self::Visit | Self::SharedUpdate)
    }

    pub(crate) fn late_fault(self, seconds: f32) -> Fault {
        let what = self.description();
        let message = format!(
            "it has not returned from {what} in {seconds} s, and frames go on without it. {REMEDY}"
        );
        fault::new(FaultKind::Stall, message, None)
    }

    /// `consequence` completes "it did not return, and ..".
    pub(crate) fn overdue_fault(self, consequence: &str) -> Fault {
        let what = self.description();
        let message = format!(
            "it did not return from {what} in the time that `Game::stall_limits` allows, and \
             {consequence}. {REMEDY}"
        );
        fault::new(FaultKind::Stall, message, None)
    }

    fn description(self) -> &'static str {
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
}
