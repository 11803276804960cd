use std::{any::TypeId, marker::PhantomData, panic::Location};

use greenroom_protocol::{Button, Data, online::Command, value};
use hecs::Entity;

use super::{
    behaviour::{self, Behaviour},
    wiring::{self, Owner, Phase, PressListener, Scope, Wiring},
};
use crate::{
    cx::{
        Cx,
        timers::{SavedScript, ScriptType},
    },
    kit::read_component,
    util::Ignored,
    world::{Bundle, World},
};

/// Where a scene or a plugin declares its listeners. They last as long as the scene.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Level(u32);
/// #[derive(Serialize, Deserialize)]
/// struct Scored(u32);
///
/// impl Scene for Level {
///     const NAME: &str = "level";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on_press(Key::Space, |_, cx| cx.events.emit(Scored(10)));
///         wire.on(|level, _, scored: &Scored| level.0 += scored.0);
///     }
/// }
///
/// let mut game = Game::new("points").headless(Level(0)).await?;
/// game.tap(Key::Space).await?;
/// assert_eq!(game.with(|level: &mut Level, _| level.0).await?, 10);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Wire<S> {
    wiring: Wiring,
    owner: Owner,
    value: PhantomData<fn(S)>,
}

impl<S: 'static> Wire<S> {
    pub(crate) fn collect(wiring: &mut Wiring, owner: Owner, wire: fn(&mut Self)) {
        let mut collecting = Self { wiring: std::mem::take(wiring), owner, value: PhantomData };
        wire(&mut collecting);
        *wiring = collecting.wiring;
    }

    /// Makes these component and event types known to loads: `wire.saves::<(Coin, Door)>()`.
    ///
    /// Built-in types, and every type that a listener or a behaviour mentions, are known already.
    /// A save that would hold any other type is refused.
    pub fn saves<B: Bundle>(&mut self) {
        B::register(&mut self.wiring.registered_types);
    }

    /// Does what [`Wire::saves`] does for one component type, and has snapshots clone it. That is
    /// quicker than serialising it, and keeps its `#[serde(skip)]` fields.
    pub fn clones<T: Data + Clone>(&mut self) {
        self.wiring.registered_types.add::<T>();
        self.wiring.cloned_types.add::<T>();
    }

    /// Makes a type of script known to loads.
    pub fn saved_script<T: SavedScript>(&mut self) {
        self.wiring.registered_types.add::<T>();
        self.wiring.scripts.push(ScriptType::of::<T>());
    }

    /// Runs the hooks and listeners of `B` for every entity that has one.
    pub fn behaviour<B: Behaviour>(&mut self) {
        behaviour::add::<B>(&mut self.wiring);
    }

    /// Gives each of a map's objects of this class a `T`, which is read from its properties.
    pub fn object<T: Data>(&mut self, class: &str) {
        self.wiring.registered_types.add::<T>();
        self.wiring.objects.push((class.into(), read_component::<T>));
    }

    /// Listens for an event on the scene: one that it emits, mail, or one of the engine's.
    #[track_caller]
    pub fn on<E: Data, R: Ignored>(
        &mut self,
        f: impl Fn(&mut S, &mut Cx, &E) -> R + Send + 'static,
    ) {
        self.wiring.unchecked_scene_events.push((TypeId::of::<E>(), Location::caller()));
        self.listen(Scope::Scene, move |owner, cx, _, event| f(owner, cx, event));
    }

    /// Listens for one type of [command](crate::api::Players::command), and is given its player.
    #[track_caller]
    pub fn on_command<T: Data, R: Ignored>(
        &mut self,
        f: impl Fn(&mut S, &mut Cx, usize, &T) -> R + Send + 'static,
    ) {
        let kind = value::name_of::<T>();
        self.on(move |owner, cx, command: &Command| {
            // A command may come from another machine, so one that does not fit is only dropped.
            if command.kind == kind
                && let Ok(value) = value::from_json(&command.value)
            {
                f(owner, cx, command.player, &value);
            }
        });
    }

    /// Listens for an event on any entity, such as [`Added`](crate::api::Added).
    pub fn on_entity<E: Data, R: Ignored>(
        &mut self,
        f: impl Fn(&mut S, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.listen(Scope::Entity(|_, _| true), f);
    }

    /// The listener that follows hears every entity, present or future, that has this component.
    pub fn tagged<Tag: Data>(&mut self) -> Tagged<'_, S> {
        self.wiring.registered_types.add::<Tag>();
        Tagged { wire: self, has_tag: World::has::<Tag> }
    }

    /// Runs when the button goes down, if this scene gets input.
    #[track_caller]
    pub fn on_press<R: Ignored>(
        &mut self,
        button: impl Into<Button>,
        f: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) {
        self.press(button.into(), false, wiring::owner_callback(f));
    }

    /// The listener that follows also runs while the whole game is paused.
    pub fn while_paused(&mut self) -> WhilePaused<'_, S> {
        WhilePaused(self)
    }

    /// Runs at this point of each frame.
    pub fn at<R: Ignored>(
        &mut self,
        phase: Phase,
        f: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) {
        self.wiring.phases.push((phase, self.owner, wiring::owner_callback(f)));
    }

    fn listen<E: Data, R>(
        &mut self,
        scope: Scope,
        f: impl Fn(&mut S, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.wiring.listen(self.owner, scope, move |owner, cx, entity, event| {
            if let Some(owner) = owner.downcast_mut() {
                f(owner, cx, entity, event);
            }
        });
    }

    #[track_caller]
    fn press(&mut self, button: Button, while_paused: bool, callback: wiring::OwnerCallback) {
        let (owner, site) = (self.owner, Location::caller());
        self.wiring.press_listeners.push(PressListener {
            button,
            while_paused,
            owner,
            callback,
            site,
        });
    }
}

/// Declares a listener that also runs while the game is paused. See [`Wire::while_paused`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     // A plain listener could pause the game, but not start it again.
///     wire.while_paused().on_press(Key::P, |_, cx| cx.game.set_paused(!cx.game.is_paused()));
/// }
/// # }
/// # for _ in 0..2 { block_on(game.tap(Key::P)).unwrap(); level(&mut game); }
/// # assert!(!block_on(game.with(|_: &mut Level, cx| cx.game.is_paused())).unwrap());
/// ```
#[must_use = "end it with `on_press`"]
pub struct WhilePaused<'a, S>(&'a mut Wire<S>);

impl<S: 'static> WhilePaused<'_, S> {
    /// Runs when the button goes down, whether or not the game is paused.
    #[track_caller]
    pub fn on_press<R: Ignored>(
        self,
        button: impl Into<Button>,
        f: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
    ) {
        self.0.press(button.into(), true, wiring::owner_callback(f));
    }
}

/// Declares a listener for the entities that have a component. See [`Wire::tagged`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, _, _, _: &Died| level.message = "Game over".into());
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let hero = cx.world.spawn((Hero, Health::new(1.0)));
///     cx.hurt(hero, 1.0);
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Game over");
/// ```
#[must_use = "end it with `on`"]
pub struct Tagged<'a, S> {
    wire: &'a mut Wire<S>,
    has_tag: fn(&World, Entity) -> bool,
}

impl<S: 'static> Tagged<'_, S> {
    /// Listens for an event on the entities that have the tag when it is delivered.
    pub fn on<E: Data, R: Ignored>(
        self,
        f: impl Fn(&mut S, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.wire.listen(Scope::Entity(self.has_tag), f);
    }
}
