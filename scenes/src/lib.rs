//! The inside of one greenroom scene. It is synchronous, and knows no files and no wall clock.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.

#[macro_use]
mod doc_example;

mod any_scene;
mod assets;
mod behaviour;
mod camera;
mod contain;
mod cx;
mod empty_hooks;
mod events;
mod ignored;
mod input;
mod instance;
mod kit;
mod lerp;
mod link;
mod looks;
mod mail_trace;
mod on_panic;
mod outbox;
mod paint;
mod physics;
mod plugin;
mod prefetch;
mod remote;
mod rng;
mod scene;
mod scene_effects;
mod scene_types;
mod schedule;
mod time;
mod ui;
mod wire;
mod wiring;
mod world;

/// What games use. `greenroom` exports all of it.
pub mod api {
    pub use hecs::{Entity, Query, QueryShared, With, Without};

    pub use crate::{
        any_scene::AnyScene,
        assets::{AssetLoaded, AssetState, Assets, Bytes, Font, Handle, JsonFile, Sound, Texture},
        behaviour::{Behaviour, BehaviourWire},
        camera::Camera,
        cx::Cx,
        events::{Added, Clicked, Destroyed, Events, HoverEnded, HoverStarted, ListenerId},
        ignored::Ignored,
        input::Input,
        kit::*,
        lerp::Lerp,
        looks::*,
        on_panic::OnPanic,
        physics::{
            Body, Collided, Collider, Hit, Joint, JointId, Landed, Physics, Probe, Separated,
            Touching,
        },
        plugin::Plugin,
        remote::{Audio, GameControl, NewSave, NewSound, Request, Saves, Shared, Stack, Tasks},
        rng::{Rng, Sample},
        scene::Scene,
        scene_effects::SceneEffects,
        schedule::{Ease, NewTimer, NewTween, Script, TimerId, Timers},
        time::{EffectId, NewEffect, Time},
        ui::*,
        wire::{Tagged, WhilePaused, Wire},
        wiring::Phase,
        world::{Bundle, Name, Row, Transform, World},
    };
}

pub use any_scene::name_of_scene;
pub use assets::key_of;
pub use contain::contain;
pub use instance::SceneInstance;
pub use on_panic::{PanicAction, PanicRule};
pub use plugin::Plugins;
pub use scene_types::{ReadyScene, SceneType, SceneTypes, SerializedScene};
