//! Drawing in the order of y.

use greenroom::{YSort, prelude::*};

use super::files::*;
use crate::support::{InScene, Outcome};

#[tokio::test]
async fn entities_tiles_and_props_sort_together_in_the_frame_that_they_spawn() -> Outcome {
    let prop = r#"<objectgroup name="props"><object gid="3" x="0" y="40"/></objectgroup>"#;
    let layers = layer("floor", "", &["0", "0", "0", "1"])
        + &layer("trees", "", &["4", "0", "4", "0"])
        + prop
        + &layer("roof", "", &["1", "0", "0", "0"]);
    let (mut game, _) =
        open(&[("a.tmx", &tmx((1, 4), &layers))], |it| it.y_sort("trees").y_sort("props")).await?;
    let texture = game.cx(|cx| cx.assets.texture("tiles.png")).await?;
    game.cx(|cx| {
        cx.events.listen(move |cx, _: &u8| {
            let look = Sprite::new(texture.clone()).sheet(16.0, 16.0).cell(1);
            let hero = cx.world.spawn((Transform::at(8.0, 36.0), look.clone(), YSort(8.0)));
            let hat = cx.world.spawn((Transform::at(0.0, -30.0), look.clone()));
            cx.world.set_parent(hat, hero);
            cx.world.spawn((Transform::at(8.0, 10.0), look, YSort(8.0)));
        });
        cx.timers.after(0.0, 0_u8);
    })
    .await?;
    game.step(1).await?;
    let order = Vec::from_iter(drawn_tiles(&game).iter().map(|it| (it[0] / 16.0 + 1.0, it[2])));
    let [floor, roof] = [(1.0, 48.0), (1.0, 0.0)];
    assert_eq!(
        order,
        [floor, (4.0, 0.0), (2.0, 2.0), (3.0, 24.0), (2.0, 28.0), (2.0, -2.0), (4.0, 32.0), roof]
    );
    Ok(())
}

#[tokio::test]
async fn z_comes_before_y_on_both_sides_of_zero() -> Outcome {
    let mut game = crate::support::blank().await?;
    let places = [(0.0, 3.0), (-1.0, 900.0), (0.0, -3.0), (0.5, -900.0), (0.0, -2.99)];
    game.cx(move |cx| {
        for (nth, (z, y)) in (0_u8..).zip(places) {
            cx.world.spawn((Transform::at(f32::from(nth), 0.0).z(z), Shape::circle(9.0), YSort(y)));
        }
    })
    .await?;
    game.step(1).await?;
    assert_eq!(
        Vec::from_iter(game.drawn().iter().map(|it| it.bounds.center().x.round())),
        [1.0, 2.0, 4.0, 0.0, 3.0]
    );
    Ok(())
}
