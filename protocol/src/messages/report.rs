//! What a scene sends back to the coordinator.

use std::{
    any::{Any, TypeId},
    sync::Arc,
    time::Duration,
};

use crate::{
    Capture, Effects, Fault, Request, Restored, Ticks, asset::AssetKey, draw::Picture,
    sound::TiedSounds,
};

/// A scene's reply to one message. `Start` is the opaque value that starts a scene.
pub struct Report<Start> {
    /// The scene's requests, in the order that they were made.
    pub requests: Vec<Request<Start>>,
    /// The assets that it wants. They load at once, even while its requests wait.
    pub assets: Vec<AssetKey>,
    /// Whether the scene has asked for an asset whose `AssetLoaded` event it has not had yet.
    pub awaits_assets: bool,
    /// What went wrong.
    pub faults: Vec<Fault>,
    /// What the game's author is to be warned of, if anything.
    pub notices: Option<Box<Notices>>,
    /// Its new draw list, if it drew.
    pub picture: Option<Arc<Picture>>,
    /// The effects on the scene's own picture, and then those on everything below it. They are only
    /// meaningful if `picture` is set.
    pub effects: Option<Box<[Effects; 2]>>,
    /// Whether that drawing read the facts, and so is out of date when they change.
    pub picture_reads_facts: bool,
    /// The event types that it listens for, if they have changed.
    pub listens: Option<Vec<TypeId>>,
    /// How its tied sounds are to be played now, if it has ever had any.
    pub tied_sounds: Option<Box<TiedSounds>>,
    /// How many entities are alive.
    pub entities: usize,
    /// The scene's own clock.
    pub elapsed: Ticks,
    /// The real time that handling the message took. The actor fills it in, and only while the
    /// debug overlay is open.
    pub took: Duration,
    /// What this kind of message asked for.
    pub answer: Answer,
}

/// The parts of a [`Report`] that are seldom there. They are boxed, since a report is moved often.
pub struct Notices {
    /// The Rust names of component types that the scene has begun to hold, but has not registered
    /// in `wire`, so that a load could not read them.
    pub unwired_components: Vec<&'static str>,
    /// The characters that it has just laid out, and that no font has.
    pub missing_characters: Vec<char>,
}

impl<Start> Default for Report<Start> {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            faults: Vec::new(),
            notices: None,
            assets: Vec::new(),
            awaits_assets: false,
            effects: None,
            picture: None,
            picture_reads_facts: false,
            listens: None,
            tied_sounds: None,
            entities: 0,
            elapsed: Ticks::ZERO,
            took: Duration::ZERO,
            answer: Answer::Done,
        }
    }
}

/// The part of a report that depends on the message.
pub enum Answer {
    /// The message was handled, and has no result.
    Done,
    /// What was asked for panicked, as the faults say. After `Enter` or `Restart`, the scene
    /// has not started. After `Rewind`, it has gone back without its skipped fields.
    Failed,
    /// The scene has restarted after a panic.
    Restarted {
        /// Whether it restarted from a checkpoint, and not from the value that it started with.
        from_checkpoint: bool,
        /// A panic in something that the new `enter` set off, which calls for another restart.
        panic: Option<Box<Fault>>,
    },
    /// What a visit returned.
    Visited(Box<dyn Any + Send>),
    /// The scene's state, or why it cannot be saved. The error continues a sentence that starts
    /// with the scene's name.
    Captured(Result<Arc<Capture>, String>),
    /// A snapshot of the scene, or why it has none. The error continues a sentence that starts with
    /// the scene's name.
    Snapshot(Result<Box<dyn Any + Send>, String>),
    /// The scene was restored from a save, or the reason why not. After an error, it has not
    /// started.
    Restored(Result<Restored, String>),
}
