//! What a scene can read about the rest of the game.

use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, VecDeque},
    fmt,
    sync::Arc,
};

use glam::{UVec2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{
    Button, Cursor, Data, Effects, HeldTouchControl, Letterbox, Limits, Policy, Preferences, Rect,
    Scaling, SceneId, Theme, Ticks,
    asset::AssetCatalog,
    draw::Filter,
    players::{MOST_PLAYERS, PlayerStatus},
    screen_size,
    sound::SoundState,
    store::Stored,
    value::{self, Json, Tape, ValueError},
};

/// A snapshot of the game around a scene. It never changes while a scene holds it.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The stack from bottom to top, then the global scenes. It is kept contiguous, and is a deque
    /// so that the bottom scene can go without moving the rest.
    pub scenes: Arc<VecDeque<SceneInfo>>,
    /// State that outlives scenes.
    pub shared: SharedValues,
    /// Every asset that the game has asked for.
    pub assets: Arc<AssetCatalog>,
    /// The effects that are applied to the whole screen.
    pub effects: Effects,
    /// The volumes, and the sounds that loop.
    pub sound: Arc<SoundState>,
    /// The saves and the keyed data.
    pub stored: Arc<Stored>,
    /// The window's size and DPI.
    pub window: Window,
    /// Whether the window has the keyboard.
    pub focused: bool,
    /// Whether the whole game is paused.
    pub paused: bool,
    /// Whether scenes pause while the window is not focused.
    pub pause_on_blur: bool,
    /// Whether the pointer is hidden and held in the window.
    pub pointer_locked: bool,
    /// Multiplies every scene's time.
    pub time_scale: f32,
    /// Whether scenes draw their colliders.
    pub debug_overlay: bool,
    /// Whether the player is playing by touch, so that on-screen controls are shown.
    pub uses_touch: bool,
    /// The on-screen controls to draw as held.
    pub held_touch_controls: Vec<HeldTouchControl>,
    /// The player's own settings.
    pub preferences: Arc<Preferences>,
    /// Who has joined, and who has a gamepad.
    pub players: [PlayerStatus; MOST_PLAYERS],
    /// Whether the next press is to be captured.
    pub captures_press: bool,
    /// The cursor that a scene has set in place of the game's first one.
    pub cursor: Option<Cursor>,
}

impl Facts {
    /// The scenes as a slice.
    pub fn scenes(&self) -> &[SceneInfo] {
        let (all, wrapped) = self.scenes.as_slices();
        debug_assert!(wrapped.is_empty(), "the list of scenes is contiguous");
        all
    }
}

/// What is fixed for a whole run.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The logical size that the game gave.
    pub size: UVec2,
    /// How that size is fitted into the window.
    pub scaling: Scaling,
    /// How textures are sampled, unless a sprite or an image says otherwise.
    pub filter: Filter,
    /// The game's seed. Together with a scene's id, it seeds that scene's RNG.
    pub seed: u64,
    /// The length of a fixed step.
    pub step: Ticks,
    /// How far a gamepad's axis moves before it counts.
    pub dead_zone: f32,
    /// The preferences of a player who has changed nothing. They name every player, action and bus.
    pub defaults: Arc<Preferences>,
    /// What widgets look like.
    pub theme: Arc<Theme>,
    /// The paths of the fonts to try, in order, for a character that a text's own font lacks.
    pub fallback_fonts: Vec<Arc<str>>,
    /// The quotas.
    pub limits: Limits,
    /// In an online match, the number of each player's machine. Outside one it is empty.
    pub machines: Vec<u8>,
}

impl Settings {
    /// The number of players.
    #[inline]
    pub fn players(&self) -> usize {
        self.defaults.bindings.len()
    }

    /// Whether these are the settings of an online match.
    #[inline]
    pub fn is_match(&self) -> bool {
        !self.machines.is_empty()
    }

    /// The player's part of a screen that is split among all the players at their machine.
    pub fn viewport_of(&self, player: usize, screen: Vec2) -> Rect {
        let is_beside = |&other: &usize| self.machines.get(other) == self.machines.get(player);
        let (count, nth) =
            ((0..self.players()).filter(is_beside).count(), (0..player).filter(is_beside).count());
        let columns = count.saturating_sub(1).isqrt() + 1;
        let size = screen / vec2(columns as f32, count.div_ceil(columns).max(1) as f32);
        let min = size * vec2((nth % columns) as f32, (nth / columns) as f32);
        Rect { min, max: min + size }
    }

    /// Every action that the game has declared.
    pub fn actions(&self) -> impl Iterator<Item = &Button> {
        self.defaults.bindings[0].keys()
    }

    /// If the button is an action that the game has not declared, a message that says so.
    #[inline]
    pub fn unknown_action(&self, button: &Button) -> Option<String> {
        let name = button.action().filter(|_| !self.defaults.bindings[0].contains_key(button))?;
        Some(format!("no action is named \"{name}\". Declare it with `Game::action`."))
    }

    /// If a scene could never see the button go down, a message that says why.
    #[inline]
    pub fn unreadable_button(&self, button: &Button) -> Option<String> {
        if self.is_match() && matches!(button, Button::Key(_) | Button::Pad(_)) {
            return Some(format!(
                "a match cannot read {button}, since only actions, axes and the pointer cross the \
                 network. Bind it with `Game::action`."
            ));
        }
        self.unknown_action(button)
    }

    /// If the game has no such player, a message that says so.
    pub fn unknown_player(&self, player: usize) -> Option<String> {
        let count = self.players();
        (player >= count).then(|| {
            format!(
                "there is no player {player}. Players count from 0, and `Game::players` is {count}."
            )
        })
    }

    /// If the game has no such bus, a message that says so.
    pub fn unknown_bus(&self, bus: &str) -> Option<String> {
        (!self.defaults.volumes.contains_key(bus))
            .then(|| format!("no bus is named \"{bus}\". Declare it with `Game::bus`."))
    }

    /// The logical size of the screen in this window.
    #[inline]
    pub fn screen(&self, window: Window) -> UVec2 {
        screen_size(self.size, window.size, self.scaling)
    }

    /// Where the screen sits in this window.
    pub fn letterbox(&self, window: Window) -> Letterbox {
        Letterbox::fit(self.screen(window), window.size, self.scaling)
    }

    /// Whether cameras are drawn at whole pixels of the window, so that pixel art does not shimmer.
    #[inline]
    pub fn snaps_to_pixels(&self) -> bool {
        self.filter == Filter::Nearest || self.scaling == Scaling::Integer
    }
}

/// The window as the operating system describes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// In physical pixels.
    pub size: UVec2,
    /// Physical pixels per desktop pixel.
    pub dpi_scale: f32,
}

/// One running scene, seen from outside.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// game.with(|_: &mut Level, cx| cx.stack.push(Pause)).await?;
/// let level: &SceneInfo = &game.scenes()[0];
/// assert!(level.name == "level" && level.paused && level.visible);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneInfo {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: &'static str,
    /// The policy that it runs under.
    pub policy: Policy,
    /// Whether it is paused, for any reason but the whole game's pause.
    pub paused: bool,
    /// Whether it is drawn.
    pub visible: bool,
    /// Whether it lives outside the stack.
    pub global: bool,
    /// Whether it has stalled, and frames go on without it.
    pub late: bool,
}

/// Makes the [`SceneInfo`] of a scene that is on the stack, is not paused and is drawn.
pub fn scene_info(id: SceneId, name: &'static str, policy: Policy) -> SceneInfo {
    SceneInfo { id, name, policy, paused: false, visible: true, global: false, late: false }
}

/// The game's shared state, one value per type.
pub type SharedValues = BTreeMap<TypeId, Arc<dyn SharedValue>>;

/// One shared value of any type.
pub trait SharedValue: Any + Send + Sync {
    /// The name of its type in a save.
    fn name(&self) -> String;
    /// Clones the value, so that the clone can be changed while scenes still hold the original.
    fn copy(&self) -> Box<dyn SharedValue>;
    /// Writes the value.
    fn write(&self, tape: &mut Tape) -> Result<(), ValueError>;
    /// Reads another value of its type.
    fn read(&self, json: &Json) -> Result<Arc<dyn SharedValue>, ValueError>;
}

impl<T: Data + Clone> SharedValue for T {
    fn name(&self) -> String {
        value::name_of::<T>()
    }

    fn copy(&self) -> Box<dyn SharedValue> {
        Box::new(self.clone())
    }

    fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.write(self)
    }

    fn read(&self, json: &Json) -> Result<Arc<dyn SharedValue>, ValueError> {
        Ok(Arc::new(value::from_json::<T>(json)?))
    }
}

impl fmt::Debug for dyn SharedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}
