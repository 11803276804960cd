//! The engine's own events. They arrive like mail, at every scene that listens for them.

use serde::{Deserialize, Serialize};

use crate::{Fault, SceneId};

/// The game has drawn its first frame.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, _: &Ready| {
///         if cx.saves.has("auto") {
///             cx.saves.load("auto");
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ready;

/// A scene has run its `enter`.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, scene: &SceneEntered| {
///         if scene.name == Pause::NAME {
///             cx.audio.set_music_paused(true);
///         }
///     });
/// }
/// # }
/// # block_on(game.with(|_: &mut Level, cx| cx.stack.push(Pause))).unwrap();
/// # level(&mut game);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEntered {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
}

/// A scene has stopped.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, scene: &SceneExited| {
///         if scene.name == Pause::NAME {
///             cx.audio.set_music_paused(false);
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneExited {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
}

/// A scene has panicked, and has been restarted as its `ON_PANIC` says. That scene gets this event
/// too.
///
/// ```
#[doc = in_a_scene!()]
/// const ON_PANIC: OnPanic = OnPanic::CHECKPOINT;
///
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, cx, restarted: &SceneRestarted| {
///         if restarted.id == cx.stack.me() && restarted.from_checkpoint {
///             level.message = "Something went wrong, so you are back at the last flag.".into();
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneRestarted {
    /// Its id, which a restart does not change.
    pub id: SceneId,
    /// Its name.
    pub name: String,
    /// Whether it went back to a checkpoint, and not to its start.
    pub from_checkpoint: bool,
    /// The panic.
    pub fault: Fault,
}

/// A scene was stopped for a panic, or removed since it did not return. [`SceneExited`] comes too.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, _, failed: &SceneFailed| {
///         level.message = format!("Sorry, the {} had to close: {}", failed.name, failed.fault);
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneFailed {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
    /// The panic or the stall.
    pub fault: Fault,
}

/// The window gained or lost the keyboard.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, window: &FocusChanged| {
///         if !window.focused && !cx.stack.contains("pause") {
///             cx.stack.push(Pause);
///         }
///     });
/// }
/// # }
/// # game.set_focus(false);
/// # level(&mut game);
/// # assert_eq!(game.stack(), ["level", "pause"]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FocusChanged {
    /// Whether it has the keyboard now.
    pub focused: bool,
}

/// The game has gone back in time. Every scene that is running afterwards hears this.
///
/// ```
#[doc = in_a_test!()]
/// #[derive(Serialize, Deserialize)]
/// struct Hourglass(f32);
///
/// impl Scene for Hourglass {
///     const NAME: &str = "hourglass";
///     const REWOUND: bool = false;
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on_press(Key::R, |sand, cx| cx.game.rewind(sand.0.min(0.5)));
///         wire.on(|sand, _, rewound: &Rewound| sand.0 -= rewound.seconds);
///     }
/// }
///
/// let mut game = Game::new("sands").history(5.0).global(Hourglass(3.0)).headless(Level).await?;
/// game.step(60).await?;
/// game.tap(Key::R).await?;
/// game.step(1).await?;
/// assert_eq!(game.with(|sand: &mut Hourglass, _| sand.0).await?, 2.5);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rewound {
    /// How many real seconds it went back. It is less than was asked for at the start of the history.
    pub seconds: f32,
}

/// An asset's file has changed while the game runs, and the new version is in use.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     // A map's objects stay as they are, so start the level again to spawn the new ones.
///     wire.on(|_, cx, asset: &AssetReloaded| {
///         if asset.path == "cave.tmx" {
///             cx.stack.replace(Level::default());
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetReloaded {
    /// The asset's path, as a scene gave it. For a map, the file that changed may be one that it names.
    pub path: String,
}

/// The game is about to end. Every scene hears this before the first one exits.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, _: &Quitting| cx.saves.save("auto"));
/// }
/// # }
/// # block_on(game.quit()).unwrap();
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quitting;

/// Makes a [`SceneEntered`].
pub fn entered(id: SceneId, name: &str) -> SceneEntered {
    SceneEntered { id, name: name.into() }
}

/// Makes a [`SceneExited`].
pub fn exited(id: SceneId, name: &str) -> SceneExited {
    SceneExited { id, name: name.into() }
}

/// Makes a [`SceneRestarted`].
pub fn restarted(id: SceneId, from_checkpoint: bool, fault: Fault) -> SceneRestarted {
    SceneRestarted { id, name: fault.scene.clone(), from_checkpoint, fault }
}

/// Makes a [`SceneFailed`].
pub fn failed(id: SceneId, fault: Fault) -> SceneFailed {
    SceneFailed { id, name: fault.scene.clone(), fault }
}

/// Makes a [`FocusChanged`].
pub fn focus_changed(focused: bool) -> FocusChanged {
    FocusChanged { focused }
}

/// Makes a [`Rewound`].
pub fn rewound(seconds: f32) -> Rewound {
    Rewound { seconds }
}

/// Makes an [`AssetReloaded`].
pub fn asset_reloaded(path: &str) -> AssetReloaded {
    AssetReloaded { path: path.into() }
}
