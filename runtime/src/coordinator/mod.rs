//! The one task that drives all scenes. It does no I/O, and handles reports in stack order.

mod absences;
mod attendance;
mod backlog;
mod compose;
mod discarding;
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
mod question;
mod requests;
mod roster;
mod snapshot;
mod sounds;
mod storing;
mod supervision;
mod ticks;
mod timeline;
mod transitions;
mod waiting;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

pub(crate) use attendance::Attendance;
use greenroom_protocol::{
    Facts, Fault, FrameInput, Letterbox, Limit, Packet, SceneId, Settings, store::StoreOutcome,
};
use greenroom_scenes::Recipe;
pub(crate) use jobs::Job;
pub(crate) use lifetime::Opening;
pub(crate) use storing::{StoreJob, StoreWork};
use tracing::Instrument;

use self::{entry::Entry, faults::SeenFaults};
use crate::{
    actor::Ticket,
    builtin::DebugOverlay,
    config::Config,
    rules::{Devices, FrameClock, UiGrip},
};

pub(crate) struct Coordinator {
    pub(crate) config: Config,
    settings: Arc<Settings>,
    /// The stack from bottom to top, then the global scenes.
    scenes: Vec<Entry>,
    /// Those that have stopped, with the first ticket after that. A request for one is no fault if
    /// its sender could not have known.
    departed: Vec<(SceneId, &'static str, Ticket)>,
    pub(crate) attendance: Attendance,
    /// What this frame's input says.
    rests: bool,
    waiting: waiting::Waiting,
    /// Whether some entry may have a panic that has not been dealt with.
    has_panics: bool,
    /// Whether a scene has been away since the game was last at rest.
    has_had_absences: bool,

    facts: Arc<Facts>,
    /// Counts changes of the facts, so that a picture can tell that it is out of date.
    facts_version: u64,
    roster: roster::Roster,
    /// Whether what the facts list of any scene may have changed, other than by its moving.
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
    backlog: backlog::Backlog,
    /// A load that waits for scenes that are away, and what came after it.
    unheard_outcomes: VecDeque<StoreOutcome>,
    passage: Option<transitions::Passage>,
    /// These three are what the driver has not taken yet.
    pub(crate) jobs: Vec<Job>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) warnings: Vec<String>,
    pub(crate) faults_so_far: u64,
    /// Who has gone past which limit in this frame.
    exceeded: BTreeSet<(SceneId, Limit)>,
    /// Whether this is the copy that verifies saves, whose faults and warnings are not news.
    is_shadow: bool,
    /// By name, so that a scene that is asked for on every frame and never enters is reported once.
    failed_starts: BTreeMap<String, SeenFaults>,
    overlay: DebugOverlay,
    /// Not counting frame 0, which only draws.
    pub(crate) frames: u64,
    pub(crate) wants_to_quit: bool,
    pub(crate) is_closing: bool,
    /// Whether one that saves hold has failed while the game was closing.
    has_lost_a_scene: bool,
    pub(crate) has_ended: bool,
    /// The components that scenes of each name have been warned of.
    unwired: BTreeSet<(&'static str, &'static str)>,
    /// Last, so that it is dropped after all else that holds these values.
    deferred_drops: discarding::DeferredDrops,
}

impl Coordinator {
    /// Plays one frame.
    pub(crate) async fn frame(&mut self, input: &FrameInput) {
        self.frames += 1;
        let span = tracing::info_span!(parent: None, "frame", number = self.frames);
        async {
            // A game can go on after a replay that ended with its closing.
            (self.is_closing, self.has_lost_a_scene) = (false, false);
            self.forget_absences();
            (self.attendance.is_patient, self.rests) = (false, input.rests);
            self.overlay.begin_frame(input.dt);
            input.slots.iter().for_each(|slots| self.set_slots(slots.clone()));
            self.take_in_tasks(&input.tasks);
            self.take_back(input).await;
            self.take_in_outcomes(&input.stored).await;
            self.take_in_assets(&input.assets);
            self.advance_transition(input.dt).await;
            let played = self.read_input(&input.events);
            let beat = self.beat(input.dt, &played);
            let requests = self.tick_scenes(beat, played).await;
            self.conclude(requests).await;
            (self.attendance.is_patient, self.rests) = (true, false);
        }
        .instrument(span)
        .await;
    }

    /// Ends a frame, or anything else that scenes have run in.
    async fn conclude(&mut self, mut requests: Vec<requests::Pending>) {
        // A `view` may panic or stall too.
        for round in 0.. {
            self.settle(std::mem::take(&mut requests)).await;
            // The pictures can wait for the next frame. A scene that has panicked must not run in it.
            if round == self.settings.limits.of(Limit::StackChain) {
                break;
            }
            self.redraw().await;
            if !self.has_panics && !self.attendance.has_given_up() {
                break;
            }
        }
        if self.waiting.requests.is_empty() {
            let oldest = self.attendance.absent.first().map_or(Ticket::MAX, |it| it.ticket);
            self.departed.retain(|&(.., since)| since > oldest);
        }
        self.run_deferred_drops();
        self.exceeded.clear();
        self.post_announcements();
    }

    /// Applies requests and all that follows from them, until the stack is at rest.
    async fn settle(&mut self, mut requests: Vec<requests::Pending>) {
        for round in 0.. {
            self.apply_with_pauses(requests).await;
            let Some(next) = self.follow_up().await else { break };
            requests = next;
            let is_endless = round >= self.settings.limits.of(Limit::StackChain);
            if let Some(first) = requests.first().filter(|_| is_endless) {
                self.exceeded(first.sender, Limit::StackChain);
                self.discard_all(std::mem::take(&mut requests), Some(Limit::StackChain));
            }
        }
        self.waiting.end_round();
    }

    /// Does the first thing that is left to do, and returns what that asked for or set free.
    async fn follow_up(&mut self) -> Option<Vec<requests::Pending>> {
        if let Some(released) = self.lose_given_up() {
            return Some(released);
        }
        if let Some(asked) = self.supervise().await {
            return Some(asked);
        }
        self.post_announcements();
        let held_back = self.hand_out_jobs(true).await;
        if held_back.is_empty() { self.move_transition_on().await } else { Some(held_back) }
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
}
