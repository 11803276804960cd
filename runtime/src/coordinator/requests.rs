//! Applying what scenes asked for, in order.

use std::{any::Any, sync::Arc};

use greenroom_protocol::{
    Aim, Answer, Facts, Fault, GameRequest, Limit, Message, Removal, Request, SceneId,
    SceneRequest, SharedUpdate, SharedValue, Site, Target,
};
use greenroom_scenes::{api::AnyScene, contain};

use super::{Coordinator, entry::Sender, question::Purpose};

pub(super) struct Pending {
    pub(super) sender: Sender,
    pub(super) request: Request<AnyScene>,
    /// Whether it comes from a scene that was waiting for its transition's swap.
    pub(super) was_held: bool,
}

impl Pending {
    pub(super) fn new(sender: Sender, request: Request<AnyScene>) -> Self {
        Self { sender, request, was_held: false }
    }

    fn is_edit(&self) -> bool {
        matches!(self.request, Request::Edit(..))
    }

    fn newcomer(&self) -> Option<SceneId> {
        let Request::Edit(edit, _) = &self.request else { return None };
        edit.add.as_ref().map(|new| new.id)
    }

    fn is_go(&self) -> bool {
        matches!(&self.request, Request::Edit(edit, _) if edit.remove == Removal::All && edit.add.is_some())
    }
}

impl Coordinator {
    /// What the hooks of one request ask for is applied before the next request, as if it were
    /// part of it.
    pub(super) async fn apply(&mut self, requests: Vec<Pending>) {
        let mut chain = vec![self.without_overtaken(requests)];
        let limits = self.settings.limits;
        let longest = limits.of(Limit::StackChain);
        // Hooks that each ask for two could stay under that and still take for ever.
        let mut allowance = longest.saturating_mul(limits.of(Limit::Requests));
        while let Some(level) = chain.last_mut() {
            let Some(pending) = level.next() else {
                chain.pop();
                continue;
            };
            allowance = allowance.saturating_sub(usize::from(chain.len() > 1 && pending.is_edit()));
            if chain.len() > longest || chain.len() > 1 && allowance == 0 {
                self.exceeded(pending.sender, Limit::StackChain);
                let rest = chain.drain(1..).rev().flatten();
                self.discard_all([pending].into_iter().chain(rest), Some(Limit::StackChain));
                continue;
            }
            let Some(pending) = self.hold_back(pending) else { continue };
            let Some(pending) = self.queue_behind_transition(pending) else { continue };
            let Some(pending) = self.wait_for_absent(pending) else { continue };
            let newcomer = pending.newcomer();
            let mut caused = self.apply_one(pending).await;
            if let Some(newcomer) = newcomer {
                caused.splice(..0, self.mail_queued_for(newcomer));
            }
            if !caused.is_empty() {
                chain.push(self.without_overtaken(caused));
            }
        }
    }

    /// Returns what the hooks that it ran asked for.
    async fn apply_one(&mut self, Pending { sender, request, .. }: Pending) -> Vec<Pending> {
        match request {
            // Once scenes have begun to leave for good, none may come or go out of turn.
            Request::Edit(..) if self.has_ended => {
                self.drop_value(sender, "dropping a request", request)
            }
            Request::Edit(edit, site) => return self.edit_stack(sender, *edit, site).await,
            Request::Scene(target, request, site) => {
                self.apply_to_scene(sender, &target, request, site).await;
            }
            Request::Broadcast(event) => self.broadcast(sender, &event),
            Request::Shared(update, site) => self.update_shared(sender, update, site).await,
            Request::Store(request, site) => self.queue_for_store(sender, *request, site),
            Request::StoreRefused(failure) => self.announce(*failure),
            Request::Task(id, work) => self.run_task(sender.id, id, work),
            Request::Sound(request) => self.apply_to_sound(sender, request),
            Request::Game(request) => self.apply_to_game(sender, request),
        }
        Vec::new()
    }

    async fn apply_to_scene(
        &mut self,
        sender: Sender,
        target: &Target,
        request: SceneRequest,
        site: Site,
    ) {
        let verb = match request {
            SceneRequest::SetPaused(true) => "pause",
            SceneRequest::SetPaused(false) => "resume",
            SceneRequest::SetTimeScale(_) => "set the time scale of",
            SceneRequest::Mail(_) => "send mail to",
        };
        let Some(place) = self.find_or_report(sender, target, verb, site) else { return };
        match request {
            SceneRequest::SetPaused(paused) => {
                self.scenes[place].paused_by = paused.then_some(sender.id)
            }
            SceneRequest::SetTimeScale(scale) => {
                drop(self.ask(place, Message::SetTimeScale(scale)).await)
            }
            SceneRequest::Mail(event) => self.post(sender, place, event),
        }
    }

    pub(super) fn find_or_report(
        &mut self,
        sender: Sender,
        target: &Target,
        verb: &str,
        site: Site,
    ) -> Option<usize> {
        let place = self.find(target);
        if place.is_none()
            && !self.departed.iter().any(|&(id, name, _)| Aim::of(target).matches(id, name))
        {
            let message = format!(
                "cannot {verb} {target}, which is not running. Check `cx.stack.contains` first."
            );
            self.misuse(sender, message, site);
        }
        place
    }

    async fn update_shared(&mut self, sender: Sender, update: SharedUpdate, site: Site) {
        let Some(value) = self.facts.shared.get(&update.kind).cloned() else {
            let name = (update.name)();
            let message =
                format!("the game has no shared `{name}`. Give it one with `Game::shared`.");
            return self.misuse(sender, message, site);
        };
        // On a copy, so that an update that panics or never returns changes nothing.
        let change = move || {
            let mut copy = value.copy();
            (update.apply)(&mut *copy as &mut dyn Any);
            copy
        };
        let run = || Answer::Visited(Box::new(contain("a shared update", change)));
        let Some(Answer::Visited(updated)) = self.run_for(sender, Purpose::SharedUpdate, run).await
        else {
            return;
        };
        match updated.downcast::<Result<Box<dyn SharedValue>, Box<Fault>>>().map(|it| *it) {
            Ok(Ok(value)) => {
                let mut facts = Facts::clone(&self.facts);
                let old = facts.shared.insert(update.kind, Arc::from(value));
                old.into_iter().for_each(|old| self.deferred_drops.add(sender, old));
                self.set_facts(facts);
            }
            Ok(Err(fault)) => self.report(sender, *fault),
            Err(_) => unreachable!("it is what `run` made"),
        }
    }

    fn apply_to_game(&mut self, sender: Sender, request: GameRequest) {
        match request {
            GameRequest::SetPaused(paused) => {
                self.paused_by = Some(sender.id);
                self.set_fact(|facts| &mut facts.paused, paused);
            }
            GameRequest::SetTimeScale(scale) => self.set_fact(|facts| &mut facts.time_scale, scale),
            GameRequest::SetPauseOnBlur(on) => self.set_fact(|facts| &mut facts.pause_on_blur, on),
            GameRequest::SetPointerLock(on) => self.set_fact(|facts| &mut facts.pointer_locked, on),
            GameRequest::SetEffects(effects) => self.set_fact(|facts| &mut facts.effects, effects),
            GameRequest::ShowDebugOverlay(shown) => self.show_overlay(shown),
            GameRequest::Log(_) if self.is_shadow => {}
            GameRequest::Log(line) => {
                tracing::info!(scene = sender.name, "{line}");
                self.overlay.log(format!("{}: {line}", sender.name));
            }
            GameRequest::Warn(what) => self.warn(&format!("in scene \"{}\", {what}", sender.name)),
            GameRequest::Quit => self.wants_to_quit = true,
        }
    }

    /// Drops each `go` but the last, whose scene would enter only to exit at once.
    fn without_overtaken(&mut self, mut requests: Vec<Pending>) -> std::vec::IntoIter<Pending> {
        if let Some(last_go) = requests.iter().rposition(Pending::is_go) {
            let overtaken: Vec<_> = requests.extract_if(..last_go, |it| it.is_go()).collect();
            self.discard_all(overtaken, None);
        }
        requests.into_iter()
    }
}
