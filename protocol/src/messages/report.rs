use std::{
    any::{Any, TypeId},
    sync::Arc,
    time::Duration,
};

use crate::{Capture, Effects, Fault, Request, Restored, Ticks, asset::AssetKey, draw::Picture};

/// A scene's reply to one message. `Start` is the opaque value that starts a scene.
pub struct Report<Start> {
    /// In the order that they were made.
    pub requests: Vec<Request<Start>>,
    /// The assets that it wants. They load at once, even while its requests wait.
    pub assets: Vec<AssetKey>,
    /// Whether it has yet to hear of some asset.
    pub awaits_assets: bool,
    /// What went wrong.
    pub faults: Vec<Fault>,
    /// The Rust names of the components that it has begun to hold, and that a load would not know.
    pub unwired_components: Vec<&'static str>,
    /// Its new draw list, if it drew.
    pub picture: Option<Arc<Picture>>,
    /// With a new draw list: what is done to it, and to all below it.
    pub effects: [Effects; 2],
    /// Whether that drawing read the facts, and so is out of date when they change.
    pub picture_reads_facts: bool,
    /// The event types that it listens for, if they have changed.
    pub listens: Option<Vec<TypeId>>,
    /// How many entities are alive.
    pub entities: usize,
    /// The scene's own clock.
    pub elapsed: Ticks,
    /// While the debug overlay is open, the real time that it took. The actor fills it in.
    pub took: Duration,
    /// What this kind of message asked for.
    pub answer: Answer,
}

impl<Start> Default for Report<Start> {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            faults: Vec::new(),
            unwired_components: Vec::new(),
            assets: Vec::new(),
            awaits_assets: false,
            effects: [Effects::NONE; 2],
            picture: None,
            picture_reads_facts: false,
            listens: None,
            entities: 0,
            elapsed: Ticks::ZERO,
            took: Duration::ZERO,
            answer: Answer::Done,
        }
    }
}

/// The part of a report that depends on the message.
pub enum Answer {
    /// Nothing more.
    Done,
    /// What was asked for panicked, as the faults say. After `Enter` or `Restart`, the scene
    /// has not started.
    Failed,
    /// The scene is back after a panic.
    Restarted {
        /// And not from its first value.
        from_checkpoint: bool,
        /// Of something that its `enter` set off. It calls for another restart.
        panic: Option<Box<Fault>>,
    },
    /// What a visit returned.
    Visited(Box<dyn Any + Send>),
    /// The scene's state, or why it cannot be saved, in words that follow the scene's name.
    Captured(Result<Arc<Capture>, String>),
    /// The scene is back, or why it is not. If not, it has not started.
    Restored(Result<Restored, String>),
}
