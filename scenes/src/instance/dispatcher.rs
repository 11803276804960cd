//! Calls the game's hooks and handlers while a scene handles one message. The other files of this
//! folder add the steps of a frame to `Dispatcher`.

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::owners::HandlerOwners;
use crate::{
    cx::Cx,
    kit,
    map::TileMap,
    scene::{Hook, Owner, OwnerCallback, Wiring},
    time::Clock,
    ui::{LaidOutView, Ui},
    util::catch_panic,
};

/// The parts of a `SceneInstance`, borrowed separately, so that the wiring can be read while its
/// handlers change the rest.
pub(super) struct Dispatcher<'a> {
    pub(super) owners: &'a mut HandlerOwners,
    pub(super) wiring: &'a Wiring,
    pub(super) cx: &'a mut Cx,
    pub(super) ui: &'a mut Ui,
    pub(super) unpainted: &'a mut Option<Box<LaidOutView>>,
    pub(super) hovered: &'a mut Option<Entity>,
    /// Whether the game's code has panicked. The scene then skips the rest of this frame's updates.
    pub(super) panicked: bool,
}

/// Enters a span for one phase of a scene's frame, until the end of the block.
macro_rules! phase_span {
    ($dispatcher:expr, $name:literal) => {
        let _span = tracing::debug_span!(
            $name,
            scene = $dispatcher.cx.stack.name(),
            id = %$dispatcher.cx.stack.me(),
        )
        .entered();
    };
}

pub(super) use phase_span;

impl Dispatcher<'_> {
    /// Runs the game's code. Returns false after a panic, which is reported as a fault.
    #[inline]
    pub(super) fn call(
        &mut self,
        what: &'static str,
        code: impl FnOnce(&mut HandlerOwners, &mut Cx),
    ) -> bool {
        let Err(fault) = catch_panic(what, || code(self.owners, self.cx)) else { return true };
        self.cx.outbox.fault(*fault);
        self.cx.time.set_dt(self.cx.world.delta_times().scene);
        self.panicked = true;
        false
    }

    pub(super) fn run_hook(&mut self, hook: Hook) {
        self.call(hook.name(), |owners, cx| owners.scene.run(hook, cx));
        self.deliver_pending();
    }

    pub(super) fn run_callback(
        &mut self,
        what: &'static str,
        owner: Owner,
        callback: &OwnerCallback,
    ) {
        self.call(what, |owners, cx| callback(owners.value(owner), cx));
        self.deliver_pending();
    }

    /// Sets the dt of the scene, of its entities and of physics to `real` at the current time
    /// scales. Returns the scales of the entities that do not run at the scene's.
    pub(super) fn set_delta_times(&mut self, real: Ticks) -> Vec<(Entity, f32)> {
        let cx = &mut *self.cx;
        let seconds = |scale: f32| real.secs_f32() * scale;
        let scales = cx.time.scale_overrides(cx.world.time_scales());
        let scene = seconds(cx.time.effective_scale());
        cx.world
            .set_delta_times(scene, scales.iter().map(|&(entity, scale)| (entity, seconds(scale))));
        cx.time.set_dt(scene);
        cx.physics.set_dt(scene);
        scales
    }

    /// Advances a clock and its timers by `real`. Returns that time at the scene's time scale.
    pub(super) fn advance(&mut self, clock: Clock, real: Ticks) -> Ticks {
        let (scales, world) = (self.set_delta_times(real), &self.cx.world);
        let running = scales.into_iter().filter(|&(entity, _)| !world.is_paused(entity));
        let scale_overrides = running.chain(world.all_paused().map(|entity| (entity, 0.0)));
        let scaled = self.cx.time.advance(clock, real);
        self.cx.timers.table.advance(clock, real, scaled, scale_overrides);
        scaled
    }

    /// Ends a frame or a hook. The entities that were spawned in it take part in updates and
    /// physics from now on.
    pub(super) fn commit_spawns(&mut self) {
        if self.open_maps() {
            self.deliver_pending();
        }
        self.activate_spawns();
    }

    /// Opens the maps whose files have loaded, and spawns their objects. Returns whether there were any.
    #[inline]
    pub(super) fn open_maps(&mut self) -> bool {
        if !self.cx.world.may_contain::<TileMap>() {
            return false;
        }
        let (wiring, opened) = (self.wiring, kit::link_maps(self.cx, true));
        for &map in &opened {
            self.call("reading a map's objects", |_, cx| {
                kit::spawn_objects(cx, map, &wiring.objects)
            });
        }
        !opened.is_empty()
    }

    pub(super) fn activate_spawns(&mut self) {
        self.cx.world.activate_spawned();
        self.cx.physics.sync(&mut self.cx.world);
        kit::start_trails(self.cx);
    }
}
