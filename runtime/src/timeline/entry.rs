//! What the game keeps for each running scene, outside that scene's actor.

use std::{any::TypeId, sync::Arc, time::Duration};

use greenroom_protocol::{
    AnyEvent, Effects, Fault, FaultKind, Limit, Limits, Message, NewScene, Policy, Report, Role,
    SceneId, SceneInfo, Tick, Ticks, draw::Picture, fault, scene_info,
};
use greenroom_scenes::{
    PanicAction, ReadyScene, SceneSnapshot, SceneType, SerializedScene, api::AnyScene,
};

use super::{
    clock::{FrameTime, MissedTime},
    last_report::LastReport,
    permissions::{Permissions, policy_in},
    quota::Quotas,
    restarts::Restarts,
    scene_tasks::SceneTasks,
    seen_faults::SeenFaults,
};
use crate::{
    executor::{ActorId, MessageKind, SceneRef, Ticket},
    input::{RoutedInput, UiTarget},
};

#[derive(Clone)]
pub(crate) struct SceneEntry {
    pub(super) id: SceneId,
    pub(super) scene_type: SceneType,
    pub(super) actor: ActorId,
    /// For a global scene, what it starts afresh from when a save has no entry for it.
    pub(super) initial_value: Option<SerializedScene>,
    pub(super) policy: Policy,
    pub(super) role: Role,
    /// The scene that gets its `close_with`.
    pub(super) opener: SceneId,
    pub(super) permissions: Permissions,
    /// The scene that has paused this one with an explicit request.
    pub(super) paused_by: Option<SceneId>,
    /// Whether `pause` has run more recently than `resume`.
    pub(super) is_paused: bool,
    inbox: Vec<AnyEvent>,
    /// How many letters in the inbox are from each sender. They are counted only while mail may
    /// wait for more than a frame.
    mail_quotas: Quotas,
    pub(crate) tasks: SceneTasks,
    pub(super) seen_faults: SeenFaults,
    /// The message whose reply the game has gone on without, if the scene is stalled.
    stalled_on: Option<Ticket>,
    /// Whether the scene has been late since its last tick. It is also cleared whenever the game is
    /// quiescent.
    was_late: bool,
    pub(super) missed_time: MissedTime,
    /// The panic that the scene is about to be restarted or stopped for.
    panic: Option<Box<Fault>>,
    pub(super) restarts: Restarts,
    last_report: LastReport,
    /// The scene's latest snapshot, until it next runs.
    snapshot: Option<Arc<SceneSnapshot>>,
}

/// What one scene adds to the screen.
#[derive(Clone)]
pub(crate) struct SceneImage {
    pub(crate) id: SceneId,
    pub(crate) picture: Arc<Picture>,
    pub(crate) own_effects: Effects,
    pub(crate) effects_below: Effects,
}

/// One scene, as the debug overlay and `--report` show it.
pub(crate) struct SceneStatus {
    pub(crate) info: SceneInfo,
    pub(crate) gets_input: bool,
    pub(crate) is_background: bool,
    pub(crate) entities: usize,
    pub(crate) elapsed: Ticks,
    pub(crate) tick_time: Duration,
}

/// What every scene's tick is made from.
#[derive(Default)]
pub(crate) struct FramePlan {
    /// None while the whole game is paused.
    pub(crate) time: Option<FrameTime>,
    pub(crate) input: RoutedInput,
    /// Whether a transition holds the stack still.
    pub(crate) is_frozen: bool,
    /// Whether background scenes and recently late ones skip this frame, so that there is a moment
    /// when none is stalled.
    pub(crate) skips_slow_scenes: bool,
}

/// Reading an entry.
impl SceneEntry {
    pub(crate) fn id(&self) -> SceneId {
        self.id
    }

    pub(crate) fn name(&self) -> &'static str {
        self.scene_type.name
    }

    pub(crate) fn scene_type(&self) -> SceneType {
        self.scene_type
    }

    pub(crate) fn actor(&self) -> ActorId {
        self.actor
    }

    pub(crate) fn scene_ref(&self) -> SceneRef {
        let SceneType { name, background, rewound, .. } = self.scene_type;
        SceneRef {
            id: self.id,
            name,
            opener: self.opener,
            is_background: background,
            is_rewound: rewound,
        }
    }

    pub(crate) fn is_global(&self) -> bool {
        self.role == Role::Global
    }

    pub(crate) fn stalled_on(&self) -> Option<Ticket> {
        self.stalled_on
    }

    pub(crate) fn is_stalled(&self) -> bool {
        self.stalled_on.is_some()
    }

    pub(crate) fn has_panicked(&self) -> bool {
        self.panic.is_some()
    }

    pub(crate) fn inbox(&self) -> &[AnyEvent] {
        &self.inbox
    }

    /// The scene's snapshot, unless the scene has run since it was taken.
    pub(crate) fn snapshot(&self) -> Option<&Arc<SceneSnapshot>> {
        self.snapshot.as_ref()
    }

    /// Whether this picture would send the pointer and the keys where the scene's last one does.
    pub(crate) fn routes_input_as(&self, picture: &Picture) -> bool {
        let last = &self.last_report.picture;
        last.hit_regions == picture.hit_regions && last.keyboard == picture.keyboard
    }

    pub(crate) fn status(&self) -> SceneStatus {
        let LastReport { entities, elapsed, tick_time, .. } = self.last_report;
        let (gets_input, is_background) = (self.gets_input(), self.scene_type.background);
        SceneStatus { info: self.info(), gets_input, is_background, entities, elapsed, tick_time }
    }

    pub(super) fn info(&self) -> SceneInfo {
        let mut info = scene_info(self.id, self.name(), self.policy);
        [info.paused, info.visible, info.late] = self.listed_flags();
        info.global = self.is_global();
        info
    }

    /// The part of its [`SceneInfo`] that can change: whether it is paused, visible and late.
    pub(super) fn listed_flags(&self) -> [bool; 3] {
        [self.is_paused, self.permissions.draw, self.is_stalled() && self.was_late]
    }

    /// What the scene adds to the screen, or None if it is hidden.
    pub(super) fn image(&self) -> Option<SceneImage> {
        let (id, [own_effects, effects_below]) = (self.id, self.last_report.effects());
        let image = || SceneImage {
            id,
            picture: self.last_report.picture.clone(),
            own_effects,
            effects_below,
        };
        self.permissions.draw.then(image)
    }

    /// The scene's clickable regions, or None if it has no UI that the player can reach.
    pub(super) fn ui_target(&self) -> Option<UiTarget<'_>> {
        let is_reached = self.gets_input() && self.permissions.draw;
        let Picture { hit_regions: regions, keyboard, .. } =
            self.last_report.clickable_picture()?;
        let target = is_reached.then_some(UiTarget { id: self.id, regions, keyboard: *keyboard });
        target.filter(|target| !target.regions.is_empty())
    }

    pub(super) fn listens_for(&self, kind: TypeId) -> bool {
        self.last_report.listens_for(kind)
    }

    pub(super) fn needs_redraw(&self, facts_version: u64) -> bool {
        self.permissions.draw
            && !self.is_stalled()
            && self.last_report.is_picture_stale(facts_version)
    }

    pub(super) fn picture_reads_facts(&self) -> bool {
        self.permissions.draw && self.last_report.picture_reads_facts()
    }

    /// Whether this is a background scene, or one that has recently been late.
    pub(super) fn is_slow(&self) -> bool {
        self.scene_type.background || self.was_late
    }

    /// Whether frames can pass over this scene until its entry changes, except perhaps to redraw
    /// it.
    pub(super) fn can_be_idle(&self, is_blurred: bool) -> bool {
        let stays_paused = self.is_paused && self.should_be_paused(is_blurred);
        stays_paused && !self.is_stalled() && !self.has_panicked() && !self.has_pending_events()
    }

    fn should_be_paused(&self, is_blurred: bool) -> bool {
        self.paused_by.is_some() || !self.permissions.update || is_blurred && !self.is_global()
    }

    fn gets_input(&self) -> bool {
        self.permissions.input && self.policy.receives_input && !self.is_paused
    }

    /// Whether the scene needs a tick even if it is paused.
    fn has_pending_events(&self) -> bool {
        !self.inbox.is_empty() || self.tasks.has_results() || self.last_report.awaits_assets
    }
}

/// Changing an entry.
impl SceneEntry {
    /// `spawn` is given the scene's value, and returns its actor.
    pub(crate) fn new(
        NewScene { id, start, policy, role }: NewScene<ReadyScene>,
        opener: SceneId,
        spawn: impl FnOnce(SceneRef, ReadyScene) -> ActorId,
    ) -> Self {
        let (scene_type, policy) =
            (start.scene_type, policy_in(role, policy.unwrap_or(start.scene_type.policy)));
        let SceneType { name, background, rewound, .. } = scene_type;
        Self {
            id,
            scene_type,
            initial_value: (role == Role::Global).then(|| start.serialize().ok()).flatten(),
            actor: spawn(
                SceneRef { id, name, opener, is_background: background, is_rewound: rewound },
                start,
            ),
            policy: policy.receives_input(policy.receives_input && !background),
            role,
            opener,
            permissions: Permissions::ALL,
            paused_by: None,
            is_paused: false,
            inbox: Vec::new(),
            mail_quotas: Quotas::default(),
            tasks: SceneTasks::default(),
            seen_faults: SeenFaults::default(),
            stalled_on: None,
            was_late: false,
            missed_time: MissedTime::default(),
            panic: None,
            restarts: Restarts::default(),
            last_report: LastReport::default(),
            snapshot: None,
        }
    }

    pub(crate) fn set_paused_by(&mut self, scene: Option<SceneId>) {
        self.paused_by = scene;
    }

    pub(crate) fn set_initial_value(&mut self, value: SerializedScene) {
        self.initial_value = Some(value);
    }

    pub(crate) fn inbox_mut(&mut self) -> &mut Vec<AnyEvent> {
        &mut self.inbox
    }

    pub(crate) fn set_snapshot(&mut self, snapshot: Arc<SceneSnapshot>) {
        self.snapshot = Some(snapshot);
    }

    pub(crate) fn forget_snapshot(&mut self) {
        self.snapshot = None;
    }

    /// Gives a scene of an online match the painted form of the picture that it has laid out.
    pub(crate) fn set_painted(&mut self, picture: Arc<Picture>) {
        self.last_report.picture = picture;
    }

    /// Drops the picture, which a scene that is restored draws again.
    pub(super) fn forget_picture(&mut self) {
        self.last_report.picture = Arc::default();
        self.invalidate_picture();
    }

    /// Returns whether the scene has not reported this fault before.
    pub(crate) fn note_fault(&mut self, fault: &Fault) -> bool {
        self.seen_faults.insert(fault)
    }

    pub(crate) fn begin_stall(&mut self, ticket: Ticket, is_late: bool) {
        self.stalled_on = Some(ticket);
        self.was_late |= is_late;
    }

    pub(crate) fn end_stall(&mut self) {
        self.stalled_on = None;
    }

    /// Records what a report says about the scene itself. `kind` and `facts_version` are those of
    /// the message that it answers. Returns whether the scene has a panic to deal with.
    pub(crate) fn note_report(
        &mut self,
        kind: MessageKind,
        facts_version: u64,
        report: &mut Report<AnyScene>,
    ) -> bool {
        self.snapshot.take_if(|_| kind != MessageKind::Capture);
        self.last_report.update((kind, facts_version), report, !self.permissions.draw);
        self.note_panic(report.faults.iter().find(|fault| fault.kind == FaultKind::Panic))
    }

    /// Records a panic, unless `ON_PANIC` says to go on. Returns whether the scene is to be
    /// restarted or stopped, for this panic or an earlier one.
    pub(crate) fn note_panic(&mut self, panic: Option<&Fault>) -> bool {
        if let Some(panic) = panic
            && self.panic.is_none()
            && self.scene_type.on_panic.action != PanicAction::GoOn
        {
            let mut panic = panic.clone();
            panic.scene = self.name().into();
            fault::details_mut(&mut panic).backtrace = None;
            self.panic = Some(Box::new(panic));
        }
        self.panic.is_some()
    }

    pub(crate) fn take_panic(&mut self) -> Option<Fault> {
        self.panic.take().map(|panic| *panic)
    }

    /// Prepares the entry for a restart. Returns false if the scene's `ON_PANIC` does not restart
    /// it, or not this often.
    pub(crate) fn begin_restart(&mut self, game_time: Ticks) -> bool {
        let restarts = self.restarts.try_add(self.scene_type.on_panic, game_time);
        if restarts {
            self.tasks.clear();
            // The new instance has not had `pause`, so it gets that if it should be paused.
            self.is_paused = false;
        }
        restarts
    }

    /// Adds a letter to the inbox. Returns false, and drops the letter, if the sender has too many
    /// waiting there.
    pub(super) fn post(&mut self, sender: SceneId, letter: AnyEvent, limits: &Limits) -> bool {
        if self.is_stalled() || self.is_slow() {
            return self.post_counted(sender, letter, limits);
        }
        self.inbox.push(letter);
        true
    }

    pub(super) fn post_counted(
        &mut self,
        sender: SceneId,
        letter: AnyEvent,
        limits: &Limits,
    ) -> bool {
        let has_room = self.mail_quotas.try_add(sender, Limit::Mail, limits);
        self.inbox.extend(has_room.then_some(letter));
        has_room
    }

    pub(super) fn receive_announcements(&mut self, announcements: &[AnyEvent]) {
        for event in announcements {
            if self.listens_for(event.kind()) {
                self.inbox.push(event.clone());
            }
        }
    }

    pub(super) fn set_permissions(&mut self, permissions: Permissions) {
        self.permissions = permissions;
        self.last_report.note_hidden(!permissions.draw);
    }

    pub(super) fn invalidate_picture(&mut self) {
        self.last_report.invalidate_picture();
    }

    pub(super) fn forget_lateness(&mut self) {
        (self.was_late, self.mail_quotas) = Default::default();
    }

    /// Returns `Pause` or `Resume` if the scene's pause has begun or ended. A stalled or panicked
    /// scene gets its hook later.
    pub(super) fn take_pause_hook(&mut self, is_blurred: bool) -> Option<Message> {
        let pauses = self.should_be_paused(is_blurred);
        let is_due = !self.is_stalled() && !self.has_panicked() && self.is_paused != pauses;
        is_due.then(|| {
            self.is_paused = pauses;
            if pauses { Message::Pause } else { Message::Resume }
        })
    }

    /// Builds the scene's tick for this frame, and moves its mail into it. Returns None if the
    /// scene has nothing to do.
    pub(super) fn take_tick(&mut self, frame: &FramePlan) -> Option<Tick> {
        let updates =
            !self.is_paused && (frame.time.is_some() && !frame.is_frozen || self.is_global());
        let mut time = frame.time.filter(|_| updates).unwrap_or_default();
        if self.is_stalled() || frame.skips_slow_scenes && self.is_slow() {
            // Only a background scene catches up. A late one loses the time, as in a long frame.
            if self.scene_type.background && self.permissions.update && self.paused_by.is_none() {
                self.missed_time.add(time);
            }
            return None;
        }
        let gets_input = self.gets_input();
        if !(updates || gets_input && frame.input.has_events || self.has_pending_events()) {
            return None;
        }
        if updates && frame.time.is_some() {
            time = self.missed_time.catch_up(time);
        }
        self.forget_lateness();
        let ui = frame.input.ui.iter().filter(|(id, _)| gets_input && *id == self.id);
        Some(Tick {
            updates,
            game_paused: frame.time.is_none(),
            dt: time.dt,
            steps: time.steps,
            leftover: time.leftover,
            input: gets_input.then(|| frame.input.state.clone()),
            ui: ui.map(|(_, event)| event.clone()).collect(),
            mail: std::mem::take(&mut self.inbox),
            tasks: self.tasks.take_results(),
            draw: self.permissions.draw,
        })
    }
}
