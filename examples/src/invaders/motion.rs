//! Straight flight and overlapping boxes, which is all the physics that this game needs.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{CENTER, SCREEN};

/// The size of the part that can be hit.
#[derive(Serialize, Deserialize)]
pub(super) struct Hitbox(pub(super) Vec2);

/// It flies at this velocity until it has left the screen.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Flight(pub(super) Vec2);

impl Behaviour for Flight {
    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
        at.pos += self.0 * cx.time.dt();
        if !Rect::around(CENTER, SCREEN + 80.0).contains(at.pos) {
            cx.world.destroy(me);
        }
    }
}

/// The entities that have a `T`, and their boxes.
pub(super) fn boxes<T: Data>(cx: &Cx) -> Vec<(Entity, Rect)> {
    let all = cx.world.iter::<(&T, &Transform, &Hitbox)>();
    all.map(|(id, (_, at, size))| (id, Rect::around(at.pos, size.0))).collect()
}

/// Calls `meet` with each `A` and the first `B` that it overlaps, and with where that `B` is.
pub(super) fn meetings<A: Data, B: Data>(
    cx: &mut Cx,
    mut meet: impl FnMut(&mut Cx, Entity, Entity, Vec2),
) {
    let others = boxes::<B>(cx);
    for (one, area) in boxes::<A>(cx) {
        let met = others.iter().find(|(id, it)| it.overlaps(area) && cx.world.is_alive(*id));
        if let Some(&(other, place)) = met {
            meet(cx, one, other, place.center());
        }
    }
}

/// The filled places of a picture in text, each with its column from the middle and its row.
pub(super) fn grid(rows: &'static [&str]) -> impl Iterator<Item = (Vec2, char)> {
    (0_u8..).zip(rows).flat_map(|(row, line)| {
        let middle = (line.len() - 1) as f32 / 2.0;
        let filled = (0_u8..).zip(line.chars()).filter(|(_, mark)| *mark != '.');
        filled.map(move |(column, mark)| (vec2(f32::from(column) - middle, row.into()), mark))
    })
}
