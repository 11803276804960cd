//! The one task that drives all scenes. It does no I/O, and handles reports in stack order.

mod compose;
mod edits;
mod entry;
mod faults;
mod input;
mod jobs;
mod lifetime;
mod loading;
mod mail;
mod messaging;
mod pauses;
mod requests;
mod snapshot;
mod sounds;
mod storing;
mod ticks;
mod timeline;
mod transitions;

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{
    Facts, Fault, FrameInput, Letterbox, Packet, SceneId, SceneInfo, Settings,
};
use greenroom_scenes::Recipe;
pub(crate) use jobs::Job;
pub(crate) use lifetime::Opening;
pub(crate) use storing::{StoreJob, StoreWork};
use tracing::Instrument;

use self::{entry::Entry, faults::SeenFaults};
use crate::{
    actor::Replies,
    builtin::DebugOverlay,
    config::Config,
    rules::{Devices, FrameClock, UiGrip},
};

pub(crate) struct Coordinator {
    pub(crate) config: Config,
    settings: Arc<Settings>,
    /// The stack from bottom to top, then the global scenes.
    scenes: Vec<Entry>,
    /// Those that stopped in this frame. Requests that were already on their way to one are no fault.
    departed: Vec<(SceneId, &'static str)>,
    replies: Replies,

    facts: Arc<Facts>,
    /// Counts changes of the facts, so that a picture can tell that it is out of date.
    facts_version: u64,
    /// Whether `scenes` has changed since the facts listed it.
    roster_changed: bool,
    stack_was_empty: bool,

    /// Who last paused the whole game. None is the debug overlay.
    paused_by: Option<SceneId>,
    /// The global scenes that the game started with.
    first_globals: Vec<Recipe>,

    clock: FrameClock,
    devices: Devices,
    ui: UiGrip,
    /// The engine's events that are not yet in the inboxes.
    announcements: Vec<Packet>,
    storing: storing::Storing,
    passage: Option<transitions::Passage>,
    /// These three are what the driver has not taken yet.
    pub(crate) jobs: Vec<Job>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) warnings: Vec<String>,
    /// Whether this is the copy that verifies saves, whose faults and warnings are not news.
    is_shadow: bool,
    /// By name, so that a scene that is asked for on every frame and never enters is reported once.
    failed_starts: BTreeMap<String, SeenFaults>,
    overlay: DebugOverlay,
    /// Not counting frame 0, which only draws.
    pub(crate) frames: u64,
    pub(crate) wants_to_quit: bool,
    pub(crate) has_ended: bool,
}

impl Coordinator {
    /// Plays one frame.
    pub(crate) async fn frame(&mut self, input: &FrameInput) {
        self.frames += 1;
        let span = tracing::info_span!(parent: None, "frame", number = self.frames);
        async {
            self.overlay.begin_frame(input.dt);
            input.slots.iter().for_each(|slots| self.set_slots(slots.clone()));
            self.take_in_tasks(&input.tasks);
            self.take_in_outcomes(&input.stored).await;
            self.take_in_assets(&input.assets);
            self.advance_transition(input.dt).await;
            let played = self.read_input(&input.events);
            let beat = self.beat(input.dt, &played);
            let requests = self.tick_scenes(beat, played).await;
            self.conclude(requests).await;
        }
        .instrument(span)
        .await;
    }

    /// Ends a frame, or anything else that scenes have run in.
    async fn conclude(&mut self, mut requests: Vec<requests::Pending>) {
        for round in 0.. {
            self.apply_with_pauses(requests).await;
            self.post_announcements();
            requests = self.hand_out_jobs(true).await;
            let released = if requests.is_empty() { self.move_transition_on().await } else { None };
            if requests.is_empty() && released.is_none() {
                break;
            }
            requests.extend(released.into_iter().flatten());
            if let Some(first) = requests.first().filter(|_| round >= requests::LONGEST_CHAIN) {
                self.report_endless_chain(first.sender);
                requests.clear();
            }
        }
        self.departed.clear();
        self.redraw().await;
        self.post_announcements();
    }

    pub(crate) fn facts(&self) -> &Facts {
        &self.facts
    }

    fn letterbox(&self) -> Letterbox {
        Letterbox::fit(self.settings.size, self.facts.window.size)
    }

    /// Changes one fact, if it differs.
    fn set_fact<T: PartialEq>(&mut self, field: fn(&mut Facts) -> &mut T, value: T) {
        let mut facts = Facts::clone(&self.facts);
        if *field(&mut facts) != value {
            *field(&mut facts) = value;
            self.set_facts(facts);
        }
    }

    fn set_facts(&mut self, facts: Facts) {
        self.facts = Arc::new(facts);
        self.facts_version += 1;
    }

    /// Works out again what the policies allow, and lists the scenes in the facts.
    fn refresh_roster(&mut self) {
        if std::mem::take(&mut self.roster_changed) {
            let policies: Vec<_> = self.scenes.iter().rev().map(|scene| scene.policy).collect();
            let allowed = crate::rules::allowed(policies.into_iter());
            self.scenes.iter_mut().rev().zip(allowed).for_each(|(scene, it)| scene.allowed = it);
            if self.awaited_transition().is_some() {
                let top = self.stack_len();
                self.scenes[..top].iter_mut().for_each(|scene| scene.allowed.input = false);
            }
            let roster: Arc<[SceneInfo]> = self.scenes.iter().map(Entry::info).collect();
            self.set_fact(|facts| &mut facts.scenes, roster);
        }
    }
}
