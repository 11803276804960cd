//! One running scene: a message goes in, and a report comes out. `frame` has the order of a frame,
//! `delivery` has what follows each callback, and `state` lists what is saved and hashed.

mod behaviours;
mod built_in;
mod capture;
mod contacts;
mod delivery;
mod dispatcher;
mod frame;
mod inspect;
mod match_picture;
mod owners;
mod picture;
mod pointer;
mod reload;
mod restart;
mod restart_point;
mod restore;
mod rewind;
mod snapshot;
mod state;

use std::sync::Arc;

use greenroom_protocol::{
    Answer, Capture, Envelope, Exit, Facts, FaultKind, Message, Notices, Report, SceneId, Settings,
    Visit, fault, sound::TiedSounds,
};
use hecs::Entity;

use self::{dispatcher::Dispatcher, owners::HandlerOwners, restart_point::RestartPoint};
pub use self::{
    inspect::Subject,
    match_picture::Painted,
    snapshot::{PreparedScene, SceneSnapshot},
};
use crate::{
    cx::Cx,
    outbox::{AnyScene, NO_FACTS},
    scene::{Hook, Owner, Plugins, ReadyScene, SceneType, Wiring},
    ui::{LaidOutView, Ui},
    util::{catch_panic, prefetch},
};

/// Everything that one scene actor owns.
pub struct SceneInstance {
    scene_type: SceneType,
    owners: HandlerOwners,
    wiring: Wiring,
    cx: Cx,
    ui: Ui,
    /// In an online match, the last `view`, which is painted apart from the frame.
    unpainted: Option<Box<LaidOutView>>,
    /// The entity that got the last `HoverStarted`, until its hover ends.
    hovered: Option<Entity>,
    /// What the scene goes back to after a panic, if its `ON_PANIC` restarts it.
    restart_point: Option<RestartPoint>,
    /// The last large save. The next save reuses its buffers, if the store no longer holds it.
    last_save: Option<Arc<Capture>>,
    /// How many of the world's component types have been checked against the wiring.
    checked_components: usize,
    plugins: Plugins,
    settings: Arc<Settings>,
}

impl SceneInstance {
    /// Makes an instance without running any of the game's code. That begins with
    /// [`Message::Enter`].
    pub fn new(id: SceneId, scene: ReadyScene, settings: Arc<Settings>, plugins: Plugins) -> Self {
        Self {
            scene_type: scene.scene_type,
            cx: Cx::new(id, scene.scene_type.name, &settings),
            owners: HandlerOwners { scene: scene.value, plugins: Vec::new() },
            wiring: Wiring::default(),
            ui: Ui::default(),
            unpainted: None,
            hovered: None,
            restart_point: None,
            last_save: None,
            checked_components: 0,
            plugins,
            settings,
        }
    }

    /// Handles one message. It returns a report even if the game's code panics.
    pub fn handle(&mut self, envelope: Envelope) -> Report<AnyScene> {
        // With thousands of scenes, none stays in the processor's cache between frames. Prefetching
        // lets the cache misses overlap.
        prefetch(self);
        self.cx.world.prefetch();
        self.cx.outbox.prefetch();
        self.cx.draw_cache.prefetch();
        let (Envelope { facts, game_time, message }, mut report) = (envelope, Report::default());
        self.cx.set_facts(&facts);
        self.cx.time.set_game_time(game_time);
        let is_entering = matches!(message, Message::Enter);
        if let Err(fault) =
            catch_panic("the scene", || self.handle_message(message, &facts, &mut report))
        {
            self.cx.outbox.fault(*fault);
            report.answer = Answer::Failed;
        }
        if let Some(site) = self.cx.saves.checkpoint_request.take() {
            self.take_checkpoint(site);
        }
        if is_entering {
            // When many scenes start at once, each enters with its own copy of the list of scenes.
            // Dropping the facts keeps those copies from piling up.
            self.cx.set_facts(&NO_FACTS);
        }
        (report.requests, report.faults) = self.cx.outbox.take();
        if std::mem::take(&mut self.cx.events.have_kinds_changed) {
            let wired = self.wiring.kinds.iter().copied();
            report.listens = Some(wired.chain(self.cx.events.kinds()).collect());
        }
        let unwired_components = self.newly_unwired_components();
        let (assets, missing_characters) = self.cx.outbox.take_missing();
        report.assets = assets;
        if !(unwired_components.is_empty() && missing_characters.is_empty()) {
            report.notices = Some(Box::new(Notices { unwired_components, missing_characters }));
        }
        report.awaits_assets = self.cx.assets.has_pending();
        if self.cx.audio.tied.is_in_use() {
            let cameras: Vec<_> = self.cx.world_views().map(|view| view.camera).collect();
            let (scene, speed) = (self.cx.stack.me(), self.cx.time.effective_scale());
            let places = self.cx.audio.tied.places(&cameras);
            report.tied_sounds = Some(Box::new(TiedSounds { scene, speed, places }));
        }
        report.entities = self.cx.world.len();
        report.elapsed = self.cx.time.elapsed_ticks();
        report
    }

    fn handle_message(
        &mut self,
        message: Message,
        facts: &Arc<Facts>,
        report: &mut Report<AnyScene>,
    ) {
        match message {
            Message::Enter => report.answer = self.enter(),
            Message::Restore(saved) => {
                report.answer = Answer::Restored(self.restore(saved.entry()))
            }
            Message::Tick(tick) => self.dispatcher().run_frame(tick, facts, report),
            Message::Pause => {
                self.cx.input.begin_frame(None, false);
                self.ui.let_go();
                self.between_frames(|dispatcher| dispatcher.run_hook(Hook::Pause));
            }
            Message::Resume => self.between_frames(|dispatcher| dispatcher.run_hook(Hook::Resume)),
            Message::SetTimeScale(scale) => self.cx.time.set_scale(scale),
            Message::Redraw => self.dispatcher_between_frames().draw(facts, report),
            Message::Capture { inbox, purpose } => {
                report.answer = Answer::Captured(self.capture(&inbox, purpose))
            }
            Message::Snapshot => {
                report.answer = Answer::Snapshot(self.snapshot().map(|it| Box::new(it) as _))
            }
            Message::Rewind(prepared) => {
                report.answer = self.rewind(*prepared.downcast().expect("it is prepared"))
            }
            Message::Visit(visit) => report.answer = self.visit(visit),
            Message::Inspect(call) | Message::Paint(call) | Message::Change(call) => {
                report.answer = Answer::Visited(call(self))
            }
            Message::Restart => report.answer = self.restart(facts),
            Message::Exit(exit) => self.exit(&exit),
        }
    }

    fn enter(&mut self) -> Answer {
        if let Err(fault) = catch_panic("`wire`", || self.wire()) {
            self.cx.outbox.fault(*fault);
            return Answer::Failed;
        }
        if let Err(error) = self.record_initial_value() {
            let message = format!("it could never restart: {error}. Fix its `Serialize`.");
            self.cx.outbox.fault(fault::new(FaultKind::Misuse, message, None));
        }
        let mut dispatcher = self.dispatcher();
        if !dispatcher.call(Hook::Enter.name(), |owners, cx| owners.scene.run(Hook::Enter, cx)) {
            return Answer::Failed;
        }
        dispatcher.deliver_pending();
        dispatcher.commit_spawns();
        dispatcher.move_camera();
        dispatcher.commit_spawns();
        self.cx.audio.tied.note_positions(&self.cx.world);
        Answer::Done
    }

    /// Runs the `wire` of the scene and of each plugin, and reports listeners that could never run.
    fn wire(&mut self) {
        self.owners.plugins = self.plugins.instantiate();
        self.owners.scene.wire(&mut self.wiring, Owner::Scene);
        for (index, plugin) in self.owners.plugins.iter().enumerate() {
            plugin.wire(&mut self.wiring, Owner::Plugin(index));
        }
        for (kind, site) in std::mem::take(&mut self.wiring.unchecked_scene_events) {
            if built_in::is_entity_event(kind) {
                let message = "this event is emitted on an entity, where `wire.on` does not hear it. \
                               Use `wire.on_entity` or `wire.tagged`.";
                self.cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(site)));
            }
        }
        for press in &self.wiring.press_listeners {
            let gets_no_input = self.scene_type.background && matches!(press.owner, Owner::Scene);
            let no_input =
                gets_no_input.then(|| "a background scene gets no input. Send it mail.".into());
            if let Some(message) =
                no_input.or_else(|| self.settings.unreadable_button(&press.button))
            {
                self.cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(press.site)));
            }
        }
    }

    /// Runs a closure from outside, such as that of `Headless::with`, on the scene's value.
    fn visit(&mut self, visit: Visit) -> Answer {
        let mut answer = Answer::Failed;
        self.between_frames(|dispatcher| {
            dispatcher.call("the closure", |owners, cx| {
                answer = Answer::Visited(visit(&mut *owners.scene, cx))
            });
        });
        answer
    }

    /// Runs the `exit` hook and delivers its events. Then it runs the behaviours' `destroyed`
    /// hooks, after which nothing is delivered.
    fn exit(&mut self, exit: &Exit) {
        let mut dispatcher = self.dispatcher_between_frames();
        dispatcher.call("`exit`", |owners, cx| owners.scene.run_exit(cx, exit));
        dispatcher.deliver_pending();
        if dispatcher.wiring.behaviours.is_empty() {
            return;
        }
        dispatcher.cx.world.destroy_all();
        dispatcher.cx.world.set_dying_readable(true);
        for entity in dispatcher.cx.world.take_dying() {
            dispatcher.run_destroyed_hooks(entity);
        }
    }

    fn between_frames(&mut self, code: impl FnOnce(&mut Dispatcher<'_>)) {
        let mut dispatcher = self.dispatcher_between_frames();
        code(&mut dispatcher);
        dispatcher.deliver_pending();
        dispatcher.commit_spawns();
        self.cx.audio.tied.note_positions(&self.cx.world);
    }

    /// A dispatcher for code that runs outside a frame. Its dt is the last frame's at the current
    /// time scales, so that it is the same after a load.
    fn dispatcher_between_frames(&mut self) -> Dispatcher<'_> {
        let mut dispatcher = self.dispatcher();
        dispatcher.set_delta_times(dispatcher.cx.time.real_dt_ticks());
        dispatcher
    }

    fn dispatcher(&mut self) -> Dispatcher<'_> {
        let Self { owners, wiring, cx, ui, unpainted, hovered, .. } = self;
        Dispatcher { owners, wiring, cx, ui, unpainted, hovered, panicked: false }
    }
}
