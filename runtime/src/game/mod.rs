//! [`Game`], the builder that a program describes its game with.

mod assets;
mod declared_bindings;
mod faults;
mod history;
mod input;
mod online;
mod saves;
mod theme;
mod window;

use std::{any::TypeId, process::ExitCode, sync::Arc};

use glam::UVec2;
use greenroom_protocol::{Color, Data, Theme, Ticks, value};
use greenroom_scenes::{
    ReadyScene,
    api::{AnyScene, Font, Plugin, Scene, Texture},
};

use self::declared_bindings::DeclaredBindings;
use crate::{
    config::Config,
    coordinator::GameStart,
    error::Error,
    format::SaveFormat,
    headless::Headless,
    launch,
    session::{Options, Setup},
};

const MAX_SIDE: u32 = 16_384;
const MOST_WORKERS: usize = 1_024;

/// A game's settings and scenes. A bad setting is reported when the game starts.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Title;
/// # impl Scene for Title { const NAME: &str = "title"; }
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let game = Game::new("quest")
///     .size(640, 360)
///     .action("jump", [Key::Space, Key::W])
///     .scene::<Title>()
///     .scene::<Level>();
///
/// // `main` would end with `game.run(Title)`.
/// assert_eq!(game.headless(Title).await?.stack(), ["title"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[must_use = "end it with `run` or `headless`"]
pub struct Game {
    config: Config,
    bindings: DeclaredBindings,
    globals: Vec<ReadyScene>,
    launch: launch::Launch,
    options: Options,
    collect_faults: bool,
    /// The message about the first invalid setting. It is reported when the game starts.
    first_error: Option<String>,
}

impl Game {
    /// The name marks the game's saves and names their folder. It is also the default [title](Self::title).
    pub fn new(name: &str) -> Self {
        crate::platform::on_fatal_panic(crate::executor::describe_fatal_panic);
        Self {
            config: Config::new(name),
            bindings: DeclaredBindings::default(),
            globals: Vec::new(),
            launch: launch::Launch::default(),
            options: Options::default(),
            collect_faults: false,
            first_error: None,
        }
    }

    /// The logical size in pixels, which is [scaled](Self::scaling) into the window. The default is 960 × 540.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.config.settings.size = UVec2::new(width, height);
        let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
        self.check(fits, || format!("the size is {width} × {height}. Give 1 to {MAX_SIDE}."))
    }

    /// The colour behind every scene.
    #[doc(alias = "background")]
    pub fn backdrop(mut self, color: Color) -> Self {
        self.config.background = color;
        self
    }

    /// What every scene's widgets look like. Its font and skins are loaded before the first scene.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.first_error = self.first_error.or(theme::theme_error(&theme));
        if let Some(path) = &theme.font {
            self = self.preload::<Font>(path);
        }
        for skin in theme.panel_skin.iter().chain(&theme.control_skin) {
            self = self.preload::<Texture>(&skin.path);
        }
        self.config.settings.theme = Arc::new(theme);
        self
    }

    /// Adds a font from the asset folder, for the characters that a text's own font lacks. Fonts are
    /// tried in the order that they were added. They are loaded before the first scene starts.
    pub fn fallback_font(mut self, path: &str) -> Self {
        self.config.settings.fallback_fonts.push(path.into());
        self.preload::<Font>(path)
    }

    /// Seeds every scene's RNG. The default is 0 without a window, and differs each time with one.
    pub fn seed(mut self, seed: u64) -> Self {
        self.config.settings.seed = seed;
        self.launch.has_seed = true;
        self
    }

    /// How many threads run scenes. It never changes the result. The default is the cores plus two.
    /// One scene can use as many, up to the number of cores, to paint and for [`World::par_each`](crate::World::par_each).
    ///
    /// With 0 they run one after another on the thread that runs the frames. Nothing can then
    /// interrupt a scene that does not return, and a background scene holds up its frame.
    pub fn workers(mut self, count: usize) -> Self {
        self.config.workers = Some(count);
        let fits = count <= MOST_WORKERS;
        self.check(fits, || format!("the number of workers is {count}. Give 0 to {MOST_WORKERS}."))
    }

    /// The length of a fixed step in seconds. The default is 1/60.
    pub fn fixed_step(mut self, seconds: f32) -> Self {
        self.config.settings.step = Ticks::from_secs(seconds);
        self.check_duration("the fixed step", seconds)
    }

    /// The most real time that one frame counts for. The default is 0.1 s.
    pub fn max_dt(mut self, seconds: f32) -> Self {
        self.config.frame_limits.max_dt = Ticks::from_secs(seconds);
        self.check_duration("`max_dt`", seconds)
    }

    /// The most fixed steps in one frame. The default is 6.
    pub fn max_steps(mut self, steps: u32) -> Self {
        self.config.frame_limits.max_steps = steps;
        self.check(steps > 0, || "`max_steps` is 0. Give 1 or more.".into())
    }

    /// How many of the steps that a long frame could not run are left for later frames. The default
    /// is 0: they are dropped, and the game slows down in place of catching up.
    pub fn carry_steps(mut self, steps: u32) -> Self {
        self.config.frame_limits.carried_steps = steps;
        self
    }

    /// Whether the stack's scenes pause while the window is not focused. The default is no.
    pub fn pause_on_blur(mut self, pause: bool) -> Self {
        self.config.pause_on_blur = pause;
        self
    }

    /// Whether F1 opens the debug overlay, and F4 the inspector if the game is built with it.
    /// The default is yes.
    pub fn debug_overlay(mut self, available: bool) -> Self {
        self.config.debug_overlay = available;
        self
    }

    /// Adds a bus for sounds, beside "music", "effects" and "master", with a volume of its own.
    pub fn bus(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.config.settings.defaults).volumes.insert(name.into(), 1.0);
        self
    }

    /// Lets a save bring this scene back, and lets it be started by name.
    pub fn scene<S: Scene>(mut self) -> Self {
        let clash = self.config.scene_types.add::<S>().err();
        self.first_error = self.first_error.or(clash);
        self
    }

    /// Starts a scene outside the stack. It lives through every change, is drawn on top, blocks
    /// nothing and always gets input.
    pub fn global<S: Scene>(mut self, scene: S) -> Self {
        self.globals.retain(|other| other.scene_type.name != S::NAME);
        self.globals.push(ReadyScene::new(scene));
        self.scene::<S>()
    }

    /// Wires a plugin into every scene.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.config.plugins.add(plugin);
        self
    }

    /// Adds a value that outlives scenes, for `cx.shared`. There is one of each type.
    pub fn shared<T: Data + Clone>(mut self, initial: T) -> Self {
        let name = value::name_of::<T>();
        self.config.shared.insert(TypeId::of::<T>(), Arc::new(initial));
        let is_alone = self.config.shared.values().filter(|it| it.name() == name).count() == 1;
        self.check(is_alone, || {
            format!("two shared types are named `{name}`. Give one `#[serde(rename)]`.")
        })
    }

    /// Has [`Game::run`] read the standard flags from the command line. `--help` lists them.
    pub fn standard_flags(mut self) -> Self {
        self.launch.reads_flags = true;
        self
    }

    /// With the standard flags, giving this scene's name on the command line starts the game there.
    pub fn entry_point<S: Scene>(mut self, scene: S) -> Self {
        self.launch.entry_points.push(ReadyScene::new(scene));
        self.scene::<S>()
    }

    /// [`Headless`] mixes each frame's sound, and keeps it for [`Headless::take_samples`].
    #[cfg(feature = "sound")]
    pub fn capture_sound(mut self) -> Self {
        self.options.speaker = crate::sound::Speaker::capturing();
        self
    }

    /// Opens the window and plays until quit. It prints a failure and returns its exit code.
    ///
    /// Call it once, on the main thread. In a browser it returns at once, and the game goes on.
    pub fn run(mut self, first: impl Into<AnyScene>) -> ExitCode {
        let launch = std::mem::take(&mut self.launch);
        launch::run(launch, self.setup(first.into()))
    }

    /// The same game with no window, stepped by hand. `first` has entered and had no update yet.
    ///
    /// It needs nothing of the caller's runtime, so any will do.
    pub async fn headless(self, first: impl Into<AnyScene>) -> Result<Headless, Error> {
        let collect_faults = self.collect_faults;
        Headless::start(self.setup(first.into())?, collect_faults).await
    }

    fn setup(self, first: AnyScene) -> Result<Setup, Error> {
        let Self { mut config, bindings, globals, options, first_error, .. } = self;
        let first_error = first_error.or(bindings.apply(&mut config.settings).err());
        let SaveFormat { version, migrations, data, .. } = &config.format;
        let last_migration = migrations.keys().chain(data.migrations.keys()).max();
        let unreachable = last_migration.filter(|&from| from >= version).map(|from| {
            format!("there is a migration from version {from}, but the game has version {version}. Raise `Game::version`.")
        });
        let first =
            first_error.or(unreachable).map_or_else(|| config.scene_types.resolve(first), Err);
        let first = first.map_err(|why| Error::invalid(format!("cannot start the game: {why}")))?;
        Ok(Setup { start: GameStart { config, globals, first }, options })
    }

    fn check_duration(self, what: &str, seconds: f32) -> Self {
        let fits = (0.0001..=3600.0).contains(&seconds);
        self.check(fits, || format!("{what} is {seconds} s. Give 0.0001 to 3600."))
    }

    /// Records `message` unless the setting is valid, or an earlier setting was already invalid.
    fn check(mut self, is_valid: bool, message: impl FnOnce() -> String) -> Self {
        self.first_error = self.first_error.or_else(|| (!is_valid).then(message));
        self
    }
}
