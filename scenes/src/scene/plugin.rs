use std::sync::Arc;

use greenroom_protocol::{
    Data,
    value::{self, Json, Tape, ValueError},
};

use super::{
    hooks::HandlerOwner,
    wire::Wire,
    wiring::{Owner, Wiring},
};

/// Listeners, behaviours and frame hooks that are wired into every scene.
///
/// Each scene gets its own copy of the value, which is part of that scene's state. For code that
/// should run once for the whole game, use a global scene instead.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// #[derive(Clone, Serialize, Deserialize)]
/// struct QuitKey;
///
/// impl Plugin for QuitKey {
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on_press(Key::Q, |_, cx| cx.game.quit());
///     }
/// }
///
/// let mut game = Game::new("any").plugin(QuitKey).headless(Level).await?;
/// game.tap(Key::Q).await?;
/// assert!(game.has_quit());
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub trait Plugin: Data + Clone {
    /// Runs for each scene that starts, after the scene's own `wire`.
    fn wire(wire: &mut Wire<Self>);
}

/// One scene's copy of a plugin. The wrapper keeps its `HandlerOwner` impl from overlapping with
/// that of scenes.
pub(crate) struct PluginInstance<P>(pub(crate) P);

/// A type-erased `PluginInstance`.
pub(crate) trait DynPlugin: HandlerOwner {
    fn name(&self) -> String;
    fn value(&mut self) -> &mut dyn std::any::Any;
    fn copy(&self) -> Box<dyn DynPlugin>;
    fn read(&mut self, json: &Json) -> Result<(), ValueError>;
}

impl<P: Plugin> HandlerOwner for PluginInstance<P> {
    fn wire(&self, wiring: &mut Wiring, owner: Owner) {
        Wire::collect(wiring, owner, P::wire);
    }

    fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.write(&self.0)
    }
}

impl<P: Plugin> DynPlugin for PluginInstance<P> {
    fn name(&self) -> String {
        value::name_of::<P>()
    }

    fn value(&mut self) -> &mut dyn std::any::Any {
        &mut self.0
    }

    fn copy(&self) -> Box<dyn DynPlugin> {
        Box::new(Self(self.0.clone()))
    }

    fn read(&mut self, json: &Json) -> Result<(), ValueError> {
        value::from_json(json).map(|plugin| self.0 = plugin)
    }
}

impl Clone for Box<dyn DynPlugin> {
    fn clone(&self) -> Self {
        self.copy()
    }
}

/// A game's plugins.
#[derive(Clone, Default)]
pub struct Plugins(Vec<Arc<PluginFactory>>);

type PluginFactory = dyn Fn() -> Box<dyn DynPlugin> + Send + Sync;

impl Plugins {
    /// Adds a plugin. Each scene starts with a copy of this value.
    pub fn add(&mut self, plugin: impl Plugin) {
        self.0.push(Arc::new(move || Box::new(PluginInstance(plugin.clone()))));
    }

    pub(crate) fn instantiate(&self) -> Vec<Box<dyn DynPlugin>> {
        self.0.iter().map(|make| make()).collect()
    }
}
