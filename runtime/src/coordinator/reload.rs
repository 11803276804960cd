//! Switching the game to an asset's new version, between frames.

use greenroom_protocol::{
    Message, announcement,
    asset::{Asset, AssetKey},
};

use super::{Coordinator, fields, outputs::Job, restore};

/// Whether a reload can be made now. A game that is playing backwards would undo it at once.
pub(crate) fn is_possible(game: &Coordinator) -> bool {
    !(game.executor.tracker().has_stalled() || game.past.has_just_rewound)
}

pub(crate) async fn reload(game: &mut Coordinator, key: &AssetKey, asset: Asset) {
    game.past.note_edit();
    for request in game.timeline.state_mut().replace_asset(key, asset) {
        game.outputs.add_job(Job::Sound(request));
    }
    let message = || {
        let key = key.clone();
        Message::Change(fields::call(move |instance| instance.use_reloaded_asset(&key)))
    };
    if let Some(incoming) = game.timeline.incoming_mut().filter(|it| !it.is_stalled()) {
        incoming.forget_snapshot();
        let id = incoming.id();
        restore::exchange(game, vec![(id, message())]).await;
    }
    let present = game.timeline.stack().iter().enumerate().filter(|(_, it)| !it.is_stalled());
    let messages = present.map(|(index, _)| (index, message())).collect();
    let replies = game.send_all(messages).await;
    game.timeline.announce(announcement::asset_reloaded(&key.1));
    game.finish_step(replies.requests).await;
}
