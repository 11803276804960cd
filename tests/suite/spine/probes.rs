//! Scenes with no code of their own. They note each hook, and run what a test has cued for it.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex},
};

use greenroom::{Target, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Log, Outcome, game};

pub(crate) const NOTHING: [&str; 0] = [];

/// Lets closures share a table.
pub(crate) type Deed = fn(&mut Cx);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hook {
    Enter,
    Pause,
    Resume,
    Exit,
    FixedUpdate,
    Update,
    /// The listener for Space.
    Press,
    /// The listener for a [`Letter`].
    Mail,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Letter(pub(crate) u32);

macro_rules! probes {
    ($($scene:ident $name:literal $policy:ident $({ $choice:item })?,)*) => {
        $(
            #[derive(Serialize, Deserialize)]
            pub(crate) struct $scene;

            impl Scene for $scene {
                const NAME: &str = $name;
                const POLICY: Policy = Policy::$policy;
                $($choice)?

                fn wire(wire: &mut Wire<Self>) {
                    if !Self::BACKGROUND {
                        wire.on_press(Key::Space, |_, cx| note(cx, Hook::Press, ""));
                    }
                    wire.on(|_, cx, letter: &Letter| note(cx, Hook::Mail, &letter.0.to_string()));
                }

                probes!(@hooks enter Enter fixed_update FixedUpdate update Update);
                probes!(@hooks pause Pause resume Resume);

                fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
                    note(cx, Hook::Exit, &format!("{:?} {:?}", exit.reason, exit.next));
                }

                fn view(&self, _: &Cx, view: &mut View<Self>) {
                    view.text($name);
                }
            }
        )*

        fn with_probes(game: Game) -> Game {
            game $(.scene::<$scene>())*
        }
    };
    (@hooks $($method:ident $hook:ident)*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            note(cx, Hook::$hook, "");
        }
    )*};
}

probes! {
    Level "level" SCREEN,
    Title "title" SCREEN,
    Ending "ending" SCREEN,
    Menu "menu" MODAL,
    Dialog "dialog" MODAL,
    Hud "hud" ALONGSIDE,
    Music "music" ALONGSIDE,
    Banner "banner" OVERLAY,
    Phoenix "phoenix" ALONGSIDE { const ON_PANIC: OnPanic = OnPanic::RESTART; },
    Quitter "quitter" ALONGSIDE { const ON_PANIC: OnPanic = OnPanic::STOP; },
    Weather "weather" ALONGSIDE { const BACKGROUND: bool = true; },
}

struct Note {
    id: SceneId,
    name: &'static str,
    hook: Hook,
    detail: String,
}

struct Cue {
    scene: Target,
    hook: Hook,
    repeats: bool,
    action: Arc<dyn Fn(&mut Cx) + Send + Sync>,
}

/// Reaches the probes as shared state, so that they can be unit structs.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Journal {
    #[serde(skip)]
    lifecycle: Log,
    #[serde(skip)]
    notes: Arc<Mutex<Vec<Note>>>,
    #[serde(skip)]
    cues: Arc<Mutex<Vec<Cue>>>,
}

fn is_meant(scene: &Target, id: SceneId, name: &str) -> bool {
    *scene == id.into() || *scene == name.into()
}

fn note(cx: &mut Cx, hook: Hook, detail: &str) {
    let Some(journal) = cx.shared.get::<Journal>().cloned() else { return };
    let (id, name) = (cx.stack.me(), cx.stack.name());
    if matches!(hook, Hook::Enter | Hook::Pause | Hook::Resume | Hook::Exit) {
        journal.lifecycle.add(format!("{hook:?} {name}").to_lowercase());
    }
    journal.notes.lock().unwrap().push(Note { id, name, hook, detail: detail.into() });

    // Taken out first, since an action may panic or wait for another scene.
    let mut due = Vec::new();
    journal.cues.lock().unwrap().retain(|cue| {
        let is_due = cue.hook == hook && is_meant(&cue.scene, id, name);
        due.extend(is_due.then(|| cue.action.clone()));
        cue.repeats || !is_due
    });
    due.iter().for_each(|action| action(cx));
}

/// What a hook has read, once for each call.
pub(crate) struct Readings<T>(Arc<Mutex<Vec<T>>>);

impl<T> Readings<T> {
    pub(crate) fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// Who did what in one frame, bottom to top.
#[derive(Debug, PartialEq)]
pub(crate) struct Parts {
    pub(crate) drawn: Vec<String>,
    pub(crate) updated: Vec<&'static str>,
    pub(crate) got_input: Vec<&'static str>,
}

/// A game of probes.
pub(crate) struct Play {
    game: Headless,
    journal: Journal,
}

impl Play {
    pub(crate) async fn start(game: Game, first: impl Into<AnyScene>) -> Result<Self, Error> {
        let journal = Journal::default();
        let game = with_probes(game).shared(journal.clone()).headless(first).await?;
        Ok(Self { game, journal })
    }

    /// A [`Level`] with these scenes pushed on it. The hooks so far are forgotten.
    pub(crate) async fn level_under(above: &[&'static str]) -> Result<Self, Error> {
        Self::stacked(game(), above).await
    }

    pub(crate) async fn stacked(game: Game, above: &[&'static str]) -> Result<Self, Error> {
        let mut play = Self::start(game, Level).await?;
        for &name in above {
            play.in_level(move |cx| cx.stack.push(AnyScene::named(name, ()))).await?;
        }
        play.hooks();
        Ok(play)
    }

    /// Runs `f` in the [`Level`] between frames, paused or not.
    pub(crate) async fn in_level<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(|_: &mut Level, cx| f(cx)).await
    }

    /// Plays one frame, with `f` as this scene's `update`.
    pub(crate) async fn act<R>(
        &mut self,
        scene: &str,
        f: impl Fn(&mut Cx) -> R + Send + Sync + 'static,
    ) -> Outcome {
        self.once(scene, Hook::Update, f);
        self.step(1).await
    }

    pub(crate) fn once<R>(
        &self,
        scene: impl Into<Target>,
        hook: Hook,
        f: impl Fn(&mut Cx) -> R + Send + Sync + 'static,
    ) {
        let action = Arc::new(move |cx: &mut Cx| drop(f(cx)));
        let cue = Cue { scene: scene.into(), hook, repeats: false, action };
        self.journal.cues.lock().unwrap().push(cue);
    }

    /// Runs `f` in each later call of this hook.
    pub(crate) fn always<T: Send + 'static>(
        &self,
        scene: &str,
        hook: Hook,
        f: impl Fn(&mut Cx) -> T + Send + Sync + 'static,
    ) -> Readings<T> {
        let readings = Readings(Arc::default());
        let list = readings.0.clone();
        let action = Arc::new(move |cx: &mut Cx| {
            let reading = f(cx);
            list.lock().unwrap().push(reading);
        });
        let cue = Cue { scene: scene.into(), hook, repeats: true, action };
        self.journal.cues.lock().unwrap().push(cue);
        readings
    }

    /// Each `enter`, `pause`, `resume` and `exit` since the last call.
    pub(crate) fn hooks(&self) -> Vec<String> {
        self.journal.lifecycle.take()
    }

    /// One line for each call of this hook since it was last asked for: a letter's number, or why
    /// the scene exited.
    pub(crate) fn calls(&self, scene: impl Into<Target>, hook: Hook) -> Vec<String> {
        let (scene, mut notes) = (scene.into(), self.journal.notes.lock().unwrap());
        let wanted = |it: &mut Note| it.hook == hook && is_meant(&scene, it.id, it.name);
        notes.extract_if(.., wanted).map(|note| note.detail).collect()
    }

    /// The id of the scene in each call of this hook since it was last asked for, sorted.
    pub(crate) fn callers(&self, hook: Hook) -> Vec<SceneId> {
        let mut notes = self.journal.notes.lock().unwrap();
        let mut ids: Vec<_> = notes.extract_if(.., |it| it.hook == hook).map(|it| it.id).collect();
        ids.sort();
        ids
    }

    /// Taps Space, and tells who took part in that frame.
    pub(crate) async fn parts(&mut self) -> Result<Parts, Error> {
        let (scenes, hooks) = (self.scenes().to_vec(), [Hook::Update, Hook::Press]);
        let _earlier = hooks.map(|hook| self.callers(hook));
        self.tap(Key::Space).await?;
        let [updated, got_input] = hooks.map(|hook| {
            let called = |id| self.calls(id, hook).len();
            scenes.iter().flat_map(|scene| vec![scene.name; called(scene.id)]).collect()
        });
        Ok(Parts { drawn: self.texts(), updated, got_input })
    }
}

impl Deref for Play {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        &self.game
    }
}

impl DerefMut for Play {
    fn deref_mut(&mut self) -> &mut Headless {
        &mut self.game
    }
}
