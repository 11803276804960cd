use std::sync::Arc;

use greenroom_protocol::{
    Data,
    value::{self, Json, Tape, ValueError},
};

use super::{
    hooks::Wired,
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

/// One scene's copy of a plugin.
pub(crate) struct PluginCopy<P>(pub(crate) P);

pub(crate) trait PluginObject: Wired {
    fn name(&self) -> String;
    fn value(&mut self) -> &mut dyn std::any::Any;
    fn read(&mut self, json: &Json) -> Result<(), ValueError>;
}

impl<P: Plugin> Wired for PluginCopy<P> {
    fn wire(&self, wiring: &mut Wiring, owner: Owner) {
        Wire::collect(wiring, owner, P::wire);
    }

    fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.write(&self.0)
    }
}

impl<P: Plugin> PluginObject for PluginCopy<P> {
    fn name(&self) -> String {
        value::name_of::<P>()
    }

    fn value(&mut self) -> &mut dyn std::any::Any {
        &mut self.0
    }

    fn read(&mut self, json: &Json) -> Result<(), ValueError> {
        value::from_json(json).map(|plugin| self.0 = plugin)
    }
}

/// A game's plugins.
#[derive(Clone, Default)]
pub struct Plugins(Vec<Arc<MakeCopy>>);

type MakeCopy = dyn Fn() -> Box<dyn PluginObject> + Send + Sync;

impl Plugins {
    /// Adds one. Scenes start with copies of this value.
    pub fn add(&mut self, plugin: impl Plugin) {
        self.0.push(Arc::new(move || Box::new(PluginCopy(plugin.clone()))));
    }

    pub(crate) fn copies(&self) -> Vec<Box<dyn PluginObject>> {
        self.0.iter().map(|make| make()).collect()
    }
}
