//! What an actor does with one message, on whichever thread it runs.

use std::{cell::Cell, panic::PanicHookInfo};

use greenroom_protocol::{Answer, Envelope, Message, Report};
use greenroom_scenes::{SceneInstance, api::AnyScene, catch_panic, fault_of_fatal_panic};

use super::signal::ActorIdentity;
use crate::platform;

thread_local! {
    /// The scene that is handling a message. It is kept only where a panic aborts.
    static RUNNING_SCENE: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// Identifies an actor until it is stopped or discarded. After that the id may be reused.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ActorId(pub(super) usize);

/// Handles one message. Returns the report, and the scene unless that was its last message.
pub(super) fn handle_message(
    mut instance: Box<SceneInstance>,
    identity: &ActorIdentity,
    envelope: Envelope,
) -> (Report<AnyScene>, Option<Box<SceneInstance>>) {
    let exits = matches!(envelope.message, Message::Exit(_));
    let starts = matches!(envelope.message, Message::Enter | Message::Restart);
    let began = envelope.facts.debug_overlay.then(platform::now);
    note_running_scene(Some(identity.name));
    let mut report = span_of(&envelope.message, identity).in_scope(|| instance.handle(envelope));
    note_running_scene(None);
    report.took = began.map(|began| platform::now() - began).unwrap_or_default();
    if exits || starts && matches!(report.answer, Answer::Failed) {
        // The scene is dropped before the reply is sent, so that nothing of a stopped scene
        // outlives its frame.
        let dropped = catch_panic("dropping the scene", || drop(instance));
        report.faults.extend(dropped.err().map(|fault| *fault));
        return (report, None);
    }
    (report, Some(instance))
}

fn note_running_scene(name: Option<&'static str>) {
    if cfg!(panic = "abort") {
        RUNNING_SCENE.set(name);
    }
}

/// Words a panic that cannot be caught as its fault would have been.
pub(crate) fn describe_fatal_panic(panic: &PanicHookInfo<'_>) -> String {
    let mut fault = fault_of_fatal_panic(panic);
    match RUNNING_SCENE.get() {
        Some(name) => {
            fault.scene = name.into();
            fault.to_string()
        }
        None => format!("{} (at {})", fault.message, fault.location.unwrap_or_default()),
    }
}

/// Drops a scene that was removed without its hooks, or what a load or a rewind has replaced. A panic
/// in its `Drop` is ignored, since no scene is left to blame.
pub(crate) fn drop_quietly<T>(value: T) {
    catch_panic("dropping a scene", || drop(value)).ok();
}

fn span_of(message: &Message, ActorIdentity { id, name, .. }: &ActorIdentity) -> tracing::Span {
    macro_rules! span {
        ($what:literal) => {
            tracing::info_span!(parent: None, $what, scene = name, %id)
        };
    }
    match message {
        Message::Enter => span!("enter"),
        Message::Restore(_) => span!("restore"),
        Message::Tick(_) => span!("tick"),
        Message::Pause => span!("pause"),
        Message::Resume => span!("resume"),
        Message::Redraw => span!("redraw"),
        Message::Capture { .. } => span!("capture"),
        Message::Inspect(_) => span!("inspect"),
        Message::Paint(_) => span!("paint"),
        Message::Snapshot => span!("snapshot"),
        Message::Rewind(_) => span!("rewind"),
        Message::SetTimeScale(_) | Message::Visit(_) | Message::Change(_) => span!("visit"),
        Message::Restart => span!("restart"),
        Message::Exit(_) => span!("exit"),
    }
}
