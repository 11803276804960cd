//! The cutscene that follows taking the Ember. It can be saved and loaded at any frame.

use greenroom::{SavedScript, Steps, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Enemy, Quest,
    assets::FLAME,
    combat::{dissolve, position, sparks},
    ending::Ending,
    props::Fire,
};
use crate::assets::{MARCH, POP, play};

/// The dead lie down, each fire flares in turn, and the light takes the heroes home.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kindling(pub(super) Quest);

impl SavedScript for Kindling {
    async fn run(self, mut s: Steps) {
        s.with(|cx| {
            play(cx, MARCH, 0.6);
            cx.camera.shake(5.0, 0.5);
            cx.world.ids::<Enemy>().into_iter().for_each(|enemy| dissolve(cx, enemy, FLAME));
        })
        .await;
        s.wait(0.4).await;
        for fire in s.with(|cx| cx.world.ids::<Fire>()).await {
            s.with(move |cx| flare(cx, fire)).await;
            s.wait(0.15).await;
        }
        let dawn = Transition::fade(1.6).color(Color::WHITE).frozen();
        s.with(move |cx| _ = cx.stack.with(dawn).go(Ending(self.0))).await;
    }
}

fn flare(cx: &mut Cx, fire: Entity) {
    play(cx, POP, 0.5);
    sparks(cx, position(cx, fire) - vec2(0.0, 10.0), FLAME, 40);
    let Color { r, g, b, .. } = cx.effects.ambient;
    cx.effects.ambient = Color::rgb((r + 0.09).min(1.0), (g + 0.06).min(1.0), (b + 0.02).min(1.0));
}
