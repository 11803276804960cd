//! Starting and ending the game, applying the late replies of stalled scenes, and running a test's
//! closure inside a scene.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use greenroom_protocol::{
    Answer, ExitReason, Limit, Message, NewScene, Role, SceneId, Tick, Visit,
    announcement::{self, Quitting, Ready},
    asset::AssetCatalog,
    exit, ids,
    store::Stored,
};
use greenroom_scenes::ReadyScene;

use super::{
    Coordinator, QuitProgress, local::Local, messaging::Replies, outputs::Outputs, past::Past,
};
use crate::{
    config::Config,
    error::{Error, ErrorKind},
    executor::{Executor, InFlight, MessageKind, StallReason},
    timeline::{Blocker, PendingRequest, SceneEntry, Timeline},
};

/// All that a game starts from.
pub(crate) struct GameStart {
    pub(crate) config: Config,
    pub(crate) globals: Vec<ReadyScene>,
    pub(crate) first: ReadyScene,
}

/// Starting the game.
impl Coordinator {
    /// Starts the global scenes and the first scene, and draws frame 0.
    pub(crate) async fn open(
        GameStart { mut config, globals, first }: GameStart,
        executor: Executor,
        stored: Stored,
        assets: AssetCatalog,
    ) -> Result<Self, Error> {
        config.globals = globals.iter().filter_map(|global| global.serialize().ok()).collect();
        let (local, outputs) = (
            Local::new(&config, stored),
            Outputs::new(config.prints_warnings, config.settings.is_match()),
        );
        let mut game = Self::new(Arc::new(config), executor, local, outputs);
        game.timeline.state_mut().set_assets(Arc::new(assets));
        let mut requests = Vec::new();
        for (nth, global) in (1..).zip(globals) {
            let replies = game.start_initial(nth, global, Role::Global).await;
            requests.extend(replies.unwrap_or_default().requests);
        }

        // If the first scene fails, its faults become the error, and must not be printed twice.
        let earlier_faults = game.outputs.hold_back_printing();
        let entered = game.start_initial(0, first, Role::Stacked).await;
        let stuck = game.timeline.stack().iter().next().filter(|first| !first.is_global());
        let stuck = stuck.and_then(SceneEntry::stalled_on);
        stuck.inspect(|&ticket| drop(game.remove_stalled_on(ticket)));
        let entered = entered.filter(|_| stuck.is_none());
        game.outputs.resume_printing(entered.is_some().then_some(earlier_faults));
        let Some(entered) = entered else {
            let error = Error::faults(&game.outputs.faults()[earlier_faults..]);
            game.close().await;
            return Err(error);
        };

        requests.extend(entered.requests);
        game.finish_step(requests).await;
        game.timeline.announce(Ready::default());
        game.timeline.post_announcements();
        Ok(game)
    }

    /// Makes a second game for verifying saves. It has no scenes, has a copy of this machine's
    /// state, and logs nothing.
    pub(crate) fn silent_copy(&self) -> Self {
        let executor = self.executor.sibling(&self.config);
        Self::new(self.config.clone(), executor, self.local.copy(), Outputs::silent())
    }

    fn new(config: Arc<Config>, executor: Executor, local: Local, outputs: Outputs) -> Self {
        Self {
            timeline: Timeline::new(&config),
            past: Past::new(&config),
            config,
            executor,
            local,
            outputs,
            frames: 0,
            skips_slow_scenes: false,
            quit: QuitProgress::default(),
            deferred_drops: Default::default(),
        }
    }

    async fn start_initial(&mut self, nth: u64, start: ReadyScene, role: Role) -> Option<Replies> {
        let index = if role == Role::Global { self.timeline.stack().len() } else { 0 };
        // The mixer knows scenes by their ids, so those of a match must differ from those outside it.
        let nth = if self.config.settings.is_match() { !nth } else { nth };
        let new = NewScene { id: ids::child(ids::ROOT, nth), start, policy: None, role };
        self.start_scene(index, new, ids::ROOT).await
    }
}

/// Ending the game.
impl Coordinator {
    pub(crate) fn wants_to_quit(&self) -> bool {
        self.quit.is_requested
    }

    pub(crate) fn request_quit(&mut self) {
        self.quit.is_requested = true;
    }

    pub(crate) fn cancel_quit(&mut self) {
        self.quit = QuitProgress::default();
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.quit.is_closing
    }

    /// Notes that the game is about to end. If a scene that saves include fails from now on, every
    /// later save is refused.
    pub(crate) fn begin_closing(&mut self) {
        self.quit.is_closing = true;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.quit.has_ended
    }

    /// Ends the game. It delivers the last mail and [`Quitting`]. Then the stack exits from the top
    /// down, and the global scenes exit last.
    pub(crate) async fn close(&mut self) {
        if self.quit.has_ended {
            return;
        }
        self.begin_closing();
        if self.executor.tracker().has_stalled() {
            self.await_stalled().await.ok();
        }
        // Finish the transitions first, so that a save on `Quitting` holds the stack that they were
        // leading to.
        for _ in 0..self.timeline.limit(Limit::StackChain) {
            let Some(released) = self.skip_transition().await else { break };
            self.finish_step(released).await;
        }
        self.quit.has_ended = true;
        let unapplied = self.cancel_transition(ExitReason::Quit).await;
        self.discard(unapplied, Some(Limit::StackChain));
        self.timeline.announce(Quitting::default());
        self.timeline.post_announcements();

        let (stack, mut ticks) = (self.timeline.stack_mut(), Vec::new());
        for index in 0..stack.len() {
            if !stack[index].is_stalled() && !stack[index].inbox().is_empty() {
                let mail = stack.update(index, |scene| std::mem::take(scene.inbox_mut()));
                ticks.push((index, Message::Tick(Tick { mail, ..Tick::default() })));
            }
        }
        let mut requests = self.send_all(ticks).await.requests;
        requests.extend(self.remove_given_up().into_iter().flatten());
        self.apply_while_ending(requests, true).await;
        while let Some(index) = self.timeline.stack().next_to_exit() {
            let requests = self.stop_scene(index, exit(ExitReason::Quit, None)).await;
            self.apply_while_ending(requests, false).await;
        }
        self.flush_preferences();
        self.run_deferred_drops();
    }

    /// Applies requests while the game ends. The loop needs no bound, since no hook runs here that
    /// could ask for more.
    async fn apply_while_ending(&mut self, mut requests: Vec<PendingRequest>, can_save: bool) {
        while !requests.is_empty() {
            self.apply(requests).await;
            requests = self.submit_store_jobs(can_save).await;
        }
    }
}

/// Stalled scenes that reply at last, or are given up on.
impl Coordinator {
    /// At the start of a frame, applies the reports of the stalled scenes that have `replied`, and
    /// removes those that are `given_up`. Both lists come from the frame's input.
    pub(super) async fn apply_late_reports(&mut self, replied: &[SceneId], given_up: &[SceneId]) {
        if replied.is_empty() && given_up.is_empty() {
            return;
        }
        // A scene in a planned stall is not really stuck, so it is allowed to finish before it is
        // removed.
        let is_planned = |it: &InFlight| matches!(it.stall, Some(StallReason::Planned { .. }));
        self.executor.await_stalled(|it| is_planned(it) && given_up.contains(&it.scene.id)).await;
        let released = given_up.iter().flat_map(|&id| self.remove_overdue(id)).collect();
        let resolved = self.executor.collect_stalled(|it| replied.contains(&it.scene.id)).await;
        self.apply_resolved(resolved, released).await;
    }

    /// Between frames, waits until every stalled scene has replied or been removed. Fails if a
    /// removed scene is one that saves include.
    pub(crate) async fn await_stalled(&mut self) -> Result<(), String> {
        self.past.note_edit();
        let (resolved, stack) =
            (self.executor.collect_stalled(|_| true).await, self.timeline.stack());
        let is_saved = |it: &InFlight| {
            let index = stack.index_of_stalled(it.scene.id, it.ticket);
            index.is_some_and(|index| stack[index].scene_type().saved)
        };
        let removed =
            resolved.iter().find(|it| it.is_given_up() && is_saved(it)).map(|it| it.scene.name);
        self.apply_resolved(resolved, Vec::new()).await;
        self.finish_step(Vec::new()).await;
        removed.map_or(Ok(()), |name| Err(format!("scene \"{name}\" did not return")))
    }

    fn remove_overdue(&mut self, id: SceneId) -> Vec<PendingRequest> {
        let (tracker, stack) = (self.executor.tracker_mut(), self.timeline.stack_mut());
        let stalled = tracker.stalled().iter().find(|it| it.scene.id == id).map(|it| it.ticket);
        // A replay may have no stalled message for this scene. That happens if, in the recording,
        // it stalled between frames while its state was being hashed.
        let ticket = stalled.or_else(|| {
            let index = stack.index_of(id)?;
            let ticket = tracker.add_unsent_stall(stack[index].scene_ref());
            stack.update(index, |scene| scene.begin_stall(ticket, false));
            Some(ticket)
        });
        ticket.map(|ticket| self.remove_stalled_on(ticket)).unwrap_or_default()
    }

    /// Takes in these messages' reports in stack order, and applies their requests after the ones
    /// that were waiting for a stalled scene.
    async fn apply_resolved(
        &mut self,
        mut resolved: Vec<InFlight>,
        mut requests: Vec<PendingRequest>,
    ) {
        resolved.sort_by_cached_key(|message| self.timeline.stack().index_of(message.scene.id));
        for message in resolved {
            requests.extend(self.take_late_report(message));
        }
        requests.splice(..0, self.timeline.deferred_mut().release(Blocker::StalledScene));
        self.apply_until_stable(requests).await;
    }

    /// Finishes what the message began, now that its report has come, or removes the scene if it
    /// never came. Returns the requests to apply.
    fn take_late_report(&mut self, mut message: InFlight) -> Vec<PendingRequest> {
        let Some(mut report) = message.take_report() else { return self.remove_stalled(&message) };
        let (scene, mut replies) = (message.scene, Replies::default());
        let key = (scene.id, message.ticket);
        let has_panicked = self.timeline.update_stalled(key, |it| {
            it.note_report(message.kind, message.facts_version, &mut report)
        });
        self.timeline.stack_mut().note_panics(has_panicked == Some(true));
        let answer = self.take_report(scene, report, &mut replies);
        self.load_assets(&replies.assets);
        match (message.kind, answer) {
            (MessageKind::Enter, Answer::Failed) => {
                self.discard(replies.requests, None);
                let Some((failed, released)) = self.remove_scene_of(&message) else {
                    return Vec::new();
                };
                self.timeline.note_failed_start(failed);
                return released;
            }
            (MessageKind::Enter, _) => {
                self.timeline.announce(announcement::entered(scene.id, scene.name))
            }
            (MessageKind::Exit, _) => {
                self.timeline.announce(announcement::exited(scene.id, scene.name))
            }
            (MessageKind::Restart, answer) => self.end_restart(scene.id, &answer),
            _ => {}
        }
        self.timeline.update_stalled(key, SceneEntry::end_stall);
        self.timeline.keep_until_swap_if_incoming(scene.id, replies.requests, replies.assets)
    }
}

/// Running a closure inside a scene, for `Headless::with`.
impl Coordinator {
    /// Runs `visit` in the topmost scene of this type, and applies what it asks for.
    pub(crate) async fn visit(
        &mut self,
        kind: TypeId,
        name: &str,
        visit: Visit,
    ) -> Result<Box<dyn Any + Send>, Error> {
        let stack = self.timeline.stack();
        let Some(index) = stack.iter().rposition(|scene| scene.scene_type().type_id == kind) else {
            let running: Vec<_> = stack.iter().map(SceneEntry::name).collect();
            let message = format!("scene \"{name}\" is not running. These are: {running:?}.");
            return Err(Error::new(ErrorKind::NotFound, message));
        };
        self.past.note_edit();
        let earlier_faults = self.outputs.faults().len();
        let mut replies = self.send(index, Message::Visit(visit)).await;
        replies.requests.extend(self.remove_given_up().into_iter().flatten());
        let result = match replies.answers.pop() {
            Some((_, Answer::Visited(result))) => Ok(result),
            _ => Err(match &self.outputs.take_faults_from(earlier_faults)[..] {
                [] => Error::new(
                    ErrorKind::Fault,
                    format!("the closure panicked in \"{name}\" again"),
                ),
                faults => Error::faults(faults),
            }),
        };
        self.finish_step(replies.requests).await;
        result
    }
}
