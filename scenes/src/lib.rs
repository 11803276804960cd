//! The inside of one greenroom scene. It is synchronous, and knows no files and no wall clock.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! Each row of modules imports only from its own row and those above it:
//!
//! | Modules | What they hold |
//! |---|---|
//! | `util`, `outbox` | Small helpers, and the queue of requests and faults for the runtime |
//! | `world`, `time`, `assets`, `camera`, `looks`, `map`, `physics` | The data of a scene |
//! | `text` | Fonts, and shaping text into glyphs |
//! | `paint` | Turning entities into a draw list |
//! | `cx` | `Cx`, with its events, timers, input and services |
//! | `ui`, `kit` | Views and ready-made components, whose code takes a `Cx` |
//! | `scene` | The traits that a game implements, and its wiring |
//! | `instance` | One running scene: the order of its frame, and its saved state |

#[macro_use(in_a_hook, in_a_scene, in_a_test)]
extern crate greenroom_protocol;

mod assets;
mod camera;
mod cx;
mod instance;
mod kit;
mod looks;
mod map;
mod outbox;
mod paint;
mod physics;
mod scene;
mod text;
mod time;
mod ui;
mod util;
mod world;

/// What games use. `greenroom` exports all of it.
pub mod api {
    pub use hecs::{Entity, Query, QueryShared, With, Without};

    pub use crate::util::math;
    pub use crate::{
        assets::{
            AssetLoaded, AssetState, Assets, Bytes, Font, GroupLoaded, Handle, JsonFile, MapFile,
            Shader, Sound, Texture,
        },
        camera::Camera,
        cx::{
            Added, Audio, Bindings, Cameras, Clicked, Cx, Destroyed, Events, GameControl,
            HoverEnded, HoverStarted, Input, ListenerId, NewMatch, NewSave, NewSound, Online,
            Players, Request, Rng, Sample, Saves, SceneEffects, Shared, Stack, Tasks,
            timers::{Ease, NewTimer, NewTween, SavedScript, Script, Steps, TimerId, Timers},
        },
        kit::*,
        looks::*,
        map::{
            MapLevel, MapObject, MapOpened, ObjectRef, ObjectShape, PathSearch, Selector, TileMap,
        },
        outbox::AnyScene,
        physics::{
            Body, Collided, Collider, Hit, Joint, JointId, Landed, Physics, Probe, Separated,
            Touching,
        },
        scene::{
            Behaviour, BehaviourWire, OnPanic, Phase, Plugin, Scene, Tagged, WhilePaused, Wire,
        },
        time::{EffectId, NewEffect, Time},
        ui::*,
        util::{Ignored, Lerp},
        world::{Bundle, Name, ParRow, Row, Transform, World},
    };
}

pub use assets::key_of;
pub use instance::{Painted, PreparedScene, SceneInstance, SceneSnapshot, Subject};
pub use outbox::{name_of_scene, scene_named};
pub use scene::{
    PanicAction, PanicRule, Plugins, ReadyScene, SceneType, SceneTypes, SerializedScene,
    scene_factory,
};
pub use util::{
    catch_panic, fault_of_fatal_panic,
    helpers::{SpawnHelper, set_helpers},
};
pub use world::{EntityPage, EntityQuery, EntityRow};
