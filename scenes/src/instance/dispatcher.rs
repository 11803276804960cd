//! The handling of one message, and how the game's code is called in it.

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::owners::HandlerOwners;
use crate::{
    cx::Cx,
    kit,
    scene::{Action, Hook, Owner, Wiring},
    time::Clock,
    ui::Ui,
    util::catch_panic,
};

/// A stage's parts, borrowed apart, so that the wiring can be read while its handlers run.
pub(super) struct Dispatcher<'a> {
    pub(super) owners: &'a mut HandlerOwners,
    pub(super) wiring: &'a Wiring,
    pub(super) cx: &'a mut Cx,
    pub(super) ui: &'a mut Ui,
    pub(super) hovered: &'a mut Option<Entity>,
    /// Whether something has panicked, which costs the scene the rest of this frame's updates.
    pub(super) panicked: bool,
}

/// Enters a span for one phase of a scene's frame, until the end of the block.
macro_rules! phase {
    ($dispatcher:expr, $name:literal) => {
        let _span = tracing::debug_span!(
            $name,
            scene = $dispatcher.cx.stack.name(),
            id = %$dispatcher.cx.stack.me(),
        )
        .entered();
    };
}

pub(super) use phase;

impl Dispatcher<'_> {
    /// Runs the game's code. False if it panicked, which is reported.
    #[inline]
    pub(super) fn call(
        &mut self,
        what: &str,
        code: impl FnOnce(&mut HandlerOwners, &mut Cx),
    ) -> bool {
        let Err(fault) = catch_panic(what, || code(self.owners, self.cx)) else { return true };
        self.cx.outbox.fault(*fault);
        self.cx.time.set_dt(self.cx.world.delta_times().scene);
        self.panicked = true;
        false
    }

    pub(super) fn hook(&mut self, hook: Hook) {
        self.call(hook.name(), |owners, cx| owners.scene.run(hook, cx));
        self.settle();
    }

    pub(super) fn act(&mut self, what: &str, owner: Owner, action: &Action) {
        self.call(what, |owners, cx| action(owners.value(owner), cx));
        self.settle();
    }

    /// Tells each part how long `real` is at the present scales. Returns the odd entities' scales.
    pub(super) fn set_rates(&mut self, real: Ticks) -> Vec<(Entity, f32)> {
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

    /// Moves a clock and its timers on by `real`, and returns how far that is for the scene.
    pub(super) fn advance(&mut self, clock: Clock, real: Ticks) -> Ticks {
        let (scales, world) = (self.set_rates(real), &self.cx.world);
        let running = scales.into_iter().filter(|&(entity, _)| !world.is_paused(entity));
        let odd = running.chain(world.all_paused().map(|entity| (entity, 0.0)));
        let scaled = self.cx.time.advance(clock, real);
        self.cx.timers.table.advance(clock, real, scaled, odd);
        scaled
    }

    /// Ends a frame or a hook: what was spawned in it takes part from now on.
    pub(super) fn finish(&mut self) {
        self.cx.world.activate_spawned();
        self.cx.physics.sync(&mut self.cx.world);
        kit::start_trails(self.cx);
    }
}
