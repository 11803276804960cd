//! What an online match needs of two coordinators: its own, and that of the game outside it.

use std::sync::Arc;

use greenroom_protocol::{
    Answer, AnyEvent, Facts, Fault, GameRequest, Message, Request, SceneId, SceneRequest,
    online::OnlineRequest,
};
use greenroom_scenes::{Painted, api::AnyScene};

use super::{Coordinator, fields, restore};
use crate::{executor::SceneRef, timeline::PendingRequest};

/// What has come out of a match, or out of its connection.
#[derive(Default)]
pub(crate) struct MatchOutput {
    pub(crate) requests: Vec<PendingRequest>,
    pub(crate) events: Vec<AnyEvent>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) warnings: Vec<String>,
}

impl MatchOutput {
    pub(crate) fn append(&mut self, later: Self) {
        self.requests.extend(later.requests);
        self.events.extend(later.events);
        self.faults.extend(later.faults);
        self.warnings.extend(later.warnings);
    }
}

/// Paints the visible scenes of a match, as they were last laid out.
pub(crate) async fn paint(game: &mut Coordinator) {
    let Some(mut painter) = game.outputs.painter.take() else { return };
    let mut facts = Facts::clone(game.facts());
    facts.window = painter.window.unwrap_or(facts.window);
    for (key, asset) in &painter.assets {
        Arc::make_mut(&mut facts.assets).entry(key.clone()).or_insert_with(|| asset.clone());
    }
    let (facts, mut messages) = (Arc::new(facts), Vec::new());
    for scene in facts.scenes().iter().filter(|it| it.visible) {
        let (facts, viewers) = (facts.clone(), painter.viewers.clone());
        let paint = fields::call(move |instance| instance.paint_match(&facts, &viewers));
        messages.push((scene.id, Message::Paint(paint)));
    }
    for (id, answer) in restore::exchange(game, messages).await {
        let Some(Answer::Visited(painted)) = answer else { continue };
        let Painted { picture, faults, assets } = *painted.downcast().expect("`paint` made it");
        assets.into_iter().for_each(|key| _ = painter.assets.entry(key).or_default());
        game.timeline.update_scene(id, |scene| {
            picture.into_iter().for_each(|picture| scene.set_painted(picture));
            for mut fault in faults {
                fault.scene = scene.name().into();
                painter.faults.push(fault);
            }
        });
    }
    game.outputs.painter = Some(painter);
}

/// Gives a match's output to the game outside it, between two frames. Its requests count as those of
/// the scene that owns the match.
pub(crate) async fn deliver(game: &mut Coordinator, owner: SceneId, output: MatchOutput) {
    let MatchOutput { requests, events, faults, warnings } = output;
    warnings.iter().for_each(|warning| game.warn(warning));
    if requests.len() + events.len() + faults.len() == 0 {
        return;
    }
    game.past.note_edit();
    faults.into_iter().for_each(|fault| game.publish_fault(fault));
    let (owner, mut to_apply) = (game.timeline.scene(owner).map(|it| it.scene_ref()), Vec::new());
    for PendingRequest { sender, request, .. } in requests {
        match request {
            // The owner must hear it too, so it is not the owner's own broadcast.
            Request::Broadcast(letter) => game.timeline.announcements_mut().push(letter),
            // A match cannot know what runs outside it on each machine, so this is no mistake.
            Request::Scene(target, SceneRequest::Mail(_), _)
                if game.timeline.stack().find(&target).is_none() => {}
            // The player may have asked again while the first request waited to be confirmed.
            _ if menu_name(&request).is_some_and(|name| {
                game.timeline.stack().index_of_name(name).is_some()
                    || to_apply
                        .iter()
                        .any(|it: &PendingRequest| menu_name(&it.request) == Some(name))
            }) => {}
            request => {
                let sender = owner.map(|owner| SceneRef { name: sender.name, ..owner });
                to_apply.extend(sender.map(|sender| PendingRequest::new(sender, request)));
            }
        }
    }
    game.timeline.announcements_mut().extend(events);
    game.finish_step(to_apply).await;
}

fn menu_name(request: &Request<AnyScene>) -> Option<&str> {
    let Request::Game(GameRequest::Online(request)) = request else { return None };
    if let OnlineRequest::OpenMenu(_, (name, _), _) = &**request { Some(name) } else { None }
}

/// Reports a fault that scenes do not hear of, since a replay would not repeat it.
pub(crate) fn report_unrecorded(game: &mut Coordinator, fault: Fault) {
    game.outputs.add_fault(fault);
}
