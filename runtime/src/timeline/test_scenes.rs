//! Entries and requests for unit tests. The entries have no actors.

use std::panic::Location;

use greenroom_protocol::{Edit, NewScene, Policy, Removal, Request, Role, SceneId, ids};
use greenroom_scenes::{ReadyScene, api::Scene};
use serde::{Deserialize, Serialize};

use super::{entry::SceneEntry, request::PendingRequest};
use crate::executor::{ActorId, SceneRef};

#[derive(Serialize, Deserialize)]
pub(super) struct Level;

impl Scene for Level {
    const NAME: &str = "level";
}

pub(super) fn id(nth: u64) -> SceneId {
    ids::child(ids::ROOT, nth)
}

pub(super) fn sender(nth: u64) -> SceneRef {
    SceneRef {
        id: id(nth),
        name: Level::NAME,
        opener: ids::ROOT,
        is_background: false,
        is_rewound: true,
    }
}

pub(super) fn entry(nth: u64, role: Role, policy: Policy) -> SceneEntry {
    let new = NewScene { id: id(nth), start: ReadyScene::new(Level), policy: Some(policy), role };
    SceneEntry::new(new, ids::ROOT, |_, _| ActorId::default())
}

/// An edit by the `nth` scene, which starts a scene if `adds`.
#[track_caller]
pub(super) fn edit(nth: u64, remove: Removal, adds: bool) -> PendingRequest {
    let new = || NewScene { id: id(99), start: Level.into(), policy: None, role: Role::Stacked };
    let edit = Edit { remove, add: adds.then(new), transition: None, answer: None };
    PendingRequest::new(sender(nth), Request::Edit(Box::new(edit), Location::caller()))
}
