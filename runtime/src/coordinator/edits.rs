//! Starting and stopping scenes.

use std::{ops::Range, sync::Arc};

use greenroom_protocol::{
    Edit, Exit, ExitReason, Limit, Message, Newcomer, Packet, Policy, Removal, Role, SceneId,
    Settings, Site, TransitionStyle, announcement, exit, ids,
};
use greenroom_scenes::{ReadyScene, Stage, api::AnyScene};

use super::{
    Coordinator, Job,
    entry::{Entry, LastReport, Sender},
    messaging::Outcome,
    requests::Pending,
};
use crate::{
    actor::Actor,
    rules::{self, Allowed},
};

/// An edit that has been checked.
pub(super) struct Change {
    /// The places of those that stop. The newcomer goes where they were.
    pub(super) going: Range<usize>,
    pub(super) coming: Option<Newcomer<ReadyScene>>,
    pub(super) opener: SceneId,
    next: Option<&'static str>,
    /// From `close_with`, and who it is for.
    answer: Option<(SceneId, Packet)>,
}

impl Coordinator {
    /// Checks all of it first, so that a bad edit changes nothing. Returns what its hooks asked for.
    pub(super) async fn edit_stack(
        &mut self,
        sender: Sender,
        edit: Edit<AnyScene>,
        site: Site,
    ) -> Vec<Pending> {
        let Some(mut going) = self.going(sender, &edit, site) else {
            self.drop_value(sender, "dropping a request", edit);
            return Vec::new();
        };
        let coming = match edit.add.map(|newcomer| self.admit(newcomer, &edit.remove, &mut going)) {
            Some(Err(message)) => {
                self.misuse(sender, message, site);
                return Vec::new();
            }
            coming => coming.and_then(Result::ok),
        };
        if coming.is_some()
            && self.scenes.len() - going.len() >= self.settings.limits.of(Limit::Scenes)
        {
            self.exceeded(sender, Limit::Scenes);
            return Vec::new();
        }

        // A scene's successor answers to the scene that opened it.
        let sender_goes = self.scenes[going.clone()].iter().any(|scene| scene.id == sender.id);
        let opener = if sender_goes { sender.opener } else { sender.id };
        let next = coming.as_ref().map(|coming| coming.start.of);
        let restarts =
            edit.remove == Removal::Sender && next.is_some_and(|it| it.name == sender.name);
        let default = next.or(self.scenes[going.clone()].last().map(|scene| scene.of));
        let transition = edit.transition.or(default.map(|scene| scene.transition));
        if restarts && edit.transition.is_some_and(|it| it.style != TransitionStyle::Cut) {
            self.warn(&format!(
                "scene \"{}\" gave a transition for a `change` to its own name, which is a restart \
                 and shows none. Use `replace` to have one.",
                sender.name
            ));
        }
        let answer = edit.answer.map(|answer| (sender.opener, answer));
        let mut change = Change { going, coming, opener, next: next.map(|it| it.name), answer };
        if let Some(transition) = transition
            .filter(|it| it.style != TransitionStyle::Cut && !restarts && !self.is_in_transition())
        {
            self.begin_transition(change, transition, (sender.id, site)).await;
            return Vec::new();
        }

        let (place, coming) = (change.going.start, change.coming.take());
        let mut caused = self.see_off(change).await;
        if let Some(coming) = coming {
            caused.extend(self.start(place, coming, opener).await.unwrap_or_default().requests);
        }
        caused
    }

    /// Stops those that go, from the top down. Returns what their `exit` hooks asked for.
    pub(super) async fn see_off(
        &mut self,
        Change { going, next, answer, .. }: Change,
    ) -> Vec<Pending> {
        let reason = if next.is_some() { ExitReason::Replaced } else { ExitReason::Stopped };
        let mut caused = Vec::new();
        for place in going.rev() {
            caused.extend(self.stop(place, exit(reason, next)).await);
        }
        if let Some((opener, answer)) = answer
            && let Some(place) = self.place_of(opener)
        {
            self.scenes[place].inbox.push(answer);
        }
        caused
    }

    /// The places of the scenes that an edit stops, or where a newcomer goes if it stops none.
    fn going(&mut self, sender: Sender, edit: &Edit<AnyScene>, site: Site) -> Option<Range<usize>> {
        let top = self.stack_len();
        let only = |place: usize| place..place + 1;
        match &edit.remove {
            Removal::Nobody => Some(top..top),
            Removal::All => Some(0..top),
            Removal::Top if top == 0 && edit.add.is_none() => {
                let message = "cannot pop an empty stack. Check `cx.stack.scenes()` first.";
                self.misuse(sender, message.into(), site);
                None
            }
            Removal::Top => Some(top.saturating_sub(1)..top),
            // A second `close` or `change` in one frame finds its sender gone, and is ignored.
            Removal::Sender => self.place_of(sender.id).map(only),
            Removal::Scene(target) => self.find_or_report(sender, target, "stop", site).map(only),
        }
    }

    /// Finds the newcomer's value and role. A global one changes who is `going`.
    fn admit(
        &self,
        Newcomer { id, start, policy, mut role }: Newcomer<AnyScene>,
        removal: &Removal,
        going: &mut Range<usize>,
    ) -> Result<Newcomer<ReadyScene>, String> {
        let start = self.config.scene_types.resolve(start)?;
        let is_namesake = |scene: &Entry| scene.name == start.of.name;
        let namesake =
            (role != Role::Stacked).then(|| self.scenes.iter().rposition(is_namesake)).flatten();
        match (role, namesake) {
            _ if *removal == Removal::Sender => {
                role = self.scenes[going.start].role;
                let namesake = self.scenes[self.stack_len()..].iter().find(|it| is_namesake(it));
                if role == Role::Global
                    && namesake.is_some_and(|it| it.id != self.scenes[going.start].id)
                {
                    let name = start.of.name;
                    return Err(format!(
                        "cannot change to scene \"{name}\", which is global already. Use `add_global` and `close`."
                    ));
                }
            }
            (Role::Launched, Some(_)) => {
                let name = start.of.name;
                return Err(format!(
                    "cannot launch scene \"{name}\", which is running. Stop it first, or use `push`."
                ));
            }
            (Role::Global, Some(place)) if self.scenes[place].is_global() => {
                *going = place..place + 1
            }
            (Role::Global, _) => *going = self.scenes.len()..self.scenes.len(),
            _ => {}
        }
        Ok(Newcomer { id, start, policy, role })
    }

    /// Returns what its `enter` asked for, or None if that panicked and it has not started.
    pub(super) async fn start(
        &mut self,
        place: usize,
        Newcomer { id, start, policy, role }: Newcomer<ReadyScene>,
        opener: SceneId,
    ) -> Option<Outcome> {
        let (name, policy) = (start.of.name, policy.unwrap_or(start.of.policy));
        let entry = self.new_entry(id, start, role, policy, &self.settings);
        let seen_faults = self.failed_starts.remove(name).unwrap_or_default();
        self.scenes.insert(place, Entry { opener, seen_faults, ..entry });
        self.roster.note_move(place);
        let outcome = self.ask(place, Message::Enter).await;
        if outcome.answers.is_empty() {
            if self.scenes[place].away.is_none() {
                self.announce(announcement::entered(id, name));
            }
            return Some(outcome);
        }
        self.discard_all(outcome.requests, None);
        let failed = self.remove(place);
        self.failed_starts.insert(name.into(), failed.seen_faults);
        None
    }

    /// Its actor is waiting for `Enter` or `Restore`.
    pub(super) fn new_entry(
        &self,
        id: SceneId,
        scene: ReadyScene,
        role: Role,
        policy: Policy,
        settings: &Arc<Settings>,
    ) -> Entry {
        let (of, recipe) =
            (scene.of, (role == Role::Global).then(|| scene.recipe().ok()).flatten());
        let policy = rules::policy_in(role, policy);
        let stage = Stage::new(id, scene, settings.clone(), self.config.plugins.clone());
        Entry {
            id,
            name: of.name,
            of,
            recipe,
            policy: policy.receives_input(policy.receives_input && !of.background),
            role,
            opener: ids::ROOT,
            actor: Actor::spawn(id, of.name, stage, &self.attendance.signals),
            allowed: Allowed::ALL,
            paused_by: None,
            paused: false,
            inbox: Vec::new(),
            unread: Default::default(),
            has_spawned_tasks: false,
            task_results: Vec::new(),
            seen_faults: Default::default(),
            away: None,
            was_late: false,
            owed: Default::default(),
            panic: None,
            restarts: Default::default(),
            last: LastReport::default(),
        }
    }

    /// When all exit: the stack from the top down, and the global scenes last.
    pub(super) fn next_to_leave(&self) -> Option<usize> {
        self.stack_len().checked_sub(1).or(self.scenes.len().checked_sub(1))
    }

    /// Returns what its `exit` asked for. If that is late, the scene leaves the stack all the same.
    pub(super) async fn stop(&mut self, place: usize, exit: Exit) -> Vec<Pending> {
        // Only one that has been given up is stopped while it is away.
        if let Some(ticket) = self.scenes[place].away {
            return self.lose_by_ticket(ticket);
        }
        let outcome = self.ask(place, Message::Exit(exit)).await;
        let Entry { id, name, away, .. } = self.remove(place);
        match away {
            None => self.announce(announcement::exited(id, name)),
            Some(ticket) if self.attendance.is_patient => drop(self.lose_by_ticket(ticket)),
            Some(_) => {}
        }
        outcome.requests
    }

    pub(super) fn remove(&mut self, place: usize) -> Entry {
        let scene = self.scenes.remove(place);
        self.jobs.extend(scene.has_spawned_tasks.then_some(Job::AbortTasks(scene.id, None)));
        self.departed.push((scene.id, scene.name, self.attendance.next_ticket()));
        self.close_gap_in_transition(place);
        self.roster.note_move(place);
        scene
    }
}
