//! Draw order among few items and among many, and sprites that share what they show.

use greenroom::prelude::*;
use proptest::prelude::*;

use super::harness::*;
use crate::support::{InScene, Outcome, block_on, seeded};

#[test]
fn items_are_sorted_by_layer_then_z_then_birth_however_many_there_are() {
    let z = prop_oneof![
        (-3..4_i8).prop_map(f32::from),
        prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO,
    ];
    let entity = (prop::bool::weighted(0.2), z, 0..3_u8);
    let few_or_many = prop_oneof![
        prop::collection::vec(entity.clone(), 0..40),
        prop::collection::vec(entity, 600..3000)
    ];
    let outcome = seeded(12).run(&few_or_many, |entities| {
        let mut expected: Vec<_> = (0..entities.len()).collect();
        let key = |index: usize| (entities[index].0, entities[index].1);
        expected.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).unwrap());
        let drawn = block_on(async {
            let mut game = start().await?;
            game.cx(move |cx| {
                for (index, (on_screen, z, kind)) in entities.into_iter().enumerate() {
                    let (id, color) =
                        (cx.world.spawn((MIDDLE.z(z),)), Color::rgb(index as f32, 0.0, 0.0));
                    let sprite = cell(cx, 0).color(color);
                    match kind {
                        0 => cx.world.insert(id, sprite),
                        1 => cx.world.insert(id, Shape::circle(1.0).color(color)),
                        _ => cx.world.insert(id, Text::new("a").color(color)),
                    }
                    if on_screen {
                        cx.world.insert(id, ScreenSpace);
                    }
                }
            })
            .await?;
            Ok::<_, Error>(game.drawn())
        });
        let drawn = drawn.unwrap().into_iter().map(|it| it.color.r);
        prop_assert!(drawn.eq(expected.into_iter().map(|index| index as f32)));
        Ok(())
    });
    outcome.unwrap();
}

#[tokio::test]
async fn a_thousand_sprites_of_one_texture_each_show_their_own_part() -> Outcome {
    let part =
        |index: u16| Rect::new(f32::from(index % 500) / 32.0, 0.0, 8.0, 4.0 + f32::from(index % 3));
    let mut game = start().await?;
    game.cx(move |cx| {
        let sheet = Sprite::new(cx.assets.texture("sheet.png"));
        for index in 0..1000 {
            cx.world.spawn((MIDDLE, sheet.clone().source(part(index))));
            cx.world.spawn((MIDDLE, sheet.clone().sheet(8.0, 8.0).cell(u32::from(index % 6))));
            cx.world.spawn((MIDDLE, sheet.clone().sheet(12.0, 16.0)));
        }
    })
    .await?;
    let half = Some(Rect::new(0.0, 0.0, 12.0, 16.0));
    let expected = (0..1000).flat_map(|it| [Some(part(it)), cell_rect(u32::from(it % 6)), half]);
    assert!(game.drawn().into_iter().map(|it| it.source).eq(expected));
    Ok(())
}
