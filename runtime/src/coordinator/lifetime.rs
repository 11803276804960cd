//! The game's beginning and end, and visits between its frames.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use greenroom_protocol::{
    Answer, ExitReason, Facts, Limit, Message, Newcomer, Role, Tick, Visit, Window,
    announcement::{Quitting, Ready},
    asset::Catalog,
    exit, ids,
    store::Stored,
};
use greenroom_scenes::ReadyScene;

use super::{Attendance, Coordinator, requests::Pending};
use crate::{Error, ErrorKind, builtin::DebugOverlay, config::Config};

/// All that a game starts from.
pub(crate) struct Opening {
    pub(crate) config: Config,
    pub(crate) globals: Vec<ReadyScene>,
    pub(crate) first: ReadyScene,
}

impl Coordinator {
    /// Starts the global scenes and the first scene, and draws frame 0.
    pub(crate) async fn open(
        Opening { config, globals, first }: Opening,
        attendance: Attendance,
        stored: Stored,
        assets: Catalog,
    ) -> Result<Self, Error> {
        let newcomer = |nth, start, role| Newcomer {
            id: ids::child(ids::ROOT, nth),
            start,
            policy: None,
            role,
        };
        let (mut game, mut requests) =
            (Self::new(config, attendance, Arc::new(stored)), Vec::new());
        game.set_facts(Facts { assets: Arc::new(assets), ..Facts::clone(&game.facts) });
        game.first_globals = globals.iter().filter_map(|global| global.recipe().ok()).collect();
        for (nth, global) in (1..).zip(globals) {
            let global = newcomer(nth, global, Role::Global);
            requests.extend(
                game.start(game.scenes.len(), global, ids::ROOT).await.unwrap_or_default().requests,
            );
        }

        // Its fault becomes the error, and would be printed twice.
        let prints_warnings = std::mem::take(&mut game.config.prints_warnings);
        let earlier = game.faults.len();
        let entered = game.start(0, newcomer(0, first, Role::Stacked), ids::ROOT).await;
        let is_lost =
            game.scenes.first().and_then(|first| first.away.filter(|_| !first.is_global()));
        let is_lost = is_lost.map(|ticket| game.lose_by_ticket(ticket)).is_some();
        game.config.prints_warnings = prints_warnings;
        let Some(asked) = entered.filter(|_| !is_lost) else {
            let error = Error::faults(&game.faults[earlier..]);
            game.close().await;
            return Err(error);
        };
        game.faults[earlier..].iter().for_each(|fault| game.print(fault, ""));

        requests.extend(asked.requests);
        game.conclude(requests).await;
        game.announce(Ready::default());
        game.post_announcements();
        Ok(game)
    }

    pub(super) fn new(config: Config, attendance: Attendance, stored: Arc<Stored>) -> Self {
        let facts = Facts {
            shared: config.shared.clone(),
            window: Window { size: config.settings.size, dpi_scale: 1.0 },
            stored,
            focused: true,
            pause_on_blur: config.pause_on_blur,
            time_scale: 1.0,
            ..Facts::default()
        };
        Self {
            settings: Arc::new(config.settings.clone()),
            config,
            scenes: Vec::new(),
            departed: Vec::new(),
            attendance,
            rests: false,
            waiting: Default::default(),
            has_panics: false,
            has_had_absences: false,
            facts: Arc::new(facts),
            facts_version: 0,
            roster: Default::default(),
            roster_changed: false,
            stack_was_empty: false,
            clock: Default::default(),
            devices: Default::default(),
            ui: Default::default(),
            announcements: Vec::new(),
            paused_by: None,
            first_globals: Vec::new(),
            storing: Default::default(),
            backlog: Default::default(),
            unheard_outcomes: Default::default(),
            passage: None,
            jobs: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
            faults_so_far: 0,
            exceeded: Default::default(),
            is_shadow: false,
            failed_starts: Default::default(),
            overlay: DebugOverlay::default(),
            frames: 0,
            wants_to_quit: false,
            is_closing: false,
            has_lost_a_scene: false,
            has_ended: false,
            unwired: Default::default(),
            deferred_drops: Default::default(),
        }
    }

    /// Delivers the last mail and [`Quitting`]; then the stack exits from the top down, and the
    /// global scenes last.
    pub(crate) async fn close(&mut self) {
        if self.has_ended {
            return;
        }
        self.is_closing = true;
        if !self.attendance.is_complete() {
            self.gather().await.ok();
        }
        // So that a save on `Quitting` holds the stack that the transitions were leading to.
        for _ in 0..self.settings.limits.of(Limit::StackChain) {
            let Some(waiting) = self.rush_transition().await else { break };
            self.conclude(waiting).await;
        }
        self.has_ended = true;
        let unapplied = self.cancel_transition(ExitReason::Quit).await;
        self.discard_all(unapplied, Some(Limit::StackChain));
        self.announce(Quitting::default());
        self.post_announcements();
        let present = self.scenes.iter_mut().enumerate().filter(|(_, scene)| scene.away.is_none());
        let inboxes = present.map(|(place, scene)| (place, std::mem::take(&mut scene.inbox)));
        let with_mail = inboxes.filter(|(_, mail)| !mail.is_empty());
        let ticks =
            with_mail.map(|(place, mail)| (place, Message::Tick(Tick { mail, ..Tick::default() })));
        let ticks = ticks.collect();
        let mut requests = self.ask_all(ticks).await.requests;
        requests.extend(self.lose_given_up().into_iter().flatten());
        self.apply_while_ending(requests, true).await;
        while let Some(place) = self.next_to_leave() {
            let requests = self.stop(place, exit(ExitReason::Quit, None)).await;
            self.apply_while_ending(requests, false).await;
        }
        self.run_deferred_drops();
        self.refresh_roster();
    }

    /// It ends, since no hook runs any more that could ask for something else.
    async fn apply_while_ending(&mut self, mut requests: Vec<Pending>, whole: bool) {
        while !requests.is_empty() {
            self.apply(requests).await;
            requests = self.hand_out_jobs(whole).await;
        }
    }

    /// Runs `visit` in the topmost scene of this type, and applies what it asks for.
    pub(crate) async fn visit(
        &mut self,
        kind: TypeId,
        name: &str,
        visit: Visit,
    ) -> Result<Box<dyn Any + Send>, Error> {
        let Some(place) = self.scenes.iter().rposition(|scene| scene.of.kind == kind) else {
            let running: Vec<_> = self.scenes.iter().map(|scene| scene.name).collect();
            let message = format!("scene \"{name}\" is not running. These are: {running:?}.");
            return Err(Error::new(ErrorKind::NotFound, message));
        };
        let earlier = self.faults.len();
        let mut outcome = self.ask(place, Message::Visit(visit)).await;
        outcome.requests.extend(self.lose_given_up().into_iter().flatten());
        let result = match outcome.answers.pop() {
            Some((_, Answer::Visited(result))) => Ok(result),
            _ if self.faults.len() == earlier => Err(Error::new(
                ErrorKind::Fault,
                format!("the closure panicked in \"{name}\" again"),
            )),
            _ => Err(Error::faults(&self.faults.split_off(earlier))),
        };
        self.conclude(outcome.requests).await;
        result
    }
}
