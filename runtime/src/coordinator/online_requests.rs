//! The requests that are about an online match, and those that leave one.

use greenroom_protocol::{
    CallSite, Edit, GameRequest, NewScene, Removal, Request, Role, SceneRequest, TargetKind, ids,
    online::{OnlineRequest, SceneValue},
};
use greenroom_scenes::scene_named;

use super::{Coordinator, outputs::Job};
use crate::{executor::SceneRef, timeline::PendingRequest};

/// Whether a request that is made inside a match is for the game outside it.
pub(super) fn leaves_match(game: &Coordinator, pending: &PendingRequest) -> bool {
    match &pending.request {
        Request::Scene(target, SceneRequest::Mail(_), _) => {
            matches!(TargetKind::of(target), TargetKind::Name(_))
                && game.timeline.stack().find(target).is_none()
        }
        Request::Game(GameRequest::Online(request)) => {
            matches!(**request, OnlineRequest::OpenMenu(..))
        }
        Request::Game(it) => {
            matches!(it, GameRequest::Rumble { .. } | GameRequest::Log(_) | GameRequest::Quit)
        }
        Request::Broadcast(_) | Request::Store(..) => true,
        _ => false,
    }
}

pub(super) fn pass_outside(game: &mut Coordinator, pending: PendingRequest) {
    if let Request::Broadcast(letter) = &pending.request
        && !game.timeline.broadcast(pending.sender, letter)
    {
        game.report_over_limit(pending.sender, greenroom_protocol::Limit::Mail);
    }
    game.outputs.add_job(Job::Outside(pending));
}

/// Returns the request that it comes to, if any.
pub(super) fn apply(
    game: &mut Coordinator,
    sender: SceneRef,
    request: Box<OnlineRequest>,
) -> Vec<PendingRequest> {
    match &*request {
        OnlineRequest::OpenMenu(_, menu, site) => return vec![push(game, sender, menu, site)],
        OnlineRequest::Command(command, _) => game.timeline.announce(command.clone()),
        OnlineRequest::Connect(..) | OnlineRequest::Leave => {}
    }
    if !game.config.settings.is_match() {
        game.outputs.add_job_for(sender, Job::Online(sender, request));
    }
    Vec::new()
}

fn push(
    game: &Coordinator,
    sender: SceneRef,
    (name, value): &SceneValue,
    site: CallSite,
) -> PendingRequest {
    // No scene has chosen its id, so that is made from the time. Scenes count theirs up from 1.
    let time = game.timeline.state().game_time().0.cast_unsigned();
    let mut ids = (time..).map(|it| ids::child(sender.id, !it));
    let id = ids.find(|&it| game.timeline.scene(it).is_none()).expect("few are in use");
    let add = NewScene { id, start: scene_named(name, value), policy: None, role: Role::Stacked };
    let edit = Edit { remove: Removal::Nobody, add: Some(add), transition: None, answer: None };
    PendingRequest::new(sender, Request::Edit(Box::new(edit), site))
}
