//! The harness of the scene tests: a scene that logs its events, and components that tests put in
//! it.

use std::ops::{Deref, DerefMut};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Log, Outcome, game};

pub(super) const NOTHING: [&str; 0] = [];
pub(super) const CENTER: Vec2 = vec2(480.0, 270.0);

/// An event that the [`Lab`] logs. The line is the text itself if the event was emitted on the
/// scene, and "name: text" if on an entity.
#[derive(Serialize, Deserialize)]
pub(super) struct Note(pub(super) String);

pub(super) fn note(text: impl Into<String>) -> Note {
    Note(text.into())
}

/// A tag. The [`Lab`] logs the engine's events on the entities that have it.
#[derive(Serialize, Deserialize)]
pub(super) struct Watched;

/// Keeps the dt of its entity's last update and last fixed update.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stopwatch {
    pub(super) frame: f32,
    pub(super) step: f32,
}

impl Behaviour for Stopwatch {
    fn fixed_update(&mut self, cx: &mut Cx, _: Entity) {
        self.step = cx.time.dt();
    }

    fn update(&mut self, cx: &mut Cx, _: Entity) {
        self.frame = cx.time.dt();
    }
}

/// Logs its hooks under its entity's name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tracer {
    #[serde(skip)]
    log: Log,
}

impl Behaviour for Tracer {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        self.log.add(format!("update {}", name(cx, me)));
    }

    fn destroyed(&mut self, cx: &mut Cx, me: Entity) {
        self.log.add(format!("cleanup {}", name(cx, me)));
    }
}

type Callback = Box<dyn FnOnce(&mut Cx) + Send>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lab {
    #[serde(skip)]
    pub(super) log: Log,
    #[serde(skip)]
    next_update: Option<Callback>,
}

impl Lab {
    fn log_watched<E: Data>(wire: &mut Wire<Self>, describe: fn(&E) -> String) {
        wire.tagged::<Watched>().on(move |lab, cx, entity, event| {
            lab.log.add(format!("{} {}", name(cx, entity), describe(event)));
        });
    }
}

impl Scene for Lab {
    const NAME: &str = "lab";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Stopwatch>();
        wire.behaviour::<Tracer>();
        wire.on(|lab, _, Note(text)| lab.log.add(text));
        wire.on_entity(|lab, cx, entity, Note(text)| {
            lab.log.add(format!("{}: {text}", name(cx, entity)));
        });
        Self::log_watched(wire, |_: &Destroyed| "destroyed".into());
        Self::log_watched(wire, |hurt: &Hurt| format!("hurt {}", hurt.amount));
        Self::log_watched(wire, |healed: &Healed| format!("healed {}", healed.amount));
        Self::log_watched(wire, |_: &Died| "died".into());
        Self::log_watched(wire, |_: &LeftScreen| "left".into());
        Self::log_watched(wire, |_: &EnteredScreen| "entered".into());
        Self::log_watched(wire, |_: &HoverStarted| "hovered".into());
        Self::log_watched(wire, |_: &HoverEnded| "unhovered".into());
        Self::log_watched(wire, |click: &Clicked| format!("clicked {}", click.point.round()));
    }

    fn update(&mut self, cx: &mut Cx) {
        if let Some(callback) = self.next_update.take() {
            callback(cx);
        }
    }
}

/// A scene that pauses the scenes below it.
#[derive(Serialize, Deserialize)]
pub(super) struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";
    const POLICY: Policy = Policy::MODAL;
}

/// A game that runs a [`Lab`], with access to its log. It derefs to `Headless`.
pub(super) struct Harness {
    game: Headless,
    log: Log,
}

impl Harness {
    pub(super) async fn new() -> Result<Self, Error> {
        Self::start(game()).await
    }

    pub(super) async fn start(game: Game) -> Result<Self, Error> {
        let lab = Lab::default();
        Ok(Self { log: lab.log.clone(), game: game.headless(lab).await? })
    }

    /// Runs `f` in the scene, between frames. A failed assertion in it comes back as the error.
    pub(super) async fn cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.game.with(|_: &mut Lab, cx| f(cx)).await
    }

    /// Runs one frame, whose `update` calls `f`.
    pub(super) async fn in_update(&mut self, f: impl FnOnce(&mut Cx) + Send + 'static) -> Outcome {
        self.game.with(|lab: &mut Lab, _| lab.next_update = Some(Box::new(f))).await?;
        self.game.step(1).await
    }

    /// Spawns an entity with a name.
    pub(super) async fn spawn(
        &mut self,
        name: &'static str,
        components: impl greenroom::Bundle,
    ) -> Result<Entity, Error> {
        self.cx(move |cx| {
            let entity = cx.world.spawn(components);
            cx.world.insert(entity, Name::new(name));
            entity
        })
        .await
    }

    pub(super) async fn get<T: Data + Clone>(&mut self, id: Entity) -> Result<T, Error> {
        self.cx(move |cx| cx.world.get::<T>(id).expect("the component is there").clone()).await
    }

    /// Runs one frame of this length, and takes the log.
    pub(super) async fn run_frame(&mut self, seconds: f32) -> Result<Vec<String>, Error> {
        self.game.step_by(seconds).await?;
        Ok(self.take_log())
    }

    /// Runs this many frames of 0.1 s. Returns one string for each frame: its log lines, joined by
    /// spaces.
    pub(super) async fn run_tenths(&mut self, frames: usize) -> Result<Vec<String>, Error> {
        let mut each = Vec::new();
        for _ in 0..frames {
            each.push(self.run_frame(0.1).await?.join(" "));
        }
        Ok(each)
    }

    pub(super) fn take_log(&self) -> Vec<String> {
        self.log.take()
    }

    pub(super) fn log(&self) -> Log {
        self.log.clone()
    }

    pub(super) fn tracer(&self) -> Tracer {
        Tracer { log: self.log() }
    }

    /// Returns the bounds of each drawn item, back to front.
    pub(super) fn bounds(&self) -> Vec<Rect> {
        self.drawn().iter().map(|drawn| drawn.bounds).collect()
    }

    /// Returns the colour of each drawn item, back to front.
    pub(super) fn colors(&self) -> Vec<Color> {
        self.drawn().iter().map(|drawn| drawn.color).collect()
    }
}

impl Deref for Harness {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        &self.game
    }
}

impl DerefMut for Harness {
    fn deref_mut(&mut self) -> &mut Headless {
        &mut self.game
    }
}

pub(super) fn name(cx: &Cx, entity: Entity) -> &str {
    cx.world.get::<Name>(entity).map_or("?", Name::as_str)
}

/// A white square of 20 pixels.
pub(super) fn square() -> Shape {
    Shape::rect(20.0, 20.0)
}

pub(super) fn move_to(entity: Entity, x: f32, y: f32) -> impl FnOnce(&mut Cx) + Send {
    move |cx| cx.world.get_mut::<Transform>(entity).unwrap().pos = vec2(x, y)
}

#[track_caller]
pub(super) fn assert_close(actual: impl Into<f64>, expected: f64) {
    crate::support::assert_near(actual, expected, 1e-5);
}

#[track_caller]
pub(super) fn assert_at(actual: Vec2, expected: Vec2) {
    assert!(actual.abs_diff_eq(expected, 0.01), "{actual} is not at {expected}");
}
