//! Starting, stopping and restarting scenes: on request, through a transition, or after a fault.

use std::ops::Range;

use greenroom_protocol::{
    Answer, AnyEvent, CallSite, Edit, Exit, ExitReason, Fault, FaultKind, Limit, Message, NewScene,
    Request, SceneId, TransitionPlan, announcement, asset::transition_asset, exit, fault,
};
use greenroom_scenes::{ReadyScene, SceneInstance, SceneType, api::AnyScene, catch_panic};

use super::{Coordinator, messaging::Replies, outputs::Job};
use crate::{
    executor::{ActorId, InFlight, MessageKind, SceneRef, Ticket},
    timeline::{
        ActiveTransition, Blocker, EditError, PendingRequest, PendingSwap, SceneEntry, StackChange,
    },
};

/// Starting and stopping scenes on request.
impl Coordinator {
    /// Applies an edit, or begins its transition. Returns the requests of the hooks that it ran.
    pub(super) async fn edit_stack(
        &mut self,
        sender: SceneRef,
        edit: Edit<AnyScene>,
        site: CallSite,
    ) -> Vec<PendingRequest> {
        let mut caused = self.free_id(edit.add.as_ref().map(|it| it.id)).await;
        let Some(mut change) = self.plan_change(sender, edit, site) else { return caused };
        if let Some(plan) = change.transition.filter(|_| self.timeline.transition().is_none()) {
            self.begin_transition(change, plan, (sender.id, site)).await;
            return caused;
        }
        let (index, new_scene) = (change.leaving.start, change.new_scene.take());
        caused.extend(self.stop_scenes(change.leaving, &change.exit, change.answer).await);
        if let Some(new_scene) = new_scene {
            caused.extend(
                self.start_scene(index, new_scene, change.opener)
                    .await
                    .unwrap_or_default()
                    .requests,
            );
        }
        caused
    }

    /// A scene that has been rewound gives out the same ids again. If a scene outside the history
    /// still has this one, this stops it, and returns the requests of its `exit`.
    async fn free_id(&mut self, id: Option<SceneId>) -> Vec<PendingRequest> {
        let stack = self.timeline.stack();
        let index = id.filter(|_| self.past.history.is_some()).and_then(|id| stack.index_of(id));
        match index.filter(|&index| !stack[index].scene_type().rewound) {
            Some(index) => self.stop_scene(index, exit(ExitReason::Stopped, None)).await,
            None => Vec::new(),
        }
    }

    /// Checks the edit. If it is not valid, reports why and returns None.
    fn plan_change(
        &mut self,
        sender: SceneRef,
        edit: Edit<AnyScene>,
        site: CallSite,
    ) -> Option<StackChange> {
        // Planning drops an edit that it refuses, and with it a scene value whose `Drop` may panic.
        let plan = || StackChange::plan(self.timeline.stack(), &self.config, sender, edit);
        match catch_panic("dropping a request", plan) {
            Ok(Ok(change)) => {
                if change.ignores_transition {
                    self.warn(&format!(
                        "scene \"{}\" gave a transition for a `change` to its own name, which is a \
                         restart and shows none. Use `replace` to have one.",
                        sender.name
                    ));
                }
                return Some(change);
            }
            Ok(Err(EditError::Misuse(message))) => self.report_misuse(sender, message, site),
            Ok(Err(EditError::NotRunning(target))) => {
                self.report_not_running(sender, &target, "stop", site)
            }
            Ok(Err(EditError::TooManyScenes)) => self.report_over_limit(sender, Limit::Scenes),
            Ok(Err(EditError::SenderGone)) => {}
            Err(panic) => self.report_fault(sender, *panic),
        }
        None
    }

    /// Inserts a scene at `index`, and runs its `enter`. Returns None if that panicked, and the
    /// scene has not started.
    pub(super) async fn start_scene(
        &mut self,
        index: usize,
        new: NewScene<ReadyScene>,
        opener: SceneId,
    ) -> Option<Replies> {
        let scene = SceneEntry::new(new, opener, |scene, value| self.spawn_actor(scene, value));
        let (id, name) = (scene.id(), scene.name());
        self.timeline.insert_scene(index, scene);
        let replies = self.send(index, Message::Enter).await;
        if replies.answers.is_empty() {
            if !self.timeline.stack()[index].is_stalled() {
                self.timeline.announce(announcement::entered(id, name));
            }
            return Some(replies);
        }
        self.discard(replies.requests, None);
        let failed = self.remove_scene(index);
        self.timeline.note_failed_start(failed);
        None
    }

    pub(super) fn spawn_actor(&mut self, scene: SceneRef, value: ReadyScene) -> ActorId {
        let (settings, plugins) = (self.timeline.settings().clone(), self.config.plugins.clone());
        self.executor.spawn(scene, SceneInstance::new(scene.id, value, settings, plugins))
    }

    /// Stops these scenes from the top down, and then delivers the answer of a `close_with`.
    /// Returns the requests of their `exit` hooks.
    async fn stop_scenes(
        &mut self,
        indices: Range<usize>,
        exit: &Exit,
        answer: Option<(SceneId, AnyEvent)>,
    ) -> Vec<PendingRequest> {
        let mut caused = Vec::new();
        for index in indices.rev() {
            caused.extend(self.stop_scene(index, exit.clone()).await);
        }
        let stack = self.timeline.stack_mut();
        if let Some((opener, letter)) = answer
            && let Some(index) = stack.index_of(opener)
        {
            stack.update(index, |scene| scene.inbox_mut().push(letter));
        }
        caused
    }

    /// Runs a scene's `exit`, and returns that hook's requests. The scene leaves the stack even if
    /// the hook is late.
    pub(super) async fn stop_scene(&mut self, index: usize, exit: Exit) -> Vec<PendingRequest> {
        // Requests wait for a stalled scene, so one that is stopped while stalled has been given up
        // on.
        if let Some(ticket) = self.timeline.stack()[index].stalled_on() {
            return self.remove_stalled_on(ticket);
        }
        let replies = self.send(index, Message::Exit(exit)).await;
        let scene = self.remove_scene(index);
        match scene.stalled_on() {
            None => self.timeline.announce(announcement::exited(scene.id(), scene.name())),
            Some(ticket) if self.executor.tracker().waits_for_all() => {
                drop(self.remove_stalled_on(ticket))
            }
            Some(_) => {}
        }
        replies.requests
    }

    /// Takes a scene out of the stack, and ends its actor and its tasks. No hook runs.
    fn remove_scene(&mut self, index: usize) -> SceneEntry {
        let scene = self.timeline.remove_scene(index);
        self.abort_tasks(scene.id(), scene.tasks.has_spawned_any());
        self.executor.stop(scene.actor(), scene.scene_ref());
        scene
    }

    fn abort_tasks(&mut self, scene: SceneId, has_spawned_any: bool) {
        if has_spawned_any {
            self.outputs.add_job(Job::AbortTasks(scene, None));
        }
    }
}

/// Changing the stack through a transition.
impl Coordinator {
    /// Runs the new scene's `enter`, and keeps that scene outside the stack until the swap. If
    /// `enter` panics, no transition begins.
    async fn begin_transition(
        &mut self,
        mut change: StackChange,
        plan: TransitionPlan,
        origin: (SceneId, CallSite),
    ) {
        let (mut incoming, mut entered) = (None, Replies::default());
        if let Some(new_scene) = change.new_scene.take() {
            let index = change.leaving.end;
            let Some(replies) = self.start_scene(index, new_scene, change.opener).await else {
                return;
            };
            (incoming, entered) = (Some(self.timeline.remove_scene(index)), replies);
        }
        // An update can run only once, so it must not wait where a rollback could bring it back.
        let runs_now = self.config.settings.is_match();
        let is_update =
            |it: &mut PendingRequest| runs_now && matches!(it.request, Request::Shared(..));
        for pending in Vec::from_iter(entered.requests.extract_if(.., is_update)) {
            if let Request::Shared(update, site) = pending.request {
                Box::pin(self.update_shared(pending.sender, update, site)).await;
            }
        }
        if let Some(shader) = transition_asset(plan) {
            self.load_assets(std::slice::from_ref(&shader));
            entered.assets.push(shader);
        }
        let swap = PendingSwap { change, incoming, assets: entered.assets, awaits_scenes: false };
        self.timeline.begin_transition(ActiveTransition::new(plan, swap, origin));
        self.timeline.deferred_mut().push_front(Blocker::Swap, entered.requests);
    }

    /// Swaps the scenes or ends the transition, if either is due. Returns the requests that were
    /// waiting for that.
    pub(super) async fn swap_or_end_transition(&mut self) -> Option<Vec<PendingRequest>> {
        let transition = self.timeline.transition()?;
        if transition.is_over() {
            return self.timeline.end_transition().map(|(released, _)| released);
        }
        transition.is_swap_due().then_some(())?;
        if self.timeline.try_reach_swap() {
            // The outgoing picture must be up to date, and drawing it may stall a scene.
            self.redraw().await;
            if self.outputs.painter.is_some() {
                Box::pin(super::online::paint(self)).await;
            }
        }
        if self.timeline.try_reach_swap() { self.swap().await } else { None }
    }

    async fn swap(&mut self) -> Option<Vec<PendingRequest>> {
        let PendingSwap { change, incoming, .. } = self.timeline.take_swap()?;
        self.report_missing_shader();
        let (index, mut released) =
            (change.leaving.start, self.timeline.deferred_mut().release(Blocker::Swap));
        let mut caused = self.stop_scenes(change.leaving, &change.exit, change.answer).await;
        if let Some(scene) = incoming {
            self.timeline.stack_mut().note_panics(scene.has_panicked());
            self.timeline.stack_mut().insert(index, scene);
        }
        caused.append(&mut released);
        Some(caused)
    }

    /// No scene has asked for a transition's shader, so none would report that it failed to load.
    fn report_missing_shader(&mut self) -> Option<()> {
        let transition = self.timeline.transition()?;
        let loaded = self.timeline.state().assets().get(&transition_asset(transition.plan())?)?;
        let (message, (sender, site)) = (loaded.as_ref()?.as_ref().err()?, transition.origin());
        let (stack, mut fault) =
            (self.timeline.stack(), fault::new(FaultKind::Asset, &**message, Some(site)));
        fault.scene = stack.index_of(sender).map_or("", |index| stack[index].name()).into();
        self.publish_fault(fault);
        Some(())
    }

    /// Completes the transition at once, because the game is ending. Returns the requests that were
    /// waiting for it, or None if there is no transition.
    pub(super) async fn skip_transition(&mut self) -> Option<Vec<PendingRequest>> {
        let mut requests = self.swap().await.unwrap_or_default();
        requests.extend(self.timeline.end_transition()?.0);
        Some(requests)
    }

    /// Ends the transition without its swap, so the incoming scene exits. Returns the requests that
    /// were waiting, and those of that `exit`.
    pub(super) async fn cancel_transition(&mut self, reason: ExitReason) -> Vec<PendingRequest> {
        let Some((mut requests, swap)) = self.timeline.end_transition() else { return Vec::new() };
        requests.extend(self.timeline.deferred_mut().release(Blocker::Swap));
        if let Some(PendingSwap { incoming: Some(scene), change, .. }) = swap {
            self.timeline.stack_mut().insert(change.leaving.end, scene);
            requests.extend(self.stop_scene(change.leaving.end, exit(reason, None)).await);
        }
        requests
    }
}

/// Restarting or stopping a scene after a panic, as its `ON_PANIC` says.
impl Coordinator {
    /// Restarts or stops the scenes that have panicked. Returns what their hooks asked for.
    pub(super) async fn supervise(&mut self) -> Vec<PendingRequest> {
        let (mut requests, mut index) = (Vec::new(), 0);
        while index < self.timeline.stack().len() {
            let (scene, count) = (&self.timeline.stack()[index], self.timeline.stack().len());
            if scene.has_panicked() && !scene.is_stalled() {
                requests.extend(self.restart_or_stop(index).await);
            }
            index += usize::from(self.timeline.stack().len() == count);
        }
        requests
    }

    async fn restart_or_stop(&mut self, index: usize) -> Vec<PendingRequest> {
        let (now, stack) = (self.timeline.state().game_time(), self.timeline.stack_mut());
        let (id, scene_type) = (stack[index].id(), stack[index].scene_type());
        if !stack.update(index, |scene| scene.begin_restart(now)) {
            let panic = stack.update(index, SceneEntry::take_panic);
            let requests = self.stop_scene(index, exit(ExitReason::Panicked, None)).await;
            panic.into_iter().for_each(|panic| self.announce_failure(id, scene_type, panic));
            return requests;
        }
        self.abort_tasks(id, self.timeline.stack()[index].tasks.has_spawned_any());
        let replies = self.send(index, Message::Restart).await;
        replies.answers.iter().for_each(|(_, answer)| self.end_restart(id, answer));
        replies.requests
    }

    pub(super) fn end_restart(&mut self, id: SceneId, answer: &Answer) {
        let stack = self.timeline.stack_mut();
        let Some(index) = stack.index_of(id) else { return };
        let Some(panic) = stack.update(index, SceneEntry::take_panic) else { return };
        if let Answer::Restarted { from_checkpoint, panic: new_panic } = answer {
            let has_panicked = stack.update(index, |scene| scene.note_panic(new_panic.as_deref()));
            stack.note_panics(has_panicked);
            return self.timeline.announce(announcement::restarted(id, *from_checkpoint, panic));
        }
        let scene = self.remove_scene(index);
        self.timeline.announce(announcement::exited(id, scene.name()));
        self.announce_failure(id, scene.scene_type(), panic);
    }

    /// Announces that a scene has failed, and refuses the saves that are waiting. They were asked
    /// for while the scene was running, and must not replace a good save with one that lacks it.
    fn announce_failure(&mut self, id: SceneId, scene_type: SceneType, fault: Fault) {
        if scene_type.saved {
            let name = scene_type.name;
            let why = format!(
                "scene \"{name}\" has failed, and the save would lack it. The slot is as it was."
            );
            for failure in self.timeline.refuse_waiting_saves(&why) {
                self.warn(&failure.message);
                self.timeline.announce(failure);
            }
            self.quit.has_saved_scene_failed = self.quit.is_closing;
        }
        self.timeline.announce(announcement::failed(id, fault));
    }
}

/// Removing scenes that have been stalled for too long. Each method returns the requests that no
/// longer have to wait.
impl Coordinator {
    /// Removes the scenes that used up their whole stall limit within one wait. Returns None if
    /// there are none.
    pub(super) fn remove_given_up(&mut self) -> Option<Vec<PendingRequest>> {
        let given_up = self.executor.tracker_mut().take_stalled(InFlight::is_given_up);
        given_up.first()?;
        let mut requests: Vec<_> = given_up.iter().flat_map(|it| self.remove_stalled(it)).collect();
        requests.splice(..0, self.timeline.deferred_mut().release(Blocker::StalledScene));
        Some(requests)
    }

    pub(super) fn remove_stalled_on(&mut self, ticket: Ticket) -> Vec<PendingRequest> {
        let message = self.executor.tracker_mut().take_stalled(|it| it.ticket == ticket).pop();
        message.map(|message| self.remove_stalled(&message)).unwrap_or_default()
    }

    /// Removes this message's scene without its hooks.
    pub(super) fn remove_stalled(&mut self, message: &InFlight) -> Vec<PendingRequest> {
        let SceneRef { id, name, .. } = message.scene;
        self.executor.abandon(message);
        let mut fault = message.kind.overdue_fault("was removed without its hooks");
        fault.scene = name.into();
        self.publish_fault(fault.clone());
        if message.kind != MessageKind::Enter {
            self.timeline.announce(announcement::exited(id, name));
        }
        let Some((scene, released)) = self.remove_scene_of(message) else { return Vec::new() };
        self.announce_failure(id, scene.scene_type(), fault);
        released
    }

    /// Removes this message's scene from the stack, or from its transition, which then ends with
    /// the old scenes in place. Returns None if the scene stalled in its `exit`, and so has left
    /// already.
    pub(super) fn remove_scene_of(
        &mut self,
        message: &InFlight,
    ) -> Option<(SceneEntry, Vec<PendingRequest>)> {
        if let Some(index) =
            self.timeline.stack().index_of_stalled(message.scene.id, message.ticket)
        {
            return Some((self.remove_scene(index), Vec::new()));
        }
        self.timeline.incoming().filter(|scene| scene.stalled_on() == Some(message.ticket))?;
        let (released, swap) = self.timeline.end_transition()?;
        let (scene, its_requests) =
            (swap?.incoming?, self.timeline.deferred_mut().release(Blocker::Swap));
        self.discard(its_requests, None);
        self.executor.stop(scene.actor(), scene.scene_ref());
        Some((scene, released))
    }
}
