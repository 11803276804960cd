//! The settings that a [`Game`](crate::Game) was given, once they have been checked.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use glam::UVec2;
use greenroom_protocol::{
    BindingTable, Color, Cursor, Limits, Preferences, Scaling, Settings, SharedValues, Ticks,
    draw::Filter,
    sound::{EFFECTS_BUS, MASTER_BUS, MUSIC_BUS},
};
use greenroom_scenes::{Plugins, SceneTypes, SerializedScene};

use crate::format::{DataFormat, SaveFormat};

#[derive(Clone)]
pub(crate) struct Config {
    /// The game's name, version and migrations.
    pub(crate) format: SaveFormat,
    pub(crate) settings: Settings,
    pub(crate) background: Color,
    pub(crate) window: WindowConfig,
    pub(crate) frame_limits: FrameLimits,
    /// The number of worker threads. None stands for the default, and 0 runs scenes inline.
    pub(crate) workers: Option<usize>,
    pub(crate) stalls: StallLimits,
    pub(crate) history: HistoryLimits,
    pub(crate) pause_on_blur: bool,
    pub(crate) debug_overlay: bool,
    pub(crate) scene_types: SceneTypes,
    pub(crate) plugins: Plugins,
    pub(crate) shared: SharedValues,
    /// The global scenes that the game has started with.
    pub(crate) globals: Vec<SerializedScene>,
    /// Whether faults and warnings that no subscriber takes go to standard error.
    pub(crate) prints_warnings: bool,
}

/// How the window looks at first.
#[derive(Clone, Default)]
pub(crate) struct WindowConfig {
    pub(crate) title: String,
    /// The icon's path in the asset folder.
    pub(crate) icon: Option<Arc<str>>,
    pub(crate) cursor: Cursor,
}

/// Limits on how much the game catches up after a long frame.
#[derive(Clone, Copy)]
pub(crate) struct FrameLimits {
    pub(crate) max_dt: Ticks,
    pub(crate) max_steps: u32,
    /// How many of the fixed steps that a frame could not run are left for later frames.
    pub(crate) carried_steps: u32,
}

/// How long a scene may spend on one message before it counts as late, and before it is removed.
#[derive(Clone, Copy)]
pub(crate) struct StallLimits {
    pub(crate) late: Duration,
    pub(crate) remove: Duration,
}

/// How much of its past the game keeps.
#[derive(Clone, Copy)]
pub(crate) struct HistoryLimits {
    /// None if it keeps none.
    pub(crate) length: Option<Ticks>,
    pub(crate) most_bytes: usize,
}

impl Config {
    pub(crate) fn new(name: &str) -> Self {
        let (size, step) = (UVec2::new(960, 540), Ticks::from_secs(1.0 / 60.0));
        Self {
            format: SaveFormat {
                game: name.into(),
                version: 1,
                migrations: BTreeMap::new(),
                data: DataFormat::default(),
            },
            settings: Settings {
                size,
                seed: 0,
                step,
                dead_zone: 0.15,
                scaling: Scaling::default(),
                filter: Filter::default(),
                defaults: Arc::new(Preferences {
                    vsync: true,
                    volumes: [MASTER_BUS, MUSIC_BUS, EFFECTS_BUS]
                        .map(|bus| (bus.into(), 1.0))
                        .into(),
                    bindings: vec![BindingTable::new()],
                    ..Preferences::default()
                }),
                theme: Arc::default(),
                fallback_fonts: Vec::new(),
                limits: Limits::default(),
                machines: Vec::new(),
            },
            background: Color::hex(0x0e1020),
            window: WindowConfig { title: name.into(), ..WindowConfig::default() },
            frame_limits: FrameLimits {
                max_dt: Ticks::from_secs(0.1),
                max_steps: 6,
                carried_steps: 0,
            },
            workers: None,
            stalls: StallLimits {
                late: Duration::from_millis(250),
                remove: Duration::from_secs(10),
            },
            history: HistoryLimits { length: None, most_bytes: 256 << 20 },
            pause_on_blur: false,
            debug_overlay: true,
            scene_types: SceneTypes::default(),
            plugins: Plugins::default(),
            shared: SharedValues::new(),
            globals: Vec::new(),
            prints_warnings: false,
        }
    }
}
