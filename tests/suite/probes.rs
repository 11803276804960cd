//! Probes are scenes with no logic of their own. A probe records each hook that the engine calls,
//! and runs any closure that the test has scheduled for that hook.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex},
};

use greenroom::{Target, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Log, Outcome, game};

/// An empty list whose type is known, for `assert_eq!`.
pub(crate) const NOTHING: [&str; 0] = [];

/// Code to run in a scene. It is a function pointer so that one array can hold several closures.
pub(crate) type SceneFn = fn(&mut Cx);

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

/// The event that every probe listens for. Its number lets a test check the order of delivery.
#[derive(Serialize, Deserialize)]
pub(crate) struct Letter(pub(crate) u32);

/// Declares probe scenes, each from its type, its name, its policy and an optional extra constant.
macro_rules! probes {
    ($($scene:ident $name:literal $policy:ident $({ $setting:item })?,)*) => {
        $(
            #[derive(Serialize, Deserialize)]
            pub(crate) struct $scene;

            impl Scene for $scene {
                const NAME: &str = $name;
                const POLICY: Policy = Policy::$policy;
                $($setting)?

                fn wire(wire: &mut Wire<Self>) {
                    if !Self::BACKGROUND {
                        wire.on_press(Key::Space, |_, cx| on_hook(cx, Hook::Press, ""));
                    }
                    wire.on(|_, cx, letter: &Letter| on_hook(cx, Hook::Mail, &letter.0.to_string()));
                }

                probes!(@hooks enter Enter fixed_update FixedUpdate update Update);
                probes!(@hooks pause Pause resume Resume);

                fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
                    on_hook(cx, Hook::Exit, &format!("{:?} {:?}", exit.reason, exit.next));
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
            on_hook(cx, Hook::$hook, "");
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

struct HookCall {
    id: SceneId,
    name: &'static str,
    hook: Hook,
    detail: String,
}

struct ScheduledAction {
    scene: Target,
    hook: Hook,
    repeats: bool,
    action: Arc<dyn Fn(&mut Cx) + Send + Sync>,
}

/// What the probes have recorded and what they have yet to run. The probes reach it through
/// `cx.shared`, so that they can be unit structs.
#[derive(Clone, Default, Serialize, Deserialize)]
struct ProbeState {
    #[serde(skip)]
    lifecycle: Log,
    #[serde(skip)]
    calls: Arc<Mutex<Vec<HookCall>>>,
    #[serde(skip)]
    actions: Arc<Mutex<Vec<ScheduledAction>>>,
}

fn matches_target(scene: &Target, id: SceneId, name: &str) -> bool {
    *scene == id.into() || *scene == name.into()
}

/// Records the call, and runs the actions that are scheduled for this scene and hook.
fn on_hook(cx: &mut Cx, hook: Hook, detail: &str) {
    let Some(state) = cx.shared.get::<ProbeState>().cloned() else { return };
    let (id, name) = (cx.stack.me(), cx.stack.name());
    if matches!(hook, Hook::Enter | Hook::Pause | Hook::Resume | Hook::Exit) {
        state.lifecycle.add(format!("{hook:?} {name}").to_lowercase());
    }
    state.calls.lock().unwrap().push(HookCall { id, name, hook, detail: detail.into() });

    // The actions run after the lock is released, since one may panic or wait for another scene.
    let mut due = Vec::new();
    state.actions.lock().unwrap().retain(|scheduled| {
        let is_due = scheduled.hook == hook && matches_target(&scheduled.scene, id, name);
        due.extend(is_due.then(|| scheduled.action.clone()));
        scheduled.repeats || !is_due
    });
    due.iter().for_each(|action| action(cx));
}

/// The values that a closure given to [`ProbeGame::always`] has returned, one for each call.
pub(crate) struct Readings<T>(Arc<Mutex<Vec<T>>>);

impl<T> Readings<T> {
    pub(crate) fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// The names of the scenes that took part in one frame, from the bottom of the stack to the top.
#[derive(Debug, PartialEq)]
pub(crate) struct FrameActivity {
    pub(crate) drawn: Vec<String>,
    pub(crate) updated: Vec<&'static str>,
    pub(crate) got_input: Vec<&'static str>,
}

/// A headless game in which every probe is registered. It dereferences to [`Headless`].
pub(crate) struct ProbeGame {
    game: Headless,
    state: ProbeState,
}

impl ProbeGame {
    pub(crate) async fn start(game: Game, first: impl Into<AnyScene>) -> Result<Self, Error> {
        let state = ProbeState::default();
        let game = with_probes(game).shared(state.clone()).headless(first).await?;
        Ok(Self { game, state })
    }

    /// Starts the default test game as [`Self::stacked`] does.
    pub(crate) async fn level_under(above: &[&'static str]) -> Result<Self, Error> {
        Self::stacked(game(), above).await
    }

    /// Starts the game with a [`Level`], and pushes the named scenes on top of it. The hooks that
    /// this runs are left out of [`Self::take_hooks`].
    pub(crate) async fn stacked(game: Game, above: &[&'static str]) -> Result<Self, Error> {
        let mut game = Self::start(game, Level).await?;
        for &name in above {
            game.in_level(move |cx| cx.stack.push(AnyScene::named(name, ()))).await?;
        }
        game.take_hooks();
        Ok(game)
    }

    /// Runs `f` in the [`Level`] between frames, paused or not.
    pub(crate) async fn in_level<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(|_: &mut Level, cx| f(cx)).await
    }

    /// Plays one frame, with `f` as this scene's `update`.
    pub(crate) async fn step_with<R>(
        &mut self,
        scene: &str,
        f: impl Fn(&mut Cx) -> R + Send + Sync + 'static,
    ) -> Outcome {
        self.once(scene, Hook::Update, f);
        self.step(1).await
    }

    /// Runs `f` in the next call of this hook of this scene.
    pub(crate) fn once<R>(
        &self,
        scene: impl Into<Target>,
        hook: Hook,
        f: impl Fn(&mut Cx) -> R + Send + Sync + 'static,
    ) {
        let action = Arc::new(move |cx: &mut Cx| drop(f(cx)));
        let scheduled = ScheduledAction { scene: scene.into(), hook, repeats: false, action };
        self.state.actions.lock().unwrap().push(scheduled);
    }

    /// Runs `f` in each later call of this hook of this scene, and collects what it returns.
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
        let scheduled = ScheduledAction { scene: scene.into(), hook, repeats: true, action };
        self.state.actions.lock().unwrap().push(scheduled);
        readings
    }

    /// Removes and returns a line such as "enter level" for each recorded `enter`, `pause`,
    /// `resume` and `exit`.
    pub(crate) fn take_hooks(&self) -> Vec<String> {
        self.state.lifecycle.take()
    }

    /// Removes the recorded calls of this hook of this scene, and returns a line for each: the
    /// letter's number for mail, the reason and the next scene for an exit, and otherwise nothing.
    pub(crate) fn take_calls(&self, scene: impl Into<Target>, hook: Hook) -> Vec<String> {
        let (scene, mut calls) = (scene.into(), self.state.calls.lock().unwrap());
        let wanted = |it: &mut HookCall| it.hook == hook && matches_target(&scene, it.id, it.name);
        calls.extract_if(.., wanted).map(|call| call.detail).collect()
    }

    /// Removes the recorded calls of this hook, and returns the id of the scene of each, sorted.
    pub(crate) fn take_callers(&self, hook: Hook) -> Vec<SceneId> {
        let mut calls = self.state.calls.lock().unwrap();
        let mut ids: Vec<_> = calls.extract_if(.., |it| it.hook == hook).map(|it| it.id).collect();
        ids.sort();
        ids
    }

    /// Plays one frame in which Space is tapped, and returns which scenes took part in it.
    pub(crate) async fn probe_frame(&mut self) -> Result<FrameActivity, Error> {
        let (scenes, hooks) = (self.scenes().to_vec(), [Hook::Update, Hook::Press]);
        let _earlier = hooks.map(|hook| self.take_callers(hook));
        self.tap(Key::Space).await?;
        let [updated, got_input] = hooks.map(|hook| {
            let count_calls = |id| self.take_calls(id, hook).len();
            scenes.iter().flat_map(|scene| vec![scene.name; count_calls(scene.id)]).collect()
        });
        Ok(FrameActivity { drawn: self.texts(), updated, got_input })
    }
}

impl Deref for ProbeGame {
    type Target = Headless;

    fn deref(&self) -> &Headless {
        &self.game
    }
}

impl DerefMut for ProbeGame {
    fn deref_mut(&mut self) -> &mut Headless {
        &mut self.game
    }
}
